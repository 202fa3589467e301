import contextlib
import gzip
import json
import random
import tracemalloc

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._io import limits
from tests.io.readers import samples
from tests.io.readers.samples import LONG, as_file, lines, noticed, read

ROUNDS = 25

TEXTS = {
    "long": "item,worker,label,gold,time,seconds,text\n1,a,x,x,2024-01-31,2,Hi\n1,b,y,x,,3,Hi\n",
    "wide": "id,ann,bob\n1,1,2\n2,2,\n3,1,1\n",
    "mturk": samples.MTURK,
    "toloka": samples.TOLOKA,
    "crowdflower": samples.CROWDFLOWER,
    "flat": samples.FLAT_STUDIO,
    "prodigy": lines(samples.PRODIGY),
}
FILES = {
    **{name: text.encode() for name, text in TEXTS.items()},
    "gzip": gzip.compress(LONG.encode(), mtime=0),
    "doccano": samples.doccano(),
    "excel": samples.workbook(data=[["item", "worker", "label"], *samples.VOTES]),
    "parquet": pd.DataFrame(samples.ARGILLA).to_parquet(),
}
RECORDS = {
    "long": [
        {"item": i, "worker": "a", "label": "x", "gold": "x", "time": 1e9, "note": "n", "text": "t"}
        for i in (1, 2)
    ],
    "wide": [{"id": i, "ann": "x", "bob": "x"} for i in (1, 2)],
    "studio": samples.STUDIO,
    "prodigy": samples.PRODIGY,
    "argilla": samples.ARGILLA,
}
PIECES = [
    b'"',
    b",",
    b"\t",
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b"[",
    b"{",
    b"'=",
    b" ",
    b"0",
    b"e+99",
    b"",
]
VALUES = [None, True, -1, 10**30, 1e300, float("inf"), "", "x", [], [[]], [1, 2], {}, {"id": []}]


def try_every_reader(content):
    project = dsw.Project.in_memory(items={}, classes=["x", "y"])
    for reader in (dsw.read_items, lambda file: project.import_annotations(file, add_classes=True)):
        with contextlib.suppress(dsw.Error):
            noticed(reader, as_file(content))


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        piece = rng.choice([*PIECES, rng.randbytes(1)])
        data = (
            data[:at]
            + piece
            + data[at + rng.choice([0, 1, len(piece), len(piece), 9, len(data)]) :]
        )
    return data


def with_a_wrong_value(value, rng):
    if not value or not isinstance(value, list | dict) or rng.random() < 0.15:
        return rng.choice(VALUES)
    copy = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = with_a_wrong_value(value[key], rng)
    return copy


@pytest.mark.parametrize("name", FILES)
def test_damaged_bytes_raise_only_our_errors(name):
    rng = random.Random(name)
    for _ in range(ROUNDS):
        try_every_reader(damaged(FILES[name], rng))


@pytest.mark.parametrize("name", RECORDS)
def test_values_of_the_wrong_type_raise_only_our_errors(name):
    rng = random.Random(name)
    for _ in range(ROUNDS):
        try_every_reader(json.dumps(with_a_wrong_value(RECORDS[name], rng)))


@pytest.mark.parametrize("separator", ",;")
def test_a_broken_quote_swallows_no_row_wherever_it_is(separator):
    for broken in (0, 59, 60, 1500):
        body = [f'{n},ann,"bug{"" if n == broken else chr(34)}\n' for n in range(1502)]
        with pytest.raises(dsw.InputError, match=f"Row {broken + 2} .* quote"):
            read(f"item,worker,label\n{''.join(body)}".replace(",", separator))


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, lambda data: samples.zipped({"a.csv": data})]
)
def test_the_size_limit_holds_for_what_a_file_unpacks_to(monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(dsw.InputError, match="limit of 10,000"):
        read(pack(LONG.encode() * 1000))


def test_a_workbook_and_a_parquet_file_are_held_to_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 5)
    for name in ("excel", "parquet"):
        with pytest.raises(dsw.InputError, match="limit of 5 cells"):
            read(FILES[name])


def test_deep_nesting_and_endless_columns_are_refused():
    with pytest.raises(dsw.InputError, match="100 levels"):
        read("[" * 100_000)
    with pytest.raises(dsw.InputError, match="20,000 columns"):
        read("a," * 20_001 + "\n")


def test_brackets_in_text_are_no_nesting_and_half_an_emoji_is_replaced():
    assert read([{"item": 1, "worker": "\ud83d", "label": "[" * 200}])[0] == [
        (1, "\ufffd", "[" * 200)
    ]


def test_an_oversized_gzip_is_refused_before_it_is_held_in_memory(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**26)
    packed = gzip.compress(b"1,a,b\n" * 2**18) * 50
    tracemalloc.start()
    try:
        with pytest.raises(dsw.InputError, match="unpacked bytes"):
            read(packed)
        assert tracemalloc.get_traced_memory()[1] < 2**25
    finally:
        tracemalloc.stop()
