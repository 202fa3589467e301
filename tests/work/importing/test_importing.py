import pandas as pd
import pytest

import ds_widget as dsw
from tests.io.readers import samples
from tests.io.readers.samples import as_file, noticed, rows

HEADER = "item_id,worker,label\n"
ANN = "ann@example.com"


def new(items=(), classes=("bug", "billing")):
    return dsw.Project.in_memory(items=dict(items), classes=classes)


def load(project, content, **keywords):
    return noticed(project.import_annotations, as_file(content), **keywords)[0]


def test_an_import_brings_items_answers_gold_times_and_skips():
    project = new()
    report = load(project, samples.STUDIO)
    answers = project.annotations()
    assert rows(answers) == [(1, ANN, "bug"), (2, ANN, "billing")]
    assert (answers["time"][0], answers["seconds"][1]) == (
        pd.Timestamp("2024-02-01", tz="UTC"),
        4.5,
    )
    assert project.items()["text"].tolist() == ["It crashes", "Refund please", "Hello"]
    assert project.gold()["label"].to_dict() == {2: "billing"}
    assert 1 not in project.suggest(worker=4)["item_id"].tolist()
    assert (report.added, report.new_items, report.new_gold, report.new_skips) == (2, 3, 1, 1)
    assert "Left out     1 skipped by the worker" in str(report)


def test_a_dry_run_gives_the_same_report_and_saves_nothing():
    project = new()
    trial = load(project, samples.STUDIO, dry_run=True)
    assert len(project.events()) == 1
    assert "nothing saved" in str(trial)
    assert str(trial).splitlines()[1:] == str(load(project, samples.STUDIO)).splitlines()[1:]


def test_importing_again_changes_nothing_even_after_edits(tmp_path):
    with dsw.Project(tmp_path / "p.db", classes=["bug", "billing"]) as project:
        load(project, samples.STUDIO)
        project.record(1, worker=ANN, label="billing")
        project.retract(project.annotations().set_index("item_id")["id"][2])
        project.retract(project.events().set_index("kind")["id"]["skip"])
        project.clear_gold(2)
        project.rename_class("bug", "defect")
        project.record(3, worker="ann", label="defect")
        project.merge_workers(ANN, into="ann")
    with dsw.Project(tmp_path / "p.db") as project:
        n_events = len(project.events())
        report = load(project, samples.STUDIO)
        assert len(project.events()) == n_events
    assert report.left_out["changed in the project since"] == 2


def test_an_old_export_of_the_project_undoes_no_correction():
    project = new({1: "a", 2: "b"})
    project.record(1, worker="ann", label="bug")
    project.record(1, worker="ann", label="billing")
    project.retract(project.record(2, worker="ann", label="bug").id)
    load(project, HEADER + "1,ann,bug\n2,ann,bug\n")
    assert rows(project.annotations()) == [(1, "ann", "billing")]


def test_a_newer_export_changes_an_answer_and_an_older_one_does_not():
    project = new({1: "a", 2: "b"})
    project.record(2, worker="ann", label="bug")
    load(project, HEADER + "1,ann,bug\n")
    report = load(
        project, "item,worker,label,time\n1,ann,billing,2020-01-01\n2,ann,billing,2020-01-01\n"
    )
    assert report.changed == 1
    assert sorted(rows(project.annotations())) == [(1, "ann", "billing"), (2, "ann", "bug")]


@pytest.mark.parametrize("item", [7, "7"])
@pytest.mark.parametrize("label", [1, "1", 1.0])
def test_text_matches_the_projects_names_whatever_their_type(item, label):
    project = new({item: "a", "007": "b"}, [label, "Billing"])
    project.record("007", worker=5, label=label)
    load(project, HEADER + "7,5,1.0\n007,ann,billing \n")
    assert rows(project.annotations())[1:] == [(item, 5, label), ("007", "ann", "Billing")]


def test_two_spellings_are_refused_if_the_project_has_both():
    project, content = new({1: "a"}, ["Billing", "billing"]), HEADER + "1,a,Billing\n1,b,BILLING \n"
    with pytest.raises(dsw.InputError, match="both 'Billing' and 'billing'"):
        load(project, content)
    load(project, content, classes={"Billing": "Billing", "BILLING": "billing"})
    assert project.annotations()["label"].tolist() == ["Billing", "billing"]


def test_an_unknown_class_changes_nothing_until_it_is_mapped_or_added():
    project, content = new(), "item,worker,label,gold\n1,a,defect,defect\n2,a,spam,\n"
    with pytest.raises(dsw.InputError, match="lacks: 'defect', 'spam'"):
        load(project, content)
    assert len(project.events()) == 1
    report = load(
        project, content, classes={"defect": "bug"}, workers={"a": "ann"}, add_classes=True
    )
    assert rows(project.annotations()) == [(1, "ann", "bug"), (2, "ann", "spam")]
    assert (report.new_classes, project.gold()["label"].tolist()) == (["spam"], ["bug"])


def test_items_that_nobody_could_see_are_not_added():
    project = new({1: "a"})
    with pytest.warns(dsw.Notice, match=r"lacks some items .*\(2\)"):
        project.import_annotations(as_file(HEADER + "1,a,bug\n2,a,bug\n"))
    with pytest.raises(dsw.InputError, match="none of the items"):
        load(project, HEADER + "8,a,bug\n")
    assert project.items().index.tolist() == [1]


def test_a_project_of_bare_ids_takes_more_of_them():
    project = new()
    load(project, HEADER + "1,a,bug\n2,a,\n")
    load(project, HEADER + "3,a,bug\n3,a,billing\n")
    assert project.consensus()["label"].fillna("").to_dict() == {1: "bug", 2: "", 3: "billing"}


def test_a_tools_own_ids_give_way_to_the_text():
    project = new(enumerate(["It crashes", "Refund please", "Hello"]))
    assert load(project, samples.STUDIO).new_items == 0
    assert rows(project.annotations()) == [(0, ANN, "bug"), (1, ANN, "billing")]


def test_a_tools_ids_never_land_on_other_items():
    project = new({1: "Something else", 2: "And more"})
    with pytest.raises(dsw.InputError, match="not the project's"):
        load(project, samples.STUDIO)
    load(project, samples.STUDIO, item="ticket")
    assert project.annotations()["item_id"].tolist() == ["t1", "t2"]


@pytest.mark.parametrize("format", [None, "long"])
def test_where_a_worker_lives_never_enters_a_project(format):
    project = new()
    load(project, samples.CROWDFLOWER, format=format, label="topic")
    saved = project.events().to_csv()
    assert "It crashes" in saved
    assert "Leeds" not in saved
    assert "192.0.2.1" not in saved


@pytest.mark.parametrize(
    ("content", "time", "gold"),
    [
        (samples.MTURK, "2016-09-23 04:47:22", []),
        (samples.CROWDFLOWER, "2016-03-04 17:57:02", ["bug"]),
    ],
    ids=["mturk", "crowdflower"],
)
def test_platforms_times_and_gold_are_kept(content, time, gold):
    project = new()
    load(project, content)
    assert project.annotations()["time"][0] == pd.Timestamp(time, tz="UTC")
    assert project.gold()["label"].tolist() == gold
    assert list(project.items().columns) == ["text"]


@pytest.mark.parametrize(
    "time", ["31/01/2024", "1/31/2024", "31.01.2024", "45322", "1706659200", "1706659200000"]
)
def test_times_are_read_however_they_are_spelt(time):
    project = new()
    load(project, f"item,worker,label,time\n1,a,bug,{time}\n")
    assert project.annotations()["time"][0] == pd.Timestamp("2024-01-31", tz="UTC")


def test_an_unclear_date_and_contradicting_gold_are_left_out_and_told():
    project = new()
    report = load(
        project, "item,worker,label,time,gold\n1,a,bug,01/02/2024,bug\n1,b,bug,,billing\n"
    )
    assert "day or the month" in str(report)
    assert "contradict" in str(report)
    assert project.annotations()["time"][0].year > 2024
    assert project.gold().empty


def test_a_time_out_of_all_range_is_left_out_and_told():
    report = load(new(), "item,worker,label,time\n1,a,bug,0001-01-01\n")
    assert "'0001-01-01' is not a known way" in str(report)


def test_a_column_that_differs_within_items_is_no_content():
    project = new()
    load(
        project,
        "item,worker,label,text,score\n1,a,bug,Hi,1\n1,b,bug,Hi!,2\n2,a,bug,Bye,1\n2,b,bug,Bye,2\n",
    )
    assert project.items().to_dict() == {"text": {1: "Hi", 2: "Bye"}}


def mturk(**inputs):
    frame = pd.DataFrame({f"Input.{name}": cells for name, cells in inputs.items()})
    ids = [f"H{row}" for row in frame.index]
    return frame.assign(HITId=ids, WorkerId="ann", **{"Answer.kind": ["x", "y"]})


def test_items_that_share_their_longest_text_are_told_apart_by_the_rest():
    pairs = pd.DataFrame({"premise": "It has rained all day.", "claim": ["Wet", "Dry"]})
    project = dsw.Project.in_memory(items=pairs, classes=["x", "y"])
    project.import_annotations(mturk(premise=pairs["premise"], claim=["Dry", "Wet"]))
    assert project.consensus()["label"].to_dict() == {0: "y", 1: "x"}


def test_items_with_the_same_text_are_told_apart_by_their_ids_in_a_field():
    project = dsw.Project.in_memory(items={"t-1": "Hi", "t-2": "Hi"}, classes=["x", "y"])
    project.import_annotations(mturk(text=["Hi", "Hi"], ticket=["t-2", "t-1"]))
    assert project.consensus()["label"].to_dict() == {"t-1": "y", "t-2": "x"}


def test_new_items_that_repeat_the_projects_texts_are_pointed_out():
    project = dsw.Project.in_memory(items=["It crashes", "Thanks"], classes=["x", "y"])
    export = mturk(text=["It crashes", "Thanks"], ticket=["a", "b"])
    [note] = project.import_annotations(export, item="ticket", dry_run=True).notes
    assert note.startswith("2 of the new items show the same text")
