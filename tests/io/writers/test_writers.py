import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._base.escapes import escape_formula, unescape_formula
from ds_widget._base.files import atomic_write
from ds_widget._io import writers
from ds_widget._io.writers import WRITERS, write_table
from tests.io.readers.samples import noticed, rows

AWKWARD = st.text("=+-@'\",;|\t\r\n _x0Dé😀\x1b<&", max_size=8)
TEXTS = (AWKWARD | st.text(st.characters(exclude_categories=["Cs"], min_codepoint=1))).map(
    lambda t: t + "z"
)
IDS = st.lists(st.integers(-(2**62), 2**62), min_size=1, max_size=5, unique=True) | st.just(
    ["007", "7", "=A1", "NA", "a,b"]
)
CLASSES = st.sampled_from(
    [[0, 1, -1], ["=1+1", "None", "-", "'=", "label", 'a "b",\nc', "@x"], [0.5, 1.5]]
)


def written(frame, format):
    file = io.BytesIO()
    WRITERS[format](frame, file)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("format", WRITERS)
@settings(max_examples=25)
@given(data=st.data())
def test_what_is_written_is_read_back(format, data):
    ids, classes = data.draw(IDS), data.draw(CLASSES)
    votes = [(i, w, data.draw(st.sampled_from(classes))) for i in ids for w in ("+ann", "zoë")]
    frame = pd.DataFrame(votes, columns=["item_id", "worker", "label"])
    assert rows(noticed(dsw.read_annotations, written(frame, format))[0]) == votes

    texts = {item: data.draw(TEXTS) for item in ids}
    items = pd.DataFrame({"item_id": ids, "=text": list(texts.values())})
    assert dsw.read_items(written(items, format))["=text"].to_dict() == texts


@given(AWKWARD)
def test_the_formula_escape_can_be_undone(text):
    assert unescape_formula(escape_formula(text)) == text


def test_a_spreadsheet_gets_no_formula():
    frame = pd.DataFrame({"=a": ["=SUM(A1)", "-2+3", "@x", "-1", "b;=1"]})
    text = written(frame, "csv").read().decode()
    assert [row[0] for row in csv.reader(io.StringIO(text))] == [
        "'=a",
        "'=SUM(A1)",
        "'-2+3",
        "'@x",
        "-1",
        "b;=1",
    ]
    assert '"b;=1"' in text
    cells = openpyxl.load_workbook(written(frame, "xlsx")).active["A"]
    assert [(cell.data_type, cell.value) for cell in cells] == [
        ("s", t) for t in ["=a", *frame["=a"]]
    ]


@pytest.mark.parametrize("format", WRITERS)
def test_gaps_mixed_types_times_and_lists_are_written(format):
    columns = {
        "item_id": [2**70, "a"],
        "stars": pd.array([None, 2], "Int64"),
        "time": pd.to_datetime(["2024-01-31 09:30", None], utc=True),
        "tags": [["x"], {"y": 1}],
    }
    back = dsw.read_items(written(pd.DataFrame(columns), format))
    assert list(map(str, back.index)) == [str(2**70), "a"]
    assert back["stars"].tolist() == [None, 2]
    assert str(back["time"].iloc[0]).replace("T", " ").startswith("2024-01-31 09:30")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_text("old")
    with pytest.raises(dsw.InputError, match="CSV or Parquet"):
        write_table(pd.DataFrame({"text": ["x" * 40_000]}), path)
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_replaced_file_keeps_its_permissions_and_its_link(tmp_path):
    path, link = tmp_path / "out.csv", tmp_path / "link.csv"
    path.touch(0o600)
    link.symlink_to(path)
    write_table(pd.DataFrame({"a": [1]}), link)
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == (
        "a\n1\n",
        0o600,
        True,
    )


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("no/out.csv", None, "Cannot write"),
        ("out.doc", None, "tells no format"),
        (".", "csv", "is a folder"),
    ],
)
def test_a_wrong_path_is_refused(tmp_path, name, format, message):
    with pytest.raises(dsw.InputError, match=message):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / name, format)


@pytest.mark.parametrize("format", WRITERS)
def test_half_an_emoji_is_written_as_an_escape(format):
    frame = pd.DataFrame({"item_id": [1], "text": pd.Series(["cut \ud83d"], dtype=object)})
    assert dsw.read_items(written(frame, format))["text"][1] in ("cut \\ud83d", "cut \ufffd")


@pytest.mark.parametrize("format", ["csv", "json", "jsonl"])
def test_a_table_is_the_same_when_written_in_blocks(monkeypatch, format):
    frame = pd.DataFrame({"item_id": range(7), "text": list("abcdefg")})
    whole = written(frame, format).read()
    monkeypatch.setattr(writers, "_BLOCK_CELLS", 4)
    assert written(frame, format).read() == whole
