"""What answers mean survives their way in and out, and no source is lost on the way."""

import io
import warnings

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._io.writers import WRITERS
from ds_widget._state.events import Skip
from ds_widget._work.labelling.recording import save_together
from tests.io.readers.samples import noticed
from tests.work.support import answers_of, frame, in_memory

pytestmark = pytest.mark.filterwarnings("ignore::ds_widget.Notice")
LLMS = ["gpt-4o", "claude-3-opus", "llama-3"]
OUTVOTED = frame(
    *[(i, "Claude", "xy"[i % 2]) for i in range(60)],
    *[(i, llm, "xy"[i % 3 == 0]) for i in range(60) for llm in LLMS],
)


def models_of(project):
    return set(project.workers().query("kind == 'model'").index)


def load(project, text, **keywords):
    return project.import_annotations(io.StringIO(text), **keywords)


@pytest.mark.parametrize("way", ["import_annotations", "record_many"])
def test_llms_that_come_in_by_name_are_models_until_somebody_says_otherwise(way):
    project = in_memory(classes="xy")
    assert "were taken for models" in noticed(getattr(project, way), OUTVOTED)[1]
    assert models_of(project) == set(LLMS)
    assert "guessing" not in project.workers().loc["Claude", "flags"]
    project.mark_as_person("llama-3")
    n_events = len(project.events())
    assert noticed(getattr(project, way), OUTVOTED)[1] == ""
    assert len(project.events()) == n_events


def test_record_tells_once_of_a_model_and_leaves_an_invited_person_alone(tmp_path):
    project = dsw.Project(tmp_path / "p.dsw", items=["a", "b"], classes=["x", "y"])
    project.invite("gemini")
    with project, warnings.catch_warnings(record=True, action="always") as told:
        for item, worker in [(0, "gpt-4o"), (1, "gpt-4o"), (0, "gemini")]:
            project.record(item, worker=worker, label="x")
        assert models_of(project) == {"gpt-4o"}
    assert [notice.filename for notice in told] == [__file__]


def test_aggregate_takes_llms_for_models_by_their_names():
    guessed, notice = noticed(dsw.aggregate, OUTVOTED)
    assert "were taken for models" in notice
    assert guessed.equals(dsw.aggregate(OUTVOTED, models=LLMS))
    as_people = dsw.aggregate(OUTVOTED, models=[])
    assert as_people.equals(dsw.aggregate(OUTVOTED, models=dict.fromkeys(LLMS, False)))
    assert not as_people.equals(guessed)
    assert "as it counts people" in noticed(dsw.aggregate, OUTVOTED, method="majority")[1]


def test_an_import_is_told_who_is_a_model():
    text = "id,rules,gemini,gpt4,claude\n0,x,x,y,y\n1,y,y,x,x\n"
    project = in_memory()
    with pytest.raises(dsw.InputError, match="Did you mean 'rules'"):
        load(project, text, models=["rule"])
    report = load(project, text, models={"Rules": True, "gemini": False})
    assert set(report.models) == models_of(project) == {"rules", "gpt4"}
    assert "'claude' was taken for a person" in str(report)
    assert load(project, text).models == report.models
    assert load(in_memory(), text, models=[]).models == []


def mixed_team():
    """Return a project with a model, a person named like one, and both kinds of informed answer."""
    project = in_memory(4)
    given = [(i, worker, "xyz"[i]) for i in range(3) for worker in ("rules", "gpt-4o")]
    project.record_many(frame(*given, (0, "gemini", "y"), (3, "gemini", "z"), (3, "bob", "z")))
    project.mark_as_model("rules")
    project.mark_as_person("gemini")
    with project._session.writing() as batch:
        for item in (0, 1):
            save_together(batch, item, "ann", {batch.question: "y"}, None, None, informed=True)
    return project


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("table", ["annotations", "wide", "crowdkit"])
def test_an_export_gives_the_same_models_and_the_same_votes(tmp_path, table, format):
    first, second = mixed_team(), in_memory(4)
    path = first.export(tmp_path / f"out.{format}", table)
    second.import_annotations(path)
    kinds = [project.workers()["kind"].to_dict() for project in (first, second)]
    assert kinds[0] == kinds[1]
    assert list(second.items().columns) == list(first.items().columns)
    alone, notice = noticed(dsw.aggregate, dsw.read_annotations(path))
    assert "gemini" not in notice
    for each in (first.consensus(), second.consensus(), alone):
        assert each["n_annotations"].tolist() == [3, 1, 2, 2]


def test_a_frame_of_annotations_keeps_its_models_and_informed_answers(tmp_path):
    first, second = mixed_team(), in_memory(4)
    second.record_many(first.annotations())
    assert second.annotations()["in_view"].dropna().tolist() == ["people", "models"]
    assert models_of(second) == {"rules", "gpt-4o"}
    assert dsw.aggregate(first.annotations())["n_annotations"].tolist() == [3, 1, 2, 2]
    cleanlab = pd.read_csv(first.export(tmp_path / "out.csv", "cleanlab"), index_col="item_id")
    assert cleanlab.count(axis=1).tolist() == [3, 1, 2, 2]
    assert {"rules (model)", "gemini (person)", "gpt-4o"} < set(cleanlab)


def test_a_column_of_informed_consent_takes_no_vote_away():
    answers = frame((0, "ann", "x"), (0, "bob", "x"), (1, "bob", "y")).assign(informed=True)
    assert dsw.aggregate(answers)["n_annotations"].tolist() == [2, 1]


def test_a_model_does_not_come_in_under_the_name_of_a_person():
    project = in_memory()
    project.record(0, worker="ann", label="x")
    with pytest.raises(dsw.InputError, match="'ann' is a person"):
        load(project, "item,worker,label,worker_kind\n1,ann,x,model\n")


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize(
    ("questions", "label"),
    [({"n": [1, 2]}, 1), ({"a": dsw.Tags(["ui"]), "n": [1, 2]}, {"a": ["ui"], "n": 2})],
)
def test_notes_on_answers_and_on_skips_are_exported(tmp_path, questions, label, format):
    first, second = (dsw.Project.in_memory(items=["a", "b"], questions=questions) for _ in "12")
    first.record(0, worker="ann", label=label, note="Hard")
    with first._session.writing() as batch:
        batch.add(Skip(0, "bob", "In Dutch"))
    second.import_annotations(first.export(tmp_path / f"answers.{format}", "annotations"))
    assert answers_of(second) == answers_of(first)
    notes = dsw.read_items(second.export(tmp_path / f"items.{format}", "items"))["notes"]
    assert set(notes[0].splitlines()) == {"ann: Hard", "bob (skipped): In Dutch"}
    assert pd.isna(notes[1])


BESIDE = "item,worker,label,gpt4_label,old\n0,ann,x,y,y\n0,bob,x,y,y\n1,ann,y,y,y\n"


def test_a_models_column_beside_peoples_answers_comes_in_as_that_model():
    project = in_memory()
    load(project, BESIDE)
    before = answers_of(project)
    with pytest.raises(dsw.InputError, match="named as a model's"):
        load(project, BESIDE, worker="worker", label="gpt4_label")
    assert load(project, BESIDE, label="gpt4_label").models == ["gpt4_label"]
    assert answers_of(project) == before | {(0, "gpt4_label"): "y", (1, "gpt4_label"): "y"}


def test_another_source_replaces_peoples_answers_only_when_told_to(tmp_path):
    project, path = in_memory(), tmp_path / "answers.csv"
    path.write_text(BESIDE)
    project.import_annotations(path)
    project.record(2, worker="ann", label="x")
    project.import_annotations(frame(*[(i, "cy", "x") for i in range(30)]))
    before = answers_of(project)
    for source, keywords, cause in [
        (path, {"label": "old"}, "read this file before"),
        (frame((2, "ann", "y")), {}, "given in the project"),
        (frame(*[(i, "cy", "xy"[i < 6]) for i in range(30)]), {}, "too many"),
    ]:
        with pytest.raises(dsw.InputError, match=cause):
            project.import_annotations(source, **keywords)
    assert answers_of(project) == before
    assert "replaces 1 answer of 'cy'" in str(project.import_annotations(frame((0, "cy", "y"))))
    later = frame((2, "ann", "y")).assign(time=pd.Timestamp.now("UTC") + pd.Timedelta("1h"))
    assert project.import_annotations(later).changed == 1
    assert project.import_annotations(path, label="old", replace=True).changed == 2


def test_a_table_with_no_ids_is_matched_by_its_texts_in_any_order():
    project = dsw.Project.in_memory(items=[], classes=["x", "y"])
    load(project, "text,ann,bob\nIt crashes,x,x\nThanks,y,y\nThanks,y,x\nRefund,y,y\n")
    again = "text,ann,cy\nRefund,y,x\nBrand new,x,y\nThanks,y,y\nIt crashes,x,x\nThanks,y,x\n"
    assert [load(project, again).new_items for _ in range(2)] == [1, 0]
    texts = ["It crashes", "Thanks", "Thanks", "Refund", "Brand new"]
    assert project.items()["text"].to_dict() == dict(enumerate(texts))
    assert (answers_of(project)[3, "cy"], answers_of(project)[4, "cy"]) == ("x", "y")
    assert load(project, "text,ann,bob\nAnother file,x,y\nWith more,y,x\n").new_items == 2
    assert load(project, "text,dan,eve\nWith more,y,y\nRefund,x,y\n").new_items == 0
    assert (answers_of(project)[6, "dan"], answers_of(project)[3, "dan"]) == ("y", "x")


def test_items_whose_ids_are_their_texts_are_not_added_twice():
    project = dsw.Project.in_memory(items=[], classes=["x", "y"])
    load(project, "text,ann,bob\nIt crashes,x,x\nThanks,y,x\n")
    assert load(project, "text,cy,dan\nThanks,y,y\nThanks,y,x\nIt crashes,x,x\n").new_items == 1


def test_answers_do_not_land_on_an_item_that_only_shares_their_id():
    project = dsw.Project.in_memory(items=["It crashes", "Refund please", "Hi"], classes=["x", "y"])
    for rows, cause in [
        ("0,Refund please,a,x\n1,It crashes,a,y", "wrong item"),
        ("0,Where is my parcel?,a,x", "wrong item"),
        ("t1,It crashes,a,x\nt2,Refund please,a,y\nt3,Hi,a,y", "under another id"),
    ]:
        with pytest.raises(dsw.InputError, match=cause):
            load(project, f"id,text,worker,label\n{rows}\n")
    assert load(project, "id,text,worker,label\n0,It crashes!,a,x\n").added == 1


def test_items_that_an_import_brings_keep_answers_and_addresses_from_labellers():
    project = dsw.Project.in_memory(items=[], classes=["x", "y"])
    text = "id,text,mail,old_label,worker,label\n"
    text += "1,Hi,a@example.org,spam,ann,x\n2,Bye,b@example.org,ham,ann,y\n"
    assert "'mail' holds personal data" in noticed(load, project, text)[1]
    assert project.shown_columns == ["text"]


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_no_export_replaces_a_source_even_after_reopening(tmp_path, format):
    tickets = pd.DataFrame({"id": [1, 2], "text": ["It crashes", "Refund"]})
    tables = {
        "read": tickets,
        "edited": tickets.assign(text=["It crashes", "Refund!"]),
        "crowdkit": pd.DataFrame({"task": [1, 2], "worker": "ann", "label": ["x", "y"]}),
        "long": frame((1, "bob", "x")),
        "wide": pd.DataFrame({"id": [1], "bob": ["x"]}),
    }
    paths = {name: tmp_path / f"{name}.{format}" for name in tables}
    for name, table in tables.items():
        with paths[name].open("wb") as file:
            WRITERS[format](table, file)
    with dsw.Project(tmp_path / "p.dsw", items=paths["read"], classes=["x", "y"]) as project:
        project.import_annotations(paths["crowdkit"])
        project.record_many(tables["long"])
    with dsw.Project(tmp_path / "p.dsw") as project:
        for path in paths.values():
            before = path.read_bytes()
            for write in (project.export, project.report):
                with pytest.raises(dsw.InputError, match="came from"):
                    write(path)
            assert path.read_bytes() == before
        own = project.export(tmp_path / f"own.{format}", "annotations")
        project.import_annotations(own)
        assert project.export(own, "items") == project.export(own)
