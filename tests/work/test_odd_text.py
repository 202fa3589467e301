"""Half of an emoji, or a file name in Latin-1: Python holds such text, and UTF-8 cannot."""

import pandas as pd
import pytest

import ds_widget as dsw

ODD = "caf\udce9"
TABLES = "consensus items probabilities workers annotations events gold agreement worker_history"


@pytest.mark.parametrize("place", ["item", "text", "column", "worker", "label", "note"])
def test_text_that_was_stored_can_be_read_in_every_table(path, place):
    names = {name: name for name in ("item", "text", "column", "worker", "label", "note")}
    item, text, column, worker, label, note = (names | {place: ODD}).values()
    items = {item: {column: text}, "other": {column: "plain"}}
    with dsw.Project(path, items=items, classes=[label, "no"]) as project:
        project.record(item, worker=worker, label=label, note=note)
        rows = [(item, "bob", label), ("other", worker, "no"), ("other", "bob", label)]
        project.record_many(
            pd.DataFrame(rows, columns=["item_id", "worker", "label"], dtype=object)
        )
        project.group_workers([worker, "cy"])
        project.set_gold(item, label)
    with dsw.Project(path) as project:
        for table in TABLES.split():
            assert len(getattr(project, table)())
        assert project.items().loc[item, column] == text
        assert project.consensus().loc[item, "label"] == label
        first = project.annotations().iloc[0]
        assert first[["item_id", "worker", "label", "note"]].tolist() == [item, worker, label, note]
        assert len(project.suggest(worker="dee")) == 1
        assert project.confusion_matrix(worker).shape == (2, 2)
        assert dsw.aggregate(project.annotations()).loc[item, "label"] == label
        for table in ("items", "annotations", "wide", "workers", "probabilities", "cleanlab"):
            assert project.export(path.with_name(f"{table}.csv"), table).stat().st_size
        assert project.report(path.with_name("out.html")).stat().st_size
