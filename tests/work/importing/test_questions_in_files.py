"""Ratings, tags and several questions go into a project, and out again unchanged."""

import io
import re
import warnings

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._io.writers import WRITERS
from ds_widget._work.results.exporting import TABLES
from tests.io.readers.test_questions import ANSWERED, ASKED, BY_COLUMNS, BY_ROWS, SEVERAL

pytestmark = pytest.mark.filterwarnings("error::ds_widget.Notice")

# All that the readers rightly say of the files in `SEVERAL`, and of a wide export.
CHOICES = re.compile(
    "1 empty labels in the file were read as the answer that no tag fits|"
    "These columns of .* were read as (tags|workers)|Not read, of the file: 'comment'|"
    "the file does not say which responses were submitted|the file has no answers to 'topic'"
)
ODD = ["=1+1", "a, b; c", 'say "hi"', "none", "007"]
KINDS = {
    "tags": {"label": dsw.Tags(ODD)},
    "numbered tags": {"label": dsw.Tags([1, 2, 30])},
    "scale": {"label": dsw.Scale([-1, 0, 0.5, 1])},
    "several": {"topic": ["7", "=x"], "stars": dsw.Scale([1, 2, 3]), "areas": dsw.Tags(ODD)},
}


def project_of(questions, n_items=2):
    items = {n: f"text {n}" for n in range(1, n_items + 1)}
    return dsw.Project.in_memory(items=items, questions=questions)


def imported(project, source, **keywords):
    """Import a file or its content, and fail on a notice that tells of anything unexpected."""
    source = io.StringIO(source) if isinstance(source, str) else source
    with warnings.catch_warnings(record=True, action="always", category=dsw.Notice) as told:
        report = project.import_annotations(source, **keywords)
    assert [str(each.message) for each in told if not CHOICES.match(str(each.message))] == []
    return report


def held(project):
    frame = project.annotations().filter(["item_id", "worker", "question", "label"])
    return set(frame.itertuples(index=False, name=None))


def labelled(questions):
    project = project_of(questions, 7)
    for item in range(1, 7):
        for shift, worker in enumerate(["ann", "bob", "cy"][: 2 + item % 2]):
            label = {}
            for name, classes in questions.items():
                names, n = list(classes), item + shift
                is_tags = isinstance(classes, dsw.Tags)
                label[name] = names[n % 3 : n % 6] if is_tags else names[n % len(names)]
            project.record(item, worker=worker, label=label)
    return project


@pytest.mark.parametrize("content", SEVERAL, ids=lambda value: value[:40])
def test_every_question_is_imported_once(content):
    project = dsw.Project.in_memory(items={}, questions=ASKED)
    trial = imported(project, content, dry_run=True)
    assert (trial.added, trial.new_items, trial.n_workers, held(project)) == (6, 1, 2, set())
    assert trial.classes["areas: ui"] == trial.classes["stars: 4"] == 1
    imported(project, content)
    assert held(project) == set(ANSWERED)
    assert not set(map(str.casefold, project.items().columns)) & {*ASKED, "question", "field"}
    n_events = len(project.events())
    assert imported(project, content).unchanged == 6
    assert len(project.events()) == n_events


@pytest.mark.parametrize("content", [*SEVERAL, "item,worker,rating\n1,ann,4\n1,bob,5\n"], ids=len)
def test_one_question_takes_only_its_own_answers(content):
    project = dsw.Project.in_memory(items={}, questions=ASKED)
    imported(project.question("stars"), content)
    assert held(project) == set(ANSWERED[2:4])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (BY_COLUMNS.replace("5 stars", "6"), "Row 3 of the file: '6' is off the scale"),
        (BY_COLUMNS.replace("ui;api", "ui;db"), "tags that the project lacks: 'db'"),
        (BY_ROWS + "1,ann,tone,rude\n", "has answers to 'tone'"),
        ("item,worker,question,label\n1,ann,tone,bug\n", "has answers to 'tone'"),
        (BY_ROWS + "1,ann,,rude\n", "names no question"),
        (BY_COLUMNS.replace("bug", '"[""bug"", ""other""]"'), "is a list"),
    ],
)
def test_a_fault_in_one_question_saves_none(content, cause):
    project = project_of(ASKED)
    with pytest.raises(dsw.InputError, match=cause):
        imported(project, content)
    assert held(project) == set()


def test_tags_are_mapped_and_added_but_steps_are_never_added():
    project = project_of(ASKED)
    content = "item,worker,areas\n1,ann,GUI; db; misc\n"
    keywords = {"classes": {"gui": "ui", "misc": None}, "add_classes": True}
    assert imported(project, content, **keywords).new_classes == ["areas: db"]
    assert held(project) == {(1, "ann", "areas", ("ui", "db"))}
    with pytest.raises(dsw.InputError, match="off the scale"):
        imported(project, "item,worker,stars\n1,a,6\n", add_classes=True)


def test_importing_again_undoes_no_edit_of_tags():
    project = project_of(ASKED)
    imported(project, BY_COLUMNS)
    areas = project.question("areas")
    areas.rename_class("ui", "screen")
    areas.record(1, worker="bob", label=["api"])
    before = held(project)
    report = imported(project, BY_COLUMNS)
    assert (report.added, report.changed, held(project)) == (0, 0, before)


@pytest.mark.parametrize(
    "content",
    [
        "item,worker,stars,areas,stars_gold,gold_areas\n1,a,4,ui,5 stars,api; ui\n2,a,1,ui,,\n",
        "item,worker,stars,stars_gold,ui,api,ui_gold,api_gold\n1,a,4,5,1,0,1,1\n",
        "item,worker,question,label,gold\n1,a,stars,4,5\n1,a,areas,ui,ui;api\n",
    ],
)
def test_each_question_has_its_own_gold(content):
    project = project_of(ASKED)
    assert imported(project, content).new_gold == 2
    labels = project.consensus().loc[1]
    assert (labels["stars"], labels["areas"]) == (5, ("ui", "api"))
    assert imported(project, content).new_gold == 0


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_imports_again_unchanged(kind, tmp_path):
    project = labelled(KINDS[kind])
    for format in WRITERS:
        for table in ("annotations", "wide", "crowdkit"):
            path, copy = (
                project.export(tmp_path / f"out.{format}", table),
                project_of(KINDS[kind], 7),
            )
            imported(copy, path)
            assert held(copy) == held(project), (format, table)
            assert imported(project, path).unchanged == len(held(project))


def test_the_wide_table_of_one_worker_imports_again(tmp_path):
    project, copy = project_of(ASKED), project_of(ASKED)
    project.record(1, worker="ann", label={"topic": "bug", "stars": 4, "areas": []})
    imported(copy, project.export(tmp_path / "out.csv", "wide"))
    assert held(copy) == held(project)


@pytest.mark.parametrize("kind", KINDS)
def test_every_table_is_written_in_every_format(kind, tmp_path):
    empty, project = project_of(KINDS[kind]), labelled(KINDS[kind])
    for table in TABLES:
        for format in WRITERS:
            empty.export(tmp_path / f"out.{format}", table)
            project.export(tmp_path / f"out.{format}", table)
        text = (tmp_path / "out.csv").read_text()
        assert kind != "several" or all(name in text for name in KINDS[kind]), table


def test_tags_are_lists_in_any_file(tmp_path):
    project = project_of({"label": dsw.Tags(["=ui", "api"])})
    project.set_gold(1, ["api", "=ui"])
    assert list(pd.read_parquet(project.export(tmp_path / "a.parquet"))["label"][0]) == [
        "=ui",
        "api",
    ]
    assert pd.read_json(project.export(tmp_path / "a.json"))["label"][0] == ["=ui", "api"]
    assert pd.read_csv(project.export(tmp_path / "a.csv"))["label"][0] == '["=ui", "api"]'


@pytest.mark.parametrize(
    "answer",
    [
        {"topic": "Bug", "stars": "4 stars", "areas": ["API", "ui"]},
        '```json\n{"Topic": "bug", "stars": 4.0, "areas": "ui, api"}\n```',
    ],
)
def test_a_function_answers_every_question_at_once(answer):
    project = project_of(ASKED, 1)
    assert project.label_with(lambda text: answer, worker="ann").labelled == 1
    assert held(project) == set(ANSWERED[::2])
    project.retract(int(project.annotations()["id"][0]))
    assert held(project) == set()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"topic": "bug", "stars": 9, "areas": []}, "off the scale"),
        ({"topic": "bug", "stars": 4, "areas": None}, "or [] for none"),
        ({"topic": ["bug", "other"], "stars": 4, "areas": []}, "is a list"),
        ({"topic": "bug", "stars": 4, "areas": [], "tone": 1}, "'tone'"),
        ({"topic": "bug"}, "lacks 'stars', 'areas'"),
        ("bug", "Map each question"),
    ],
)
def test_a_functions_answer_that_does_not_fit_saves_nothing(answer, cause):
    project = project_of(ASKED, 1)
    with pytest.warns(dsw.Notice, match="1 failed"):
        run = project.label_with(lambda text: answer, worker="llm")
    assert cause in run.failures["problem"][0]
    assert held(project) == set()


def test_a_function_may_answer_one_question():
    project = project_of(ASKED, 1)
    project.question("areas").label_with(lambda text: [], worker="bob")
    project.question("stars").label_with(lambda text: "5/5", worker="bob")
    assert held(project) == {ANSWERED[3], ANSWERED[5]}
