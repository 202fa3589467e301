import json

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._io.writers import WRITERS
from ds_widget._work.sources.table import Choices, TableSource
from tests.io.readers.samples import as_file, lines, noticed, read, zipped

SPANS = dsw.Spans(["PER", "LOC"])
TEXT = "😀 Ann left New York"
LABEL = ((2, 5, "PER"), (11, 19, "LOC"))
IN_BROWSER = [(start + 1, end + 1, name) for start, end, name in LABEL]
TAGS = ["O", "B-PER", "O", "B-LOC", "I-LOC"]


def objects(spans, keys=("start", "end", "label")):
    return [dict(zip(keys, span, strict=True)) for span in spans]


def values(spans):
    pairs = zip(spans, ("Ann", "New York"), strict=True)
    return [
        {"start": a, "end": b, "text": words, "labels": [name]} for (a, b, name), words in pairs
    ]


def studio(spans, text=TEXT):
    result = [{"from_name": "ner", "type": "labels", "value": value} for value in values(spans)]
    return [
        {
            "id": 0,
            "data": {"text": text},
            "annotations": [{"completed_by": "ann", "result": result}],
        }
    ]


def table(**columns):
    return pd.DataFrame({"text": TEXT, **columns}).to_csv(index=False)


def conll(*columns):
    return "".join(" ".join(row) + "\n" for row in zip(TEXT.split(), *columns, strict=True))


FILES = {
    "label studio": studio(LABEL),
    "label studio in UTF-16": studio(IN_BROWSER),
    "label studio's CSV": table(
        id=[0], annotator="ann", annotation_id=1, ner=json.dumps(values(LABEL))
    ),
    "doccano": zipped({"ann.jsonl": lines([{"id": 0, "text": TEXT, "label": IN_BROWSER}])}),
    "doccano with relations": zipped(
        {
            "ann.jsonl": lines(
                [
                    {
                        "id": 0,
                        "text": TEXT,
                        "entities": objects(IN_BROWSER, ("start_offset", "end_offset", "label")),
                        "relations": [],
                    }
                ]
            )
        }
    ),
    "prodigy": lines(
        [
            {
                "_input_hash": 0,
                "_annotator_id": "ann",
                "text": TEXT,
                "answer": "accept",
                "_view_id": "ner_manual",
                "spans": objects(LABEL),
            }
        ]
    ),
    "argilla": [
        {
            "id": 0,
            "text": TEXT,
            "ner.responses": [objects(IN_BROWSER)],
            "ner.responses.users": ["ann"],
        }
    ],
    "a list in a cell": table(item=[0], worker="ann", spans=json.dumps(LABEL)),
    "tags in a cell": table(item=[0], worker="ann", label="O U-PER O B-LOC L-LOC"),
    "a row for each span": table(
        item=0, worker="ann", start=[2, 11], end=[5, 19], label=["PER", "loc"]
    ),
    "conll": "-DOCSTART- -X- O\n\n" + conll(["B-NP"] * 5, TAGS),
    "conll in a folder": zipped({"ann.conll": conll(TAGS), "bob.conll": conll(["?"] * 4 + ["O"])}),
}


@pytest.mark.parametrize("name", FILES)
def test_spans_are_imported_on_their_words(name):
    project = dsw.Project.in_memory(items={}, classes=SPANS)
    keywords = {"workers": {None: "ann"}} if name == "conll" else {}
    noticed(project.import_annotations, as_file(FILES[name]), **keywords)
    assert project.annotations()[["worker", "label"]].to_numpy().tolist() == [["ann", LABEL]]
    assert project.items().to_numpy().tolist() == [[TEXT]]


def test_conll_may_have_a_column_for_each_worker():
    content = conll(TAGS, ["O"] * 5, ["?"] * 5) + "\n" + conll(["?"] * 5, TAGS, TAGS)
    assert read(content, classes=SPANS)[0] == [
        (0, "worker_1", LABEL),
        (0, "worker_2", ()),
        (1, "worker_2", LABEL),
        (1, "worker_3", LABEL),
    ]


def test_label_studio_may_count_a_windows_line_end_as_one():
    found = read(studio(LABEL, TEXT.replace(" left", "\r\nleft")), classes=SPANS)[0]
    assert found == [(0, "ann", ((2, 5, "PER"), (12, 20, "LOC")))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (studio([(0, 3, "PER"), LABEL[1]]), "says 'Ann', and the text has"),
        (table(item=[0], worker="ann", label='[[2, 50, "PER"]]'), "outside its text"),
        (table(item=[0], worker="ann", label="O B-PER"), "2 tags, and its text has 5 words"),
        (
            table(item=[0], worker="ann", label='[[2, 9, "PER"], [5, 11, "LOC"]]'),
            "Row 2 .* overlap",
        ),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_spans_that_do_not_fit_their_text_save_nothing(content, cause):
    project = dsw.Project.in_memory(items={}, classes=SPANS)
    with pytest.raises(dsw.InputError, match=cause):
        noticed(project.import_annotations, as_file(content))
    assert project.items().empty


def test_a_file_with_another_edition_of_the_text_puts_no_span_on_other_words():
    project = dsw.Project.in_memory(items={0: "Then " + TEXT}, classes=SPANS)
    noticed(project.import_annotations, as_file(FILES["a list in a cell"]))
    assert project.annotations()["label"][0] == ((7, 10, "PER"), (16, 24, "LOC"))
    project = dsw.Project.in_memory(items={0: TEXT.replace("Ann", "Bob")}, classes=SPANS)
    with pytest.raises(dsw.InputError, match="differs"):
        noticed(project.import_annotations, as_file(FILES["a list in a cell"]))


def test_a_file_of_spans_says_how_to_read_it():
    for name in ("label studio", "doccano", "prodigy", "conll"):
        with pytest.raises(dsw.InputError, match=r"dsw\.Spans"):
            read(FILES[name], workers={None: "ann"})


@pytest.mark.parametrize("name", ["label studio", "doccano", "prodigy", "tags in a cell"])
def test_the_set_up_screen_sees_that_a_file_holds_spans(name, tmp_path):
    (tmp_path / "export").write_bytes(as_file(FILES[name]).read())
    source = TableSource(tmp_path / "export", Choices())
    assert (source.kind, source.classes(dsw.Spans)) == ("spans", {"label": ["LOC", "PER"]})


def test_the_bio_table_has_words_tags_and_offsets_in_any_format(tmp_path):
    questions = {"topic": ["x", "y"], "names": SPANS}
    project = dsw.Project.in_memory(items={"a": TEXT, "b": "Unlabelled"}, questions=questions)
    assert project.export(tmp_path / "empty.csv", "bio").exists()
    project.question("names").record("a", worker="ann", label=LABEL)
    assert all(project.export(tmp_path / f"out.{end}", "bio").exists() for end in WRITERS)
    row = {"item_id": "a", "text": TEXT, "spans": objects(LABEL), "tokens": TEXT.split()}
    assert json.loads((tmp_path / "out.jsonl").read_text()) == row | {
        "ner_tags": TAGS,
        "status": "open",
    }
    with pytest.raises(dsw.InputError, match="No question here"):
        project.question("topic").export(tmp_path / "out.csv", "bio")
