import ast
import csv
import io
import random
import re

import pandas as pd
import pytest

import ds_widget as dsw
from tests.io.readers.samples import as_file, noticed, read, votes, workbook, zipped

SHEET = ["id", "text", "label"]
FORM = "2025/02/14 10:00:00,{},Yes,No\n2025/02/14 10:05:00,{},No,Yes\n"


def workers(found):
    return {worker for _, worker, _ in found}


def as_csv(rows):
    text = io.StringIO()
    width = max(map(len, rows))
    csv.writer(text).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return text.getvalue()


def random_answers(rng, n_workers):
    classes = rng.choice([["bug", "billing", "other"], ["not spam", "spam"], [0, 1], [1, 2, 3, 4]])
    gaps = rng.choice([0, 0.2, 0.5])
    rows = [
        [rng.choice(classes) if rng.random() >= gaps else "" for _ in range(n_workers)]
        for _ in range(rng.randint(20, 90))
    ]
    return [row for row in rows if set(row) != {""}]


@pytest.mark.parametrize("seed", range(40))
def test_a_sheet_with_a_title_remarks_and_results_gives_its_workers_answers(seed):
    rng = random.Random(seed)
    names = ["ann", "bob", "cy", "dee"][: rng.randint(2, 4)]
    answers = random_answers(rng, len(names))
    result = rng.choice([[], ["Majority vote"], ["label_gold"], ["finalLabel"]])
    rows = [[f"t{n}", *row, *row[: len(result)]] for n, row in enumerate(answers)]
    for row in rng.sample(rows, rng.randint(0, 3)):
        row += ["ask Dee", "done"][: rng.randint(1, 2)]
    title = rng.choice([[], [["March round"]], [["March round"], []]])
    rows = [*title, [rng.choice(["id", "review"]), *names, *result], *rows]
    found, notices = read(workbook(data=rows) if seed % 4 == 0 else as_csv(rows))
    cells = [
        (f"t{n}", *pair) for n, row in enumerate(answers) for pair in zip(names, row, strict=True)
    ]
    assert found == [cell for cell in cells if cell[2] != ""]
    assert all(repr(name) in notices for name in [*names, *result])


@pytest.mark.parametrize("seed", range(30))
def test_a_table_with_no_header_and_no_ids_keeps_every_answer(seed):
    rng = random.Random(seed)
    answers = random_answers(rng, rng.randint(2, 6))
    found, notices = read(as_csv(answers), format="wide")
    cells = [(n, f"(#{k})", cell) for n, row in enumerate(answers) for k, cell in enumerate(row)]
    assert found == [cell for cell in cells if cell[2] != ""]
    assert "no header" in notices


@pytest.mark.parametrize(
    ("content", "n_votes"),
    [
        (",bird,\ndog,dog,\n,cat,cat\ndog,,cat\n", 7),
        ("image,text,image\ntext,text,text\nimage,image,text\n", 9),
        ("t1,bug,bug\nt2,other,bug\n", 4),
        ("ann,bob\nx,y\ny,y\nx,x\n", 6),
        ("ticket,1,2\na,1,2\nb,2,2\nc,1,1\n", 6),
    ],
)
def test_a_wide_table_that_can_be_nothing_else_needs_no_keyword(content, n_votes):
    assert len(votes(content)) == n_votes


@pytest.mark.parametrize("name", ["GT", "adjudicated", "true_label", "label", "ann_notes", "round"])
def test_a_result_or_a_detail_is_no_worker_unless_it_is_listed(name):
    content = f"id,ann,bob,{name}\n1,1,2,1\n2,2,2,2\n3,1,1,1\n"
    found, notices = read(content)
    assert workers(found) == {"ann", "bob"}
    assert f"Left out of the workers: {name!r}" in notices
    assert workers(votes(content, worker=["ann", name])) == {"ann", name}


@pytest.mark.parametrize("format", [None, "wide"])
def test_numbered_annotators_are_the_workers_though_no_column_has_ids(format):
    content = "author_id,tweet,Rater A,Rater B,label\n5,Hi,0,0,0\n5,Go,1,0,1\n6,Yo,0,0,0\n"
    assert workers(votes(content, format=format)) == {"Rater A", "Rater B"}


@pytest.mark.parametrize(
    ("content", "keywords", "first"),
    [
        ("rater,u1,u2\nann,cat,dog\nbob,dog,dog\n", {}, ("u1", "ann", "cat")),
        ("who,u1,u2\nann,cat,dog\nbob,dog,dog\n", {"worker": "who"}, ("u1", "ann", "cat")),
        (",1,2\nann,cat,dog\nbob,dog,dog\n", {"format": "worker-rows"}, (1, "ann", "cat")),
        ("Timestamp,Email Address,A?,B?\n" + FORM.format("a@x", "b@x"), {}, ("A?", "a@x", "Yes")),
        ("Start time,Email,A?,B?\n" + FORM.format(*["anonymous"] * 2), {}, ("A?", 0, "Yes")),
    ],
)
def test_a_row_may_be_a_worker(content, keywords, first):
    found, notices = read(content, **keywords)
    assert (found[0], len(found)) == (first, 4)
    assert "Each row of the file was read as a worker" in notices


def test_a_sheet_may_be_a_worker_beside_instructions_and_a_result():
    book = workbook(
        Instructions=[["Read me"]],
        ann=[SHEET, [1, "Hm", "bug"], [2, "Oh", None]],
        bob=[["Label", "ID"], ["other", 1]],
        Final=[SHEET, [1, "Hm", "bug"]],
    )
    found, notices = read(book)
    assert found == [(1, "ann", "bug"), (1, "bob", "other")]
    assert "Left out: 'Instructions', 'Final'" in notices


def test_workers_files_may_lack_ids_and_lie_in_folders():
    files = {"ann/a.csv": "text,topic\nHm,x\nOh,y\n", "bob/a.csv": "text,topic\nOh,x\n"}
    assert votes(zipped(files), label="topic")[1:] == [("Oh", "ann/a", "y"), ("Oh", "bob/a", "x")]


def test_a_sheet_that_was_passed_over_is_named():
    book = workbook(all=[["id", "ann", "bob"], [1, "x", "x"]], cy=[SHEET, [1, "Hm", "y"]])
    assert "not 'cy'" in read(book)[1]


@pytest.mark.parametrize(
    ("content", "keyword", "expected"),
    [
        ("0,1,1\n1,1,0\n0,0,0\n", "worker=[", (0, "(#1)", 1)),
        ("id,ann,bob\n1,x,y\n1,x,x\n2,y,y\n", "worker=[", (2, "bob", "y")),
        ("id,ann,bob\n1,x,y\n", "worker=[", (1, "bob", "y")),
        ("id,a,a2,b,b2\n1,x,hi,x,lo\n2,y,lo,x,lo\n", "worker=[", (2, "a", "y")),
        ("id,cat,dog\n1,3,0\n2,1,2\n3,0,3\n", "worker=[", (1, "cat", 3)),
        ("id,cat,dog\n1,0.2,0.8\n2,0.5,0.5\n3,0.8,0.2\n", "worker=[", (1, "cat", 0.2)),
        ("id,n,cat,dog,sum\n1,a,3,0,3\n2,b,1,3,4\n3,c,0,1,1\n", "worker=[", (1, "cat", 3)),
        ("id,rater1,label1,rater2,label2\n1,1,1,2,2\n2,2,1,3,1\n", "worker=[", (1, "label2", 2)),
        (
            "Zeit,Ort,Bild 1,Bild 2\n" + FORM.format(1, 1),
            "format=",
            ("Bild 2", "2025/02/14 10:05:00", "Yes"),
        ),
        ("coder,1,2\nA,x,y\nB,x,y\n", "format=", (2, "B", "y")),
        ("item,worker,label,response\n1,a,x,y\n1,b,x,x\n", "label=", (1, "a", "y")),
        ("item,worker,label\n1,a,x;y\n1,b,x\n2,a,y\n", "classes=", (1, "a", "x;y")),
        ("id,label\n1,x\n", "workers=", (1, "name", "x")),
        (
            zipped({f"{n}.csv": "id,label\n1,x\n" for n in ("train", "test")}),
            "format=",
            (1, "test", "x"),
        ),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_an_ambiguous_table_is_refused_with_advice_that_works(content, keyword, expected):
    with pytest.raises(dsw.InputError) as refusal:
        read(content)
    advice = str(refusal.value)[str(refusal.value).index(keyword) :]
    name, value = re.match(r"(\w+)=(\[.*?\]|\{.*?\}|'.*?')", advice).groups()
    assert expected in votes(content, **{name: ast.literal_eval(value)})


@pytest.mark.parametrize("content", ["id,ann,bob\n", "ticket,ann\n", "id,text,ann,bob\n1,Hi,,\n"])
def test_a_table_that_nobody_filled_in_says_so(content):
    with pytest.raises(dsw.InputError, match="no annotations"):
        read(content)


@pytest.mark.parametrize(
    "label",
    [
        lambda n: f'[{{"start": {n}, "end": 9, "labels": ["PER"]}}]',
        lambda n: f"[(0, {n}, 'PER')]",
        lambda n: f'{{"x": {n}, "y": 2}}',
        lambda n: f"A cat sits on mat {n}",
        lambda n: n / 64 + 0.001,
    ],
    ids=["spans", "tuples", "box", "captions", "slider"],
)
def test_a_task_that_is_no_classification_is_refused_in_any_format(label):
    labels, ids = [label(n) for n in range(30)], range(30)
    tables = [
        {"item": ids, "worker": "a", "label": labels},
        {"id": ids, "ann": labels},
        {"HITId": ids, "WorkerId": "a", "Answer.q": labels},
        {"INPUT:x": ids, "OUTPUT:q": labels, "ASSIGNMENT:worker_id": "a"},
        {"id": ids, "annotation_id": ids, "annotator": 1, "label": labels},
        {"_unit_id": ids, "_worker_id": 1, "label": labels},
    ]
    for table in tables:
        with pytest.raises(dsw.InputError, match=r"free text|measurements"):
            read(
                pd.DataFrame(table).to_csv(index=False), worker=["ann"] if "ann" in table else None
            )


def test_the_newer_of_two_answers_counts_whichever_comes_first():
    found, notices = read("item,worker,label,time\n1,a,new,2024-02-01\n1,a,old,2024-01-01\n")
    assert found == [(1, "a", "new")]
    assert "1 replaced" in notices


@pytest.mark.parametrize(
    "content",
    [
        "id,text,ann,bob,majority_label\n1,Hi,x,y,x\n2,Yo,y,y,y\n",
        "item,worker,label,text,original\n1,a,x,Hi,x\n2,a,y,Yo,x\n",
        "item,worker,label,text,agreement\n1,a,x,Hi,0.5\n2,a,y,Yo,1\n",
        "HITId,WorkerId,Input.text,Input.key,Answer.q\n1,a,Hi,x,x\n2,a,Yo,x,y\n",
    ],
)
def test_labellers_are_not_shown_a_result(content):
    project = dsw.Project.in_memory(items={}, classes=["x", "y"])
    notices = noticed(project.import_annotations, as_file(content))[1]
    assert list(project.items().columns) == ["text"]
    assert "looks like labels or results" in notices


def test_a_label_that_may_be_the_question_stays_with_its_item():
    project = dsw.Project.in_memory(items={}, classes=["yes", "no"])
    content = "HITId,WorkerId,Input.label,Answer.right\n1,a,cat,yes\n2,a,dog,no\n"
    noticed(project.import_annotations, as_file(content))
    assert project.items()["label"].tolist() == ["cat", "dog"]


@pytest.mark.parametrize("names", ["ann,bob,cy,dee", "ann,bob,gpt (model),final (model)"])
def test_workers_in_a_projects_own_table_need_share_no_class(names):
    project = dsw.Project.in_memory(items={}, classes=["x", "y", "z"])
    noticed(project.import_annotations, as_file(f"item_id,{names}\n1,y,z,x,x\n2,z,y,x,x\n"))
    assert len(project.annotations()) == 8
