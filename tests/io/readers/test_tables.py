import gzip
import io
import random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import ds_widget as dsw
from ds_widget._io.tables import regular
from tests.io.readers.samples import (
    LONG,
    VOTES,
    as_file,
    noticed,
    read,
    rows,
    votes,
    workbook,
    zipped,
)

HEADER, BODY = LONG.split("\n", 1)
FRAME = pd.DataFrame(VOTES, columns=HEADER.split(","))
SHEET = [HEADER.split(","), *VOTES]

SAVED = {
    "semicolons": LONG.replace(",", ";"),
    "tabs": LONG.replace(",", "\t"),
    "bars": LONG.replace(",", "|"),
    "spaces": LONG.replace(",", " "),
    "space after the comma": LONG.replace(",", ", "),
    "crlf": LONG.replace("\n", "\r\n"),
    "cr": LONG.replace("\n", "\r"),
    "byte-order mark": LONG.encode("utf-8-sig"),
    "utf-16": LONG.encode("utf-16"),
    "utf-16 with no mark": LONG.encode("utf-16-be"),
    "windows": LONG.encode("cp1252"),
    "decomposed accents": LONG.replace("ë", "e\u0308"),
    "header in words": " Item ID ,Annotator,ANSWER\n" + BODY,
    "title": "Labels, March\n\n" + LONG,
    "title that is a known word": "Task,sentiment\n" + LONG,
    "separator line": "sep=;\n" + LONG.replace(",", ";"),
    "blank rows": "\n" + LONG.replace("\n2,ann", "\n,,\n  \n2,ann") + "\n\n",
    "trailing separators": LONG.replace("\n", ",\n"),
    "one trailing separator": LONG.replace("café", "café,,"),
    "joined files": LONG.replace("2,ann", HEADER + "\n2,ann"),
    "total": LONG + "Total,,4\n",
    "points": LONG.replace("\n1,", "\n1.0,"),
    "code fence": f"```csv\n{LONG}```\n",
    "saved with its index": FRAME.to_csv(),
    "gzip": gzip.compress(LONG.encode()),
    "zip": zipped({"out/labels.csv": LONG, "readme.txt": "Hello"}),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json under a key": '{"count": 4, "rows": ' + FRAME.to_json(orient="records") + "}",
    "json lists": FRAME.to_dict("list"),
    "json rows": SHEET,
    **{
        f"json {o}": FRAME.to_json(orient=o)
        for o in ("records", "columns", "split", "table", "index")
    },
    "parquet": FRAME.to_parquet(),
    "parquet with an index": FRAME.set_index("item_id").to_parquet(),
    "excel": workbook(data=SHEET),
    "excel with notes": workbook(
        notes=[["Read me"]], data=[["Labels"], [], *([None, *r] for r in SHEET)]
    ),
    "excel with merged ids": workbook(merge="A2:A3", data=SHEET),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(name):
    assert votes(SAVED[name]) == VOTES


def test_a_clean_file_gives_no_notice(tmp_path):
    path = tmp_path / "labels.anything"
    path.write_text(LONG, "utf-8")
    frame, notices = noticed(dsw.read_annotations, path)
    assert list(frame.columns) == ["item_id", "worker", "label"]
    assert (rows(frame), notices) == (VOTES, "")


@pytest.mark.parametrize(
    "frame", [FRAME, FRAME.astype("category"), pl.DataFrame(FRAME.to_dict("list")), pa.table(FRAME)]
)
def test_frames_of_any_library_are_read(frame):
    assert rows(dsw.read_annotations(frame)) == VOTES


@pytest.mark.parametrize(
    ("text", "encoding"), [("ошибка в программе", "cp1251"), ("請求書の問題です", "cp932")]
)
def test_a_guessed_encoding_is_told_and_can_be_given(text, encoding):
    content = f"{HEADER}\n1,ann,{text}\n".encode(encoding)
    found, notices = read(content)
    assert found == [(1, "ann", text)]
    assert encoding in notices
    assert read(content, encoding=encoding) == (found, "")


def test_a_stray_byte_in_utf8_is_told_and_then_found():
    content = (LONG * 2).encode() + b"3,ann,\xff\n"
    assert "looks wrong" in read(content)[1]
    with pytest.raises(dsw.InputError, match=r"Line 11 .* not utf-8"):
        read(content, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_large_file_is_read(encoding):
    content = f"{HEADER}\n" + "7,ann,bug\n" * 40_000 + "8,ann,café\n"
    assert votes(content.encode(encoding))[-1] == (8, "ann", "café")


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (["007", "7"], ["007", "7"]),
        (["7", " 07"], ["7", "07"]),
        (["+7", "7"], ["+7", "7"]),
        (["1.10", "1.1"], ["1.10", "1.1"]),
        (["1", "1.000"], ["1", "1.000"]),
        (["1e3", "1000"], ["1e3", "1000"]),
        (["a", "A"], ["a", "A"]),
        (["NA", "None"], ["NA", "None"]),
        (["1e+05", "2"], [100000, 2]),
        ([2**53 + 1, 2**53], [2**53 + 1, 2**53]),
        ([2**70 + 1, -1], [2**70 + 1, -1]),
    ],
)
@pytest.mark.parametrize("filler", [0, 100], ids=["early", "past the sample"])
def test_ids_stay_exact_and_apart(ids, expected, filler):
    body = "".join(f"{item},ann,x\n" for item in [*range(5000, 5000 + filler), *ids])
    assert [item for item, _, _ in votes(f"{HEADER}\n{body}")][filler:] == expected


@pytest.mark.parametrize("last", ["t1 ", " t1", "t1"])
def test_text_ids_lose_stray_spaces_wherever_they_are(last):
    assert votes(f"{HEADER}\nt1,a,x\n{last},b,x\n") == [("t1", "a", "x"), ("t1", "b", "x")]


def test_a_padded_id_far_down_a_large_file_is_kept():
    found = votes(f"{HEADER}\n" + "7,ann,x\n" * 40_000 + "007,ann,x\n")
    assert (found[0][0], found[-1][0]) == ("7", "007")


def test_words_that_pandas_would_convert_stay_as_written():
    assert votes(f"{HEADER}\n1,inf,TRUE\n2,inf,false\n") == [
        (1, "inf", "TRUE"),
        (2, "inf", "false"),
    ]


def test_classes_may_be_named_like_columns_or_like_nothing():
    names = ["task", "worker", "label", "None", "NA"]
    body = "".join(f"{item},ann,{name}\n" for item, name in enumerate(names))
    assert [label for _, _, label in votes(f"{HEADER}\n{body}")] == names


def test_two_spellings_are_one_class_with_a_notice():
    found, notices = read(f"{HEADER}\n1,a,billing \n1,b,Billing\n2,a,Billing\n")
    assert {label for _, _, label in found} == {"Billing"}
    assert "'billing' as 'Billing'" in notices


def test_workers_who_differ_by_case_stay_apart_if_they_share_an_item():
    assert [w for _, w, _ in votes(f"{HEADER}\n1,aB,x\n1,Ab,y\n")] == ["aB", "Ab"]
    assert [w for _, w, _ in votes(f"{HEADER}\n1,ann,x\n2,Ann,y\n3,ann,x\n")] == ["ann"] * 3


def test_na_among_numbers_is_a_gap_unless_it_is_named():
    content = f"{HEADER}\n1,a,1\n1,b,NA\n1,c,#N/A\n"
    found, notices = read(content)
    assert found == votes(content, classes={"NA": None}) == [(1, "a", 1)]
    assert "classes={'NA': 'NA'}" in notices
    assert votes(content, classes={"NA": "NA"})[1] == (1, "b", "NA")


def test_names_are_mapped_on_request_and_an_idle_mapping_is_told():
    found, notices = read(LONG, classes={"BUG": "defect", "typo": "x"}, workers={"zoë": None})
    assert found == [(1, "ann", "defect"), (2, "ann", "billing")]
    assert "'typo'" in notices


def test_positions_read_a_table_with_or_without_a_header():
    for content in (BODY, LONG, "doc,who,what\n" + BODY):
        assert votes(content, item=0, worker=1, label=2) == VOTES


def test_keywords_settle_unknown_and_rival_columns():
    content = "task,item,who,label\nsentiment,1,ann,good\n"
    assert votes(content, item="item", worker="Who") == [(1, "ann", "good")]


def test_one_persons_file_is_read_under_a_given_name():
    assert votes("id,label\n1,x\n", workers={None: "ann"}) == [(1, "ann", "x")]


def test_tab_separated_text_may_have_bare_quotes():
    content = (
        'item\tworker\ttext\tlabel\n1\ta\t"Great, he said\tx\n2\ta\t5" wide\ty\n3\ta\t"a" b\tz\n'
    )
    assert [label for _, _, label in votes(content)] == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("task,item,worker,label\na,1,b,c\n", r"'task', 'item'.*item='task'"),
        ("item,worker,label,label\n1,a,b,c\n", "more than one column"),
        ("item_id,text,label\n1,a,x\n2,b,y\n", "no worker ids"),
        (BODY, "item=0, worker=1, label=2"),
        (LONG + "3,,bug\n", "Row 6 .* no worker"),
        (LONG + ",ann,bug\n", "Row 6 .* no item id"),
        (LONG + "3,ann,bug,billing\n", "Row 6 .* 4 cells"),
        (LONG + '3,ann,"bug\n4,ann,bug\n5,ann,"bug"\n', "Row 6 .* quote"),
        (LONG + '3,ann,"[""bug"", ""billing""]"\n', "Row 6 .* one class an item"),
        ([{"item": 1, "worker": "a", "label": ["bug", "billing"]}], "one class an item"),
        (LONG + "1.23457E+15,ann,bug\n", "lost digits"),
        ('{"item": 1}\n{"item": 2,,}\n', "Line 2 .* not valid JSON"),
        (" \n", "is empty"),
        (b"\xd0\xcf\x11\xe0 old", "old or password-protected Excel"),
        (workbook(a=SHEET, b=SHEET), "sheet='a'"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_cannot_be_told_is_refused_with_its_cause(content, message):
    with pytest.raises(dsw.InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"label": "lable"}, "Did you mean 'label'"),
        ({"label": 3}, "from 0 to 2"),
        ({"item": "label", "label": "label"}, "different columns"),
        ({"format": "turk"}, "Did you mean 'mturk'"),
        ({"sheet": "x"}, "is not in"),
        ({"encoding": "klingon"}, "unknown"),
        ({"classes": ["a"]}, "Give a dict"),
    ],
)
def test_a_wrong_keyword_is_refused(keywords, message):
    with pytest.raises(dsw.InputError, match=message):
        read(LONG, **keywords)


def test_a_sheet_is_chosen_by_name():
    assert votes(workbook(a=SHEET, b=SHEET[:2]), sheet="b") == VOTES[:1]


@pytest.mark.parametrize("source", ["absent.csv", None, 3])
def test_what_is_no_file_is_refused(source):
    with pytest.raises(dsw.InputError, match=r"no file|path of a file"):
        dsw.read_annotations(source)


def test_items_come_from_any_table_with_their_text_unchanged():
    frame = pd.DataFrame({"id": ["007", "7"], "text": [' a, "b"\nc ', "NA"], "stars": [1, 2]})
    sheet = workbook(data=[list(frame), *frame.to_numpy().tolist()])
    for content in (
        frame.to_csv(index=False),
        frame.to_json(orient="records"),
        frame.to_parquet(),
        sheet,
    ):
        items = dsw.read_items(as_file(content))
        assert items.to_dict("index") == frame.set_index("id").to_dict("index")


def test_items_without_ids_are_numbered_with_a_notice():
    with pytest.warns(dsw.Notice, match="number the items"):
        items = dsw.read_items(io.StringIO("text\nHello, world\nBye\n"))
    assert items["text"].to_dict() == {0: "Hello, world", 1: "Bye"}


def test_items_with_the_same_id_are_refused():
    with pytest.raises(dsw.InputError, match=r"Rows 2 and 4 .* same id"):
        dsw.read_items(io.StringIO("key,text\n1,a\n2,b\n1.0,c\n"), item="key")


def test_a_project_takes_its_items_from_a_file(tmp_path):
    (tmp_path / "items.csv").write_text("id;text\n1;a\n2;b\n")
    project = dsw.Project.in_memory(items=tmp_path / "items.csv", classes=["x", "y"])
    assert project.items()["text"].to_dict() == {1: "a", 2: "b"}


def test_frames_with_nested_or_doubled_columns_are_refused():
    lists = pd.array([["a"]] * 4, pd.ArrowDtype(pa.list_(pa.string())))
    with pytest.raises(dsw.InputError, match="one class an item"):
        dsw.aggregate(FRAME.assign(label=lists))
    with pytest.raises(dsw.InputError, match="more than one 'note'"):
        dsw.aggregate(pd.concat([FRAME, pd.DataFrame([[1, 2]], columns=["note"] * 2)], axis=1))
    with pytest.raises(dsw.InputError, match="same name"):
        dsw.read_annotations(pa.table([[0], ["u"], ["a"], [1], [2]], names=[*FRAME, "x", "x"]))


@pytest.mark.parametrize("seed", range(150))
def test_the_quick_parser_gives_what_the_strict_one_does(seed, monkeypatch):
    rng = random.Random(seed)
    table = [
        [str(n // 2), ("ab", "34")[seed % 2][n % 2], rng.choice("01"), "Hi"] for n in range(40)
    ]
    odd = [
        "007",
        "+7",
        "7.0",
        "1e3",
        " 7",
        "-7",
        "",
        "NA",
        "é",
        "'=1",
        "9" * 30,
        "a,b",
        "a\rb",
        "\n",
        "True",
        '"7"',
        '""',
        '"a,b"',
        '"a ""b"""',
        '"a\nb"',
        'a"b',
        '"a"b',
        '"',
    ]
    for _ in range(seed % 3):
        rng.choice(table)[rng.choice([0, 0, 1, 2, 3])] = rng.choice(odd)
    top = rng.choice([[], ["March", ""]])
    content = rng.choice(["\n", "\r\n"]).join([*top, HEADER + ",text", *map(",".join, table)])

    def outcome():
        try:
            return read(content)
        except dsw.InputError as error:
            return str(error)

    strict = outcome()
    monkeypatch.setattr(regular, "MIN_BLOCKS", 1)
    assert repr(outcome()) == repr(strict)
