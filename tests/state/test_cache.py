"""A large project's cache makes opening quick, and never changes what is opened."""

import random
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._state import cache, fits
from ds_widget._state.store.log import Log
from ds_widget._work.items import bulk_actions
from tests.state.helpers import new_project
from tests.work.support import simulated

SECRET = "Only in the project"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The cache's folder. Even a small project counts as large."""
    monkeypatch.setattr(cache, "LARGE", 20)
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "ds_widget" / "projects"


def fill(location):
    """Make a project in which every kind of change comes before the last large load."""
    answers, _ = simulated(classes="abc")
    with dsw.Project(location, items=[f"{SECRET} {i}" for i in range(60)], classes=[*"abc"]) as p:
        p.record_many(answers[:100])
        p.record(0, worker=SECRET, label="c", note=SECRET, seconds=2)
        p.retract(p.record(1, worker="w1", label="c").id)
        p.retract(p.skip(2, worker="late"))
        p.record(3, worker="late", label="a")
        p.merge_workers("w0", into="w2")
        p.merge_classes("b", into="a")
        p.exclude_worker("w3")
        p.set_gold(4, "a")
        p.record_many(answers[100:])
        p.consensus()
        p.record(5, worker="ann", label="a")


def tables(opened):
    with opened if isinstance(opened, dsw.Project) else dsw.Project(opened) as project:
        answers = project.annotations(include_excluded=True)
        return pd.concat([answers, project.consensus(), project.workers(), project.items()], axis=1)


def labels(location):
    with dsw.Project(location) as project:
        return {*project.annotations()["label"], *project.live.consensus()["label"]}


def test_a_project_opens_the_same_from_its_cache_and_reads_less(location, folder, monkeypatch):
    fill(location)
    read, chunks_at = [], Log.chunks_at
    monkeypatch.setattr(Log, "chunks_at", lambda log, at: read.extend(at) or chunks_at(log, at))
    cached, n_cached = tables(location), len(read)
    assert not any(SECRET.encode() in file.read_bytes() for file in folder.iterdir())
    shutil.rmtree(folder)
    read.clear()
    pd.testing.assert_frame_equal(cached, tables(location))
    assert n_cached < len(read) - 200


@pytest.mark.filterwarnings("ignore::ds_widget.Notice")
@pytest.mark.parametrize("seed", range(2))
def test_any_mending_of_items_reads_the_same_live_from_the_cache_and_from_the_log(
    tmp_path, folder, seed
):
    rng, path, undoable = random.Random(seed), tmp_path / "p.db", []
    project = dsw.Project(path, items=list("abcdefgh"), classes=list(range(6)))
    session = project._session

    def answer(ids, worker, label):
        project.record(ids[0], worker=worker, label=label, note=rng.choice([None, "note"]))

    def ask(ids, worker, label):
        project.label_with(lambda text: {label: 0.8}, worker="llm", only=ids)

    steps = [answer] * 8 + [
        ask,
        lambda ids, *_: undoable.append(bulk_actions.remove(session, ids[:1])),
        lambda ids, *_: undoable.append(bulk_actions.restore(session, ids)),
        lambda ids, *_: undoable.append(bulk_actions.relabel(session, ids)),
        lambda ids, *given: undoable.append(bulk_actions.label_all(session, ids, *given)),
        lambda ids, _, label: undoable.append(bulk_actions.set_gold_all(session, ids[:1], label)),
        lambda *_: undoable and undoable.pop(rng.randrange(len(undoable))).undo(),
        lambda *_: project.retract(rng.choice([0, *project.annotations()["id"]])),
        lambda ids, *_: project.edit_items({ids[0]: str(rng.random())}),
        lambda ids, *_: rng.random() < 0.2 and project.remove_items(ids[0], erase=True),
        lambda ids, _, label: rng.random() < 0.4 and project.remove_class(label, withdraw=True),
    ]
    taken = Counter()
    for _ in range(120):
        step, before = rng.choice(steps), session.log.end()
        with suppress(dsw.InputError):
            step(rng.sample(range(8), 2), rng.choice("xyz"), rng.choice(project.classes))
        taken[step] += session.log.end() > before
        counts = project.live.consensus()["n_annotations"]
    assert taken.total() >= 60 and len(+taken) >= 10, taken.values()
    assert list(folder.iterdir())
    pd.testing.assert_series_equal(counts, project.consensus()["n_annotations"])
    project.backup(copy := tmp_path / "copy.db")
    followed, cached = tables(project), tables(path)
    shutil.rmtree(folder)
    for other in (cached, tables(copy)):
        pd.testing.assert_frame_equal(other, followed)


def test_several_questions_open_the_same_from_the_cache_as_from_the_log(tmp_path, folder):
    rng, path = random.Random(0), tmp_path / "p.db"
    questions = {"topic": [*"abc"], "areas": dsw.Tags([*"wxyz"])}
    with dsw.Project(path, items=["text"] * 30, questions=questions) as project:
        for worker in ("ann", "bob", "cy"):
            rows = [(i, "topic", rng.choice("abc")) for i in range(30)]
            rows += [(i, "areas", rng.sample("wxy", rng.randrange(3))) for i in range(30)]
            rng.shuffle(rows)
            project.record(1, worker=worker, label={"topic": "a", "areas": ["y", "w"]}, note="Both")
            project.set_gold(2, {"areas": ["x"]})
            project.question("areas").merge_classes("z", into="w")
            frame = pd.DataFrame(rows, columns=["item_id", "question", "label"])
            project.record_many(frame.assign(worker=worker))
        live = project.annotations(), project.consensus(), project.gold()
    for cached in (True, False):
        assert bool(cache.load(str(path))) == cached
        with dsw.Project(path) as project:
            again = project.annotations(), project.consensus(), project.gold()
        for one, other in zip(live, again, strict=True):
            pd.testing.assert_frame_equal(one, other)
        shutil.rmtree(folder, ignore_errors=True)


def test_a_kept_fit_starts_the_live_model_and_is_never_exported(tmp_path, folder, monkeypatch):
    fill(path := tmp_path / "p.db")
    expected, fitted, fit_auto = tables(path), [], fits.fit_auto
    monkeypatch.setattr(fits, "LARGE", 1)
    monkeypatch.setattr(fits, "fit_auto", lambda *a, **k: fitted.append(1) or fit_auto(*a, **k))
    with dsw.Project(path) as project:
        assert len(project.suggest(1, include_done=True)) == 1 and not fitted
        pd.testing.assert_frame_equal(tables(project), expected)
    assert fitted


def test_a_damaged_cache_is_made_again(tmp_path, folder):
    fill(path := tmp_path / "p.db")
    expected, rng = tables(path), random.Random(0)
    for _ in range(12):
        for file in folder.iterdir():
            data = bytearray(file.read_bytes())
            at = rng.randrange(len(data))
            data[at : at + rng.choice([1, 9, len(data)])] = rng.randbytes(1)
            file.write_bytes(data)
        pd.testing.assert_frame_equal(tables(path), expected)


def test_a_flipped_bit_anywhere_never_changes_what_is_loaded(folder):
    arrays = {"label": np.arange(3000)}  # more than zipfile reads ahead
    cache.save("name", arrays)
    [file] = folder.iterdir()
    whole, n_passed_over = file.read_bytes(), 0
    assert cache.load("name")
    start = whole.index(arrays["label"].tobytes())
    for at in [*range(start + 9), *range(start + arrays["label"].nbytes, len(whole))]:
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        if found := cache.load("name"):
            np.testing.assert_equal(found, arrays)
        n_passed_over += found is None
    assert n_passed_over > 200


@pytest.mark.parametrize("time", [None, pd.Timestamp("2024-01-31")])
def test_a_cache_serves_no_other_history_of_the_same_length(tmp_path, folder, time):
    first, second = tmp_path / "first.db", tmp_path / "second.db"
    with new_project(first) as project:
        project.backup(second)
    for path, label in ((first, "a"), (second, "b")):
        with dsw.Project(path) as project:
            rows = {"item_id": range(20), "worker": "ann", "label": label, "time": time}
            project.record_many(pd.DataFrame(rows))
    assert len(list(folder.iterdir())) == 2
    assert (labels(first), labels(second)) == ({"a"}, {"b"})
    shutil.copy(first, second)
    assert labels(second) == {"a"}


def test_a_cache_that_other_code_wrote_is_not_used(tmp_path, folder, monkeypatch, opened):
    fill(path := tmp_path / "p.db")
    assert cache.load(opened(path).location)
    monkeypatch.setattr(cache, "_CODE", 0)
    assert cache.load(opened(path).location) is None


def test_the_caches_of_format_2_do_no_harm(tmp_path, folder, opened):
    fill(path := tmp_path / "p.db")
    expected, [first, *_, last] = tables(path), opened(path).read(0)
    file = cache._path(opened(path).location)
    with np.load(file) as archive:
        arrays = {**archive, "anchor": np.array([last.seq, last.time, first.time])}
    file.unlink()
    arrays["0 label"][:] = 0
    for name in ("answers-1", "fit-0123456789ab"):
        np.savez(folder / f"{first.time:.6f}-{name}.npz", **arrays)
    pd.testing.assert_frame_equal(tables(path), expected)


def test_a_cache_folder_that_cannot_be_written_is_no_error(tmp_path, folder):
    Path(folder.parent).write_text("a file where the folder should be")
    fill(path := tmp_path / "p.db")
    assert tables(path)["n_annotations"].notna().any(axis=None)
