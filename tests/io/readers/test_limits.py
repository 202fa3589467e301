"""A small file that stands for a table past a limit is refused in little memory."""

import gzip
import io
import json
import tracemalloc
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ds_widget as dsw
from ds_widget._io import limits
from tests.io.readers.samples import as_file, lines, workbook, zipped

HEADER = "id," + ",".join(f"w{n}" for n in range(1999)) + "\n"
ENDLESS = "item_id,worker,label\n1,a,x" + "," * 3_000_000 + "\n"
TEXT = pa.DictionaryArray.from_arrays(np.zeros(300, "int8"), ["y" * 10**6])


def short_rows(n, cell="x"):
    return HEADER + f"1,{cell}\n" * n


def sheet_of(rows):
    with zipfile.ZipFile(io.BytesIO(workbook(data=[["id"]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    top = parts["xl/worksheets/sheet2.xml"].partition(b"<sheetData>")[0]
    parts["xl/worksheets/sheet2.xml"] = top + f"<sheetData>{rows}</sheetData></worksheet>".encode()
    return zipped(parts)


def parquet(column, **how):
    file = io.BytesIO()
    pq.write_table(pa.table({"text": column}), file, store_schema=False, **how)
    return file.getvalue()


FILES = {
    "short rows": (lambda: short_rows(6000), "cells"),
    "short quoted rows": (lambda: short_rows(6000, '"x\ny"'), "cells"),
    "short rows in gzip": (lambda: gzip.compress(short_rows(6000).encode()), "cells"),
    "files that add up": (lambda: zipped({f"{n}.csv": short_rows(2000) for n in "abc"}), "cells"),
    "an endless row": (lambda: ENDLESS, "columns"),
    "an endless row in a zip": (lambda: zipped({"a.csv": ENDLESS}), "columns"),
    "records with their own fields": (lambda: lines({f"f{n}": 1} for n in range(4000)), "cells"),
    "columns with their own rows": (
        lambda: {n: {f"{n}{k}": 1 for k in "abc"} for n in ["id", "text", *map(str, range(2000))]},
        "cells",
    ),
    "an endless JSON row": (lambda: json.dumps([[0] * 10**6]), "columns"),
    "an endless sheet row": (lambda: sheet_of(f"<row>{'<c/>' * 10**6}</row>"), "columns"),
    "cells far right": (
        lambda: sheet_of("".join(f'<row><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 4000))),
        "cells",
    ),
    "a cell far down": (
        lambda: sheet_of('<row r="900000000"><c r="A900000000"><v>1</v></c></row>'),
        "cells",
    ),
    "a repeated text": (lambda: parquet(TEXT), "unpacked bytes"),
    "a list of it": (lambda: parquet(pa.ListArray.from_arrays([0, 300], TEXT)), "unpacked bytes"),
    "a struct of it": (
        lambda: parquet(pa.StructArray.from_arrays([TEXT], ["a"])),
        "unpacked bytes",
    ),
    "Parquet files that add up": (
        lambda: zipped({f"{n}.parquet": parquet(TEXT[:60]) for n in "ab"}),
        "unpacked bytes",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit_is_refused_before_its_cells_are_made(name, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 10**7)
    monkeypatch.setattr(limits, "MAX_BYTES", 10**8)
    make, unit = FILES[name]
    file = as_file(make())
    tracemalloc.start()
    try:
        with pytest.raises(dsw.InputError, match=f"limit of [0-9,]+ {unit}"):
            dsw.read_items(file)
        assert tracemalloc.get_traced_memory()[1] < 10**8
    finally:
        tracemalloc.stop()


def test_a_long_text_may_have_any_number_of_commas():
    text = "Dear Ann,\n" + "a," * 600_000 + "\nbye"
    assert dsw.read_items(as_file(f'id,text\n1,"{text}"\n2,Hi\n'))["text"][1] == text
    assert len(dsw.read_items(as_file(f"id\ttext\n1\t{'a,' * 30_000}\n2\tHi\n"))) == 2


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"use_dictionary": False},
        {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"},
    ],
)
@pytest.mark.filterwarnings("ignore:.*no column of ids")
def test_a_parquet_file_within_the_limits_is_read_in_any_encoding(how):
    texts = [f"text {n}" for n in range(5000)]
    assert dsw.read_items(as_file(parquet(texts, **how)))["text"].tolist() == texts
