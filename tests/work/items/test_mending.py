"""Editing, removing and erasing items, and removing a class."""

import io
import json
import secrets
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import ds_widget as dsw
from tests.state.helpers import sql
from tests.views.card.page import Page

ITEMS = {i: f"ticket {i}" for i in range(8)}
CLASSES = ["x", "y", "z"]


def answers(n_items=8):
    rng = np.random.default_rng(0)
    rows = [(i, w, CLASSES[(i + (rng.random() < 0.2)) % 3]) for i in range(n_items) for w in "abc"]
    return pd.DataFrame(rows, columns=["item_id", "worker", "label"])


def cell(location, items=ITEMS):
    project = dsw.Project(location, items=items, classes=CLASSES)
    project.record_many(answers())
    return project


def test_an_edit_keeps_the_answers_and_the_old_and_the_mended_cell_both_run(location):
    with cell(location) as project:
        before = project.consensus()
        assert project.edit_items({2: "mended", 3: "ticket 3"}) == 1
        assert project.edit_items({2: "mended"}) == 0
    for items in (ITEMS, ITEMS | {2: "mended"}):
        with cell(location, items) as project:
            assert project.items().loc[2, "content"] == "mended"
            pd.testing.assert_frame_equal(project.consensus(), before)
    with pytest.raises(dsw.InputError, match="edit_items"):
        cell(location, ITEMS | {2: "something else"})


def test_a_frame_changes_or_adds_only_its_own_columns():
    rows = pd.DataFrame({"title": ["A", "B"], "body": ["one", "two"]}, index=["a", "b"])
    project = dsw.Project.in_memory(items=rows, classes=CLASSES)
    project.edit_items(pd.DataFrame({"lang": ["fr", "en"]}, index=["b", "a"]))
    project.edit_items({"a": {"body": "uno"}})
    assert project.items().values.tolist() == [["A", "uno", "en"], ["B", "two", "fr"]]
    with pytest.raises(dsw.InputError, match="Say which"):
        project.edit_items({"a": "just text"})

    plain = dsw.Project.in_memory(items=ITEMS, classes=CLASSES)
    plain.edit_items(pd.DataFrame({"lang": ["fr"]}, index=[1]))
    plain.edit_items({1: "billet 1"})
    assert plain.items().loc[1].to_dict() == {"content": "billet 1", "lang": "fr"}


@pytest.mark.parametrize(
    "call",
    [
        lambda p: p.edit_items({1: "new", 99: "new"}),
        lambda p: p.remove_items([1, 99]),
        lambda p: p.remove_items([1, 99], erase=True),
        lambda p: p.restore_items([1, 99]),
        lambda p: p.prioritize([1, 99]),
        lambda p: p.assign([1, 99], workers=["a"]),
        lambda p: p.relabel([1, 99]),
        lambda p: p.annotate("a", only=[1, 99]),
        lambda p: p.review(only=[1, 99]),
    ],
)
def test_an_unknown_id_changes_nothing(call, path):
    with cell(path) as project:
        n_events = len(project.events())
        with pytest.raises(dsw.InputError, match="no item id 99"):
            call(project)
        assert len(project.events()) == n_events


def test_a_project_reads_as_if_it_never_had_a_removed_item(location, tmp_path):
    kept = {i: text for i, text in ITEMS.items() if i not in (1, 5)}
    without = dsw.Project.in_memory(items=kept, classes=CLASSES)
    without.record_many(answers().query("item_id in @kept"))
    with cell(location) as project:
        project.set_gold(5, "x")
        before = project.consensus()
        project.live.consensus()
        project.remove_items([1, 5])
        for table in ("items", "consensus", "probabilities", "workers", "gold", "agreement"):
            pd.testing.assert_frame_equal(getattr(project, table)(), getattr(without, table)())
        pd.testing.assert_series_equal(project.progress(), without.progress())
        assert project.live.consensus().index.tolist() == list(kept)
        assert set(project.suggest(worker="new", include_done=True)["item_id"]) == set(kept)
        for table in ("items", "wide", "annotations"):
            written = pd.read_csv(project.export(tmp_path / "out.csv", table))
            assert set(written["item_id"]) == set(kept)
        with pytest.raises(dsw.InputError, match="was removed"):
            project.record(1, worker="a", label="x")
    with pytest.warns(dsw.Notice, match="6 of these answers"), cell(location) as project:
        assert project.items().index.tolist() == list(kept)
        project.restore_items([5, 1, 2])
        pd.testing.assert_frame_equal(project.consensus(), before)


def test_an_open_card_follows_an_edit_and_a_removal_and_loses_no_key(project):
    page = Page.of(project, "ann")
    first, second = page.queue[:2]
    project.edit_items({second: "mended"})
    project.remove_items(first)
    assert "error" not in page.answer(1, key=first)
    assert first not in page.queue and page.items[second]["parts"][0]["text"] == "mended"
    assert page.progress["items"] == 19 and project.annotations().empty
    project.restore_items(first)
    assert project.annotations()["label"].tolist() == ["y"]


def stored_bytes(location):
    if not location.startswith("postgresql://"):
        return b"".join(file.read_bytes() for file in Path(location).parent.glob("labels.db*"))
    sql(location, "CHECKPOINT")
    tables = """SELECT pg_read_binary_file(pg_relation_filepath(c.oid)) FROM pg_class c, pg_class t
        WHERE t.relname IN ('dsw_events', 'dsw_blobs') AND c.oid IN (t.oid, t.reltoastrelid)"""
    return b"".join(data for (data,) in sql(location, tables))


def noise_picture(seed):
    file, pixels = io.BytesIO(), np.random.default_rng(seed).integers(256, size=(20, 20, 3))
    Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


def test_erased_text_is_in_neither_the_store_nor_a_backup_and_does_not_come_back(
    location, tmp_path
):
    marker = secrets.token_hex(6)
    secret, picture, shared = f"Ms {marker}", noise_picture(1), noise_picture(2)
    items = {i: f"ticket {i} " * 20 for i in range(300)}
    items |= {3: f"{secret} owes us " * 50, 4: {"scan": picture, "logo": shared}, 5: shared}
    with cell(location, items) as project, dsw.Project(location) as colleague:
        project.edit_items({3: f"{secret} has paid"})
        project.retract(project.record(3, worker="a", label="x", note=f"{secret}?").id)
        project.record(3, worker="d", label="x", note=f"{secret}!", seconds=2)
        project.record(6, worker="d", label="x", note="stays")
        page = Page.of(project.question("label"), "e")
        project.prioritize(3)
        page.request("skip", key=page.queue[0], note=f"I know {secret}")
        assert marker.encode() in stored_bytes(location) and colleague.items().shape[0] == 300

        project.remove_items([3, 4], erase=True)
        page.request("answer", key=3, position=0, note=f"{secret}, typed before")
        page.controller.close()
        assert marker not in colleague.events().to_csv()
        for call in (lambda: colleague.restore_items(3), lambda: colleague.edit_items({3: "a"})):
            with pytest.raises(dsw.InputError, match="erased for good"):
                call()
    with pytest.warns(dsw.Notice), cell(location, items | {300: noise_picture(3)}) as project:
        project.backup(backup := tmp_path / "copy.db")
        assert project.annotations()["note"].dropna().tolist() == ["stays"]
        assert project.items().index.tolist() == [0, 1, 2, *range(5, 301)]
    for data in (stored_bytes(location), backup.read_bytes()):
        assert marker.encode() not in data and picture[100:140] not in data
        assert shared[100:140] in data


def test_an_old_import_with_the_tools_own_ids_brings_back_no_old_text(project, path, tmp_path):
    def task(number, text):
        result = [{"type": "choices", "from_name": "c", "value": {"choices": ["x"]}}]
        return {
            "id": number,
            "data": {"text": text},
            "annotations": [{"completed_by": 1, "result": result}],
        }

    project.edit_items({0: "Call 555 0199", 1: "A tpyo"})
    texts = ["Call 555 0199", "A tpyo", "ticket 2"]
    (export := tmp_path / "tasks.json").write_text(json.dumps([*map(task, range(900, 903), texts)]))
    assert project.import_annotations(export).new_items == 0
    project.remove_items(0, erase=True)
    project.edit_items({1: "A typo"})
    again = project.import_annotations(export)
    assert (again.new_items, again.added, again.left_out) == (0, 0, {"on removed items": 1})
    assert b"555 0199" not in path.read_bytes()


def test_a_list_is_numbered_on_past_an_erased_item():
    project = dsw.Project.in_memory(items=["one", "two"], classes=CLASSES)
    project.remove_items(1, erase=True)
    assert (project.add_items(["one", "two"]), project.add_items(["three"])) == (0, 1)


def test_a_removed_class_takes_its_answers_and_the_old_cell_still_runs(location):
    with cell(location) as project:
        project.record(0, worker="a", label="z")
        project.set_gold(7, "z")
        project.remove_items(2)
        page, n_before = Page.of(project, "new"), len(project.annotations().query("label == 'z'"))
        with pytest.raises(dsw.InputError, match=f"{n_before + 3} answers and the gold of 1 item"):
            project.remove_class("z")
        project.remove_class("z", withdraw=True)
        project.remove_class("z")
        assert (
            "It was removed"
            in page.request("answer", key=page.state["keys"][0], position=2)["error"]
        )
        assert page.queue and page.names == ["x", "y"]
        page.controller.close()
        project.restore_items(2)
        with pytest.raises(dsw.InputError, match="needs at least two"):
            project.remove_class("y")
    with pytest.warns(dsw.Notice), cell(location) as project:
        assert project.classes == ["x", "y"] and project.gold().empty
        expected = answers().query("label != 'z' and not (item_id == 0 and worker == 'a')")
        assert project.annotations().iloc[:, :3].values.tolist() == expected.values.tolist()
        assert project.import_annotations(answers()).added == 0


def test_a_removed_tag_leaves_the_rest_of_each_answer():
    project = dsw.Project.in_memory(items=ITEMS, classes=dsw.Tags(CLASSES))
    frame = pd.DataFrame({"item_id": [0, 1], "worker": "a", "label": [["x", "z"], ["x"]]})
    project.record_many(frame)
    with pytest.raises(dsw.InputError, match="2 answers"):
        project.remove_class("x")
    project.remove_class("x", withdraw=True)
    assert project.record_many(frame).unchanged == 2
    assert project.annotations()["label"].tolist() == [("z",), ()]
