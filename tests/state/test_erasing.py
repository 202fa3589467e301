"""An erasure leaves nothing in the store's files, or says that it did and how to finish."""

import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

import ds_widget as dsw
from ds_widget._state.store import log, postgres_link
from tests.state.helpers import interrupted, sql
from tests.state.processes import until

SECRET = "4111-SECRET"
ITEMS = {"kept": "It crashes", "card": f"Card {SECRET}", "other": "It hangs"}
UNFINISHED = r"not finished.*{}.*erase the same items again"
WAITING = "SELECT pid FROM pg_locks WHERE NOT granted"


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def project(url):
    with dsw.Project(url, items=ITEMS, classes=["a", "b"]) as project:
        yield project


def is_stored(location, table="dsw_events"):
    if isinstance(location, Path):
        return SECRET.encode() in location.read_bytes()
    sql(location, "CHECKPOINT")
    [(data,)] = sql(location, f"SELECT pg_read_binary_file(pg_relation_filepath('{table}'))")
    return SECRET.encode() in data


def erase(project):
    project.remove_items(["card"], erase=True)


@pytest.mark.parametrize(
    ("elsewhere", "statement", "cause"),
    [
        (False, "CREATE TABLE unrelated (n integer)", "older than the erasure"),
        (True, "SELECT txid_current()", "older than the erasure"),
        (False, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1", "older than"),
        (False, "LOCK dsw_events IN ACCESS SHARE MODE", "pg_dump"),
    ],
    ids=["a writer", "a writer in another database", "a snapshot", "a lock"],
)
def test_what_holds_up_an_erasure_is_named_and_a_repeat_finishes(
    postgres, url, project, impatient, elsewhere, statement, cause
):
    with psycopg.connect(postgres.url() if elsewhere else url) as other:
        other.execute(statement)
        named = f"{cause}.*process {other.info.backend_pid}"
        with pytest.raises(dsw.StoreError, match=UNFINISHED.format(named)):
            erase(project)
        assert is_stored(url) and sql(url, WAITING) == []
        project.record("kept", worker="ann", label="a")
        other.rollback()
        other.execute("SELECT txid_current()")  # a later transaction is no obstacle
        erase(project)
        assert not is_stored(url)


def test_rows_that_postgres_keeps_for_an_unlisted_reason_are_noticed(url, project, monkeypatch):
    """A standby or a prepared transaction holds rows as this one does, but has no process here."""
    monkeypatch.setattr("ds_widget._state.store.postgres_scrubbing._OLDER", "SELECT WHERE %s = ''")
    with psycopg.connect(url) as other:
        other.execute("SELECT txid_current()")
        with pytest.raises(dsw.StoreError, match=UNFINISHED.format("standby")):
            erase(project)
        assert is_stored(url)
    erase(project)
    assert not is_stored(url)


def test_an_erasure_waits_for_a_short_transaction_and_for_a_slow_rewrite(url, project, monkeypatch):
    with psycopg.connect(url) as other, ThreadPoolExecutor() as pool:
        other.execute("LOCK dsw_blobs IN ACCESS SHARE MODE")
        erasing = pool.submit(erase, project)
        until(lambda: sql(url, WAITING))
        other.rollback()
        erasing.result()
    assert not is_stored(url)
    link = project._session.log._link
    monkeypatch.setattr(postgres_link, "ANSWER_SECONDS", 0)
    with link.unhurried():
        assert link.query("SELECT 1 FROM pg_sleep(0.3)") == [(1,)]


def test_a_user_who_does_not_own_the_tables_is_told_to_have_the_owner_finish(
    postgres, url, project
):
    sql(url, "CREATE ROLE eraser LOGIN PASSWORD 'of-a-test'")
    sql(url, "GRANT ALL ON ALL TABLES IN SCHEMA public TO eraser")
    with (
        dsw.Project(url.replace(f"dsw:{postgres.password}", "eraser:of-a-test")) as theirs,
        pytest.raises(dsw.StoreError, match=UNFINISHED.format("owner of the tables")),
    ):
        erase(theirs)
    erase(project)
    assert not is_stored(url)


def test_stop_cancels_the_rewrite_and_says_how_to_finish(url, project):
    def press():
        until(lambda: sql(url, WAITING))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    with psycopg.connect(url) as dump, ThreadPoolExecutor() as pool:
        dump.execute("LOCK dsw_events IN ACCESS SHARE MODE")
        pool.submit(press)
        with pytest.warns(dsw.Notice, match="items again"), pytest.raises(KeyboardInterrupt):
            erase(project)
        assert sql(url, WAITING) == []
    erase(project)
    assert not is_stored(url)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5, 0.7, 0.9])
def test_stop_at_any_moment_leaves_nothing_or_says_so(tmp_path, share, recwarn):
    with dsw.Project(path := tmp_path / "p.db", items=ITEMS, classes=["a", "b"]) as project:
        project.record("card", worker="ann", label="a", note=SECRET * 2000)
        *_, n_calls = interrupted(lambda: project.remove_items(["other"], erase=True), None)
        error, pressed, _ = interrupted(lambda: erase(project), int(share * n_calls))
    assert pressed and error
    assert not is_stored(path) or "items again" in str(recwarn.pop(dsw.Notice).message)


def test_a_file_that_cannot_be_rewritten_says_so_and_a_repeat_finishes(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "WAIT_SECONDS", 0.1)
    with (
        dsw.Project(path := tmp_path / "p.db", items=ITEMS, classes=["a", "b"]) as project,
        closing(sqlite3.connect(path, isolation_level=None)) as other,
    ):
        store = project._session.log
        with monkeypatch.context() as patch:
            scrub = store.scrub
            patch.setattr(store, "scrub", lambda: other.execute("BEGIN IMMEDIATE") and scrub())
            with pytest.raises(dsw.StoreError, match=UNFINISHED.format("is locked")):
                erase(project)
        other.execute("ROLLBACK")
        erase(project)
    assert not is_stored(path)


def test_an_erasure_works_behind_a_pooler(postgres):
    with (
        postgres.pooler("transaction") as url,
        dsw.Project(url, items=ITEMS, classes=["a", "b"]) as project,
    ):
        erase(project)
    assert not is_stored(postgres.url())
