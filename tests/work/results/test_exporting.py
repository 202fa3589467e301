import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._io.writers import WRITERS
from ds_widget._work.results.exporting import TABLES
from tests.io.readers.samples import noticed, rows

TEXT = '=Hi, "you"\nthere'
VOTES = [("007", "ann", 2), ("007", "label", 2), ("7", "ann", 1), ("7", "item_id", 1)]


@pytest.fixture(scope="module")
def project():
    items = pd.DataFrame({"text": [TEXT, "b", "c"], "label": "old"}, index=["007", "7", "x"])
    project = dsw.Project.in_memory(items=items, classes=[2, 1])
    for item, worker, label in VOTES:
        project.record(item, worker=worker, label=label, note="-sure", seconds=2)
    return project


@pytest.mark.parametrize("format", WRITERS)
def test_the_consensus_comes_back_beside_the_same_text(project, tmp_path, format):
    back = dsw.read_items(project.export(tmp_path / f"out.{format}", "items"))
    assert back["text"].to_dict() == project.items()["text"].to_dict()
    assert back["label"].tolist() == [2, 1, None]
    assert set(back["label_of_item"]) == {"old"}


@pytest.mark.parametrize("format", WRITERS)
def test_exported_annotations_import_as_they_were(project, tmp_path, format):
    path = project.export(tmp_path / "out", "annotations", format=format)
    other = dsw.Project.in_memory(items=project.items(), classes=project.classes)
    assert noticed(other.import_annotations, path)[1] == ""
    ours, theirs = (each.annotations() for each in (project, other))
    assert rows(theirs) == VOTES
    assert theirs[["note", "seconds"]].equals(ours[["note", "seconds"]])
    assert (theirs["time"] - ours["time"]).abs().max() < pd.Timedelta("2ms")


@pytest.mark.parametrize("format", WRITERS)
def test_a_wide_export_has_no_column_clash(project, tmp_path, format):
    path = project.export(tmp_path / f"out.{format}", "wide")
    frame, _ = noticed(dsw.read_annotations, path, workers={"item_id_": "item_id"})
    assert rows(frame) == VOTES


def test_other_tools_get_their_shapes(project, tmp_path):
    crowdkit = pd.read_parquet(project.export(tmp_path / "a.parquet", "crowdkit"))
    assert list(crowdkit.columns) == ["task", "worker", "label"]
    cleanlab = pd.read_parquet(project.export(tmp_path / "b.parquet", "cleanlab"))
    assert cleanlab.set_index("item_id")["ann"].to_dict() == {"007": 0, "7": 1}


def test_soft_labels_keep_every_digit(project, tmp_path):
    back = dsw.read_items(project.export(tmp_path / "out.jsonl", "probabilities"))
    assert back.loc["7"].tolist() == project.probabilities().loc["7"].tolist()


@pytest.mark.parametrize("table", TABLES)
def test_every_table_is_written_even_before_the_first_label(tmp_path, table):
    empty = dsw.Project.in_memory(items=["a"], classes=["x", "y"])
    assert all(empty.export(tmp_path / f"out.{format}", table).exists() for format in WRITERS)
    assert (tmp_path / "out.csv").read_text().startswith(("item_id", "worker", "task", "question"))


def test_an_export_never_overwrites_a_project(project, tmp_path):
    project.backup(tmp_path / "p.db")
    with pytest.raises(dsw.InputError, match="is a project"):
        project.export(tmp_path / "p.db", format="csv")
    with pytest.raises(dsw.InputError, match="Did you mean 'workers'"):
        project.export(tmp_path / "out.csv", "worker")


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("table", ["annotations", "wide"])
def test_a_project_takes_its_own_export_whatever_its_classes_are_called(tmp_path, table, format):
    classes = ["A", "a", "a.", "#N/A", "A;a", "NA"]
    first, second = (dsw.Project.in_memory(items=classes, classes=classes) for _ in range(2))
    given = [(item, worker, name) for item, name in enumerate(classes) for worker in ("ann", "bob")]
    first.record_many(pd.DataFrame(given, columns=["item_id", "worker", "label"]))
    noticed(second.import_annotations, first.export(tmp_path / "out", table, format=format))
    assert rows(second.annotations()) == given
