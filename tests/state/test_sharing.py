"""Two holders of one project, on both durable back ends."""

import random
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import psycopg
import pytest

import ds_widget as dsw
from ds_widget._state.store import Entry
from ds_widget._state.store import log as log_module
from ds_widget._state.store.log import columns_of
from tests.state.helpers import add, items_of, new_project, saved_items, sql


def test_others_see_a_transaction_only_once_it_commits(location, opened):
    writer, reader = opened(location), opened(location)
    with writer.writing():
        writer.append(columns_of([Entry(1, 0.0, "item", "new")]))
        writer.claim("card", "ann", ["new"], 60)
        assert (items_of(reader), reader.claims()) == ([], [])
    assert (items_of(reader), reader.claims()) == (["new"], [("new", "ann")])


def test_a_slow_reader_blocks_nobody_and_ends_on_a_whole_transaction(location, opened, monkeypatch):
    monkeypatch.setattr(log_module, "CHUNK", 4)
    writer, reader = opened(location), opened(location)
    first = add(writer, *range(6))
    reading = reader.read(0)
    head = next(reading)
    second = add(writer, *range(6))
    assert [head, *reading] == first
    assert list(reader.read(6)) == second


def test_a_locked_project_says_so_and_work_resumes(location, opened, impatient):
    with new_project(location) as project:
        with opened(location).writing():
            with pytest.raises(dsw.StoreError, match=r"is locked.*try again"):
                project.record(0, worker="ann", label="a")
            assert project.annotations().empty
        project.record(1, worker="ann", label="a")
    assert saved_items(location) == [1]


def test_threads_share_one_project(location):
    with new_project(location) as project, ThreadPoolExecutor(4) as pool:
        ids = list(pool.map(lambda i: project.record(i, worker="ann", label="a").id, range(20)))
    assert len(set(ids)) == 20
    assert sorted(saved_items(location)) == list(range(20))


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE {t}events SET kind = 'x'",
        "UPDATE {t}events SET detail = NULL",
        "DELETE FROM {t}events",
    ],
)
def test_plain_sql_cannot_rewrite_the_log(location, opened, statement):
    log = opened(location)
    events = add(log, "kept")
    with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
        sql(location, statement)
    assert list(log.read(0)) == events


def test_a_value_that_json_cannot_hold_saves_nothing(location, opened):
    log = opened(location)
    with pytest.raises(dsw.InputError, match="cannot be saved"), log.writing():
        log.append(
            columns_of([Entry(1, 0.0, "item"), Entry(2, 0.0, "item", detail={"x": object()})])
        )
    add(log, "next")
    assert items_of(log) == ["next"]


def test_opening_what_is_not_there_does_not_make_it(location):
    for _ in range(2):
        with pytest.raises(dsw.Error, match="no project"):
            dsw.Project(location)


@pytest.mark.parametrize("seed", range(3))
def test_a_newcomer_reading_in_bulk_finds_what_was_built_step_by_step(tmp_path, monkeypatch, seed):
    rng, names, standing = random.Random(seed), list("uvwxyz"), []
    with new_project(tmp_path / "labels.db", n_items=4) as project:
        for name in names:
            project.skip(0, worker=name)
        for step in range(1, 80):
            item, worker, label = rng.randrange(4), rng.choice(names), rng.choice("ab")
            if step % 25 == 0:
                project.merge_workers(names.pop(), into=names[0])
            elif step % 7 == 0:
                row = {"item_id": [item], "worker": [f"crowd{step % 2}"], "label": ["a"]}
                project.record_many(pd.DataFrame(row))
            elif standing and rng.random() < 0.3:
                project.retract(standing.pop(rng.randrange(len(standing))).id)
            else:
                standing.append(project.record(item, worker=worker, label=label, note=str(step)))
        monkeypatch.setattr(log_module, "CHUNK", 16)
        with dsw.Project(project.location) as newcomer:
            pd.testing.assert_frame_equal(newcomer.annotations(), project.annotations())
            assert repr(newcomer) == repr(project)


def test_an_answer_waits_out_an_import_that_takes_longer_than_a_stuck_writer_may(
    location, monkeypatch
):
    monkeypatch.setattr(log_module, "WAIT_SECONDS", 1)
    rows = pd.DataFrame({"item_id": range(20)}).merge(
        pd.Series(range(1500), name="worker"), "cross"
    )
    with new_project(location) as lead, new_project(location) as ann, ThreadPoolExecutor() as pool:
        saving, insert = threading.Event(), lead._session.log._insert

        def slowly(columns):
            saving.set()
            time.sleep(0.4)
            insert(columns)

        monkeypatch.setattr(lead._session.log, "_insert", slowly)
        importing = pool.submit(lead.record_many, rows.assign(label="a"))
        saving.wait(60)
        assert ann.record(0, worker="ann", label="b").id > len(rows)
        assert importing.result().added == len(rows)
