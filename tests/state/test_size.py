"""The limits on a project's size, and the memory that work within them takes."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._base import size_limits
from ds_widget._model.live import model as live
from tests.views.table.table import Table

MANY = list(range(1000))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "project.dsw"


def answers(items, labels):
    return pd.DataFrame({"item_id": items, "worker": "ann", "label": labels})


def test_too_many_items_for_the_classes_are_refused_however_they_come(path, monkeypatch):
    with pytest.raises(dsw.InputError, match=r"100,000 items, 1,000 classes.* limit of 5 GB"):
        dsw.Project(path, items=range(100_000), classes=MANY)
    with dsw.Project(path, items=range(100), classes=MANY[:998]) as project:
        project.record(0, worker="ann", label=0)
        monkeypatch.setattr(size_limits, "MOST_BYTES", 1000)
        version = project._session.version()
        for grow in (
            lambda: project.add_items({"new": "text"} | {"newer": "text"}),
            lambda: project.add_class("new"),
            lambda: project.import_annotations(answers([60_000], 0).assign(text="new")),
            lambda: project.record_many(answers(0, 0 * np.arange(400)).assign(worker=range(400))),
        ):
            with pytest.raises(dsw.InputError, match="limit"):
                grow()
        assert project._session.version() == version
        project.record(1, worker="bob", label=1)
        project.record_many(answers([2, 3], 0))  # there is room for these
        assert len(project.annotations()) == 4


def test_the_limit_knows_what_each_kind_takes():
    dsw.Project.in_memory(items=range(50_000), classes=MANY)
    dsw.Project.in_memory(items=range(50_000), classes=dsw.Tags(range(100)))
    with pytest.raises(dsw.InputError, match="limit"):
        dsw.Project.in_memory(items=range(60_000), classes=dsw.Tags(range(100)))
    with pytest.raises(dsw.InputError, match="limit"):
        dsw.aggregate(answers(np.arange(210_000), np.arange(210_000) % 1000))


@pytest.mark.parametrize(
    ("classes", "label"),
    [
        (list(range(200)), lambda n: n % 200),
        (dsw.Scale(range(100)), lambda n: n % 100),
        (dsw.Tags(range(30)), lambda n: [n % 30]),
        (dsw.Spans(range(20)), lambda n: [(at, at + 4, n % 20) for at in range(n % 3, 90, 10)]),
    ],
    ids=["classes", "scale", "tags", "spans"],
)
def test_the_estimate_is_above_the_memory_that_a_project_takes(classes, label, monkeypatch):
    def filled(n):
        project = dsw.Project.in_memory(items=["word " * 20] * n, classes=classes)
        for worker in range(3):
            labels = [label(item + (item % 5 == worker)) for item in range(n)]
            project.record_many(answers(range(n), labels).assign(worker=worker))
        return project.consensus(), project.suggest(1)

    filled(10)  # so that no import is measured
    tracemalloc.start()
    filled(1500)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    monkeypatch.setattr(size_limits, "MOST_BYTES", peak)
    with pytest.raises(dsw.InputError, match="limit"):
        filled(1500)


def test_too_much_text_is_refused_and_a_project_past_the_limit_still_works(path, monkeypatch):
    dsw.Project(path, items=["x" * 600] * 2, classes=["a", "b"]).close()
    monkeypatch.setattr(size_limits, "MOST_TEXT", 1000)
    with pytest.raises(dsw.InputError, match="limit"):
        dsw.Project.in_memory(items=["x" * 600] * 2, classes=["a", "b"])
    with dsw.Project(path) as project:
        with pytest.raises(dsw.InputError, match="limit"):
            project.add_items({"new": "text"})
        project.edit_items({0: "mended"})
        project.record(0, worker="ann", label="a")
        assert project.consensus().loc[0, "label"] == "a"


def test_the_table_holds_long_texts_once_and_still_finds_and_shows_their_ends():
    text = "Some Words\nof text " * 5000 + "\U0001f600 the End of "
    rows = pd.DataFrame({"text": [f"{text}n{n}." for n in range(100)], "title": "Short"})
    project = dsw.Project.in_memory(items=rows, classes=["a", "b"])
    Table(project.browse("lead")).widget.close()  # so that no import is measured
    tracemalloc.start()
    table = Table(project.browse("lead"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 100 * len(text)
    assert table.find('"end of n17." short') == ["17"] and "End of n17." in table.spans("match")
    assert table.find(text="n17.") == ["17"] and table.find(text="short") == []
    table.widget.close()


def test_a_model_that_shares_the_fits_arrays_leaves_them_alone_and_is_the_same_in_blocks(
    monkeypatch,
):
    project = dsw.Project.in_memory(items=range(30), classes=dsw.Tags(["ui", "api"]))
    project.record_many(answers(range(30), [["ui"], ["ui", "api"], []] * 10))
    fit = project._session.full_fit().fitted
    before, whole = (fit.belief.copy(), fit.probabilities.copy()), live.LiveModel(fit, dsw.Policy())
    monkeypatch.setattr(live, "_AT_ONCE", 8)
    model = live.LiveModel(fit, dsw.Policy())
    assert all(map(np.array_equal, model._items, whole._items))
    model.answer(0, 0, 1)
    assert not np.array_equal(model.probabilities(), whole.probabilities())
    assert all(map(np.array_equal, before, (fit.belief, fit.probabilities)))


def test_items_are_the_same_in_batches_of_any_size(monkeypatch):
    rows = [{"text": "a", "n": 2**60 + 1, "x": 1}, {"text": "b", "x": 2.5, "late": "c"}]
    rows += [{"text": "\ud83d", "n": 1, "x": 3, "late": "d"}]
    for given in rows[:2], rows:
        project = dsw.Project.in_memory(items=given, classes=[0, 1])
        whole = project.items()
        with monkeypatch.context() as patched:
            patched.setattr("ds_widget._aggregate.tables.items.BATCH", 1)
            pd.testing.assert_frame_equal(project.items(), whole)
        assert whole["n"][0] == 2**60 + 1 and whole["x"].dtype == float
