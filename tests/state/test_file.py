"""What can go wrong with a project's file."""

import errno
import fcntl
import os
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import ds_widget as dsw
from ds_widget._state.store import Entry
from ds_widget._state.store.log import CHUNK, columns_of
from ds_widget._state.store.sqlite_file import sqlite_uri, transaction
from tests.state import processes
from tests.state.helpers import add, items_of, new_project, saved_items, sql


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.db"


@pytest.fixture
def project(path):
    with new_project(path) as project:
        project.record(0, worker="ann", label="a")
        yield project


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def other_database(path, *statements):
    for statement in (*statements, "CREATE TABLE events (what)"):
        sql(path, statement)


def cut(path, n_bytes):
    new_project(path).close()
    os.truncate(path, path.stat().st_size - n_bytes)


def newer(path):
    new_project(path).close()
    sql(path, "PRAGMA user_version = 99")


NO_PROJECT = {
    "csv": (lambda path: path.write_text("item,worker,label\n" * 99), "not a ds_widget project"),
    "one byte": (lambda path: path.write_text("\n"), "not a ds_widget project"),
    "pipe": (os.mkfifo, "not a ds_widget project"),
    "folder": (Path.mkdir, "is a folder"),
    "database": (other_database, "another application"),
    "wal": (lambda path: other_database(path, "PRAGMA journal_mode = WAL"), "another application"),
    "marked": (lambda path: sql(path, "PRAGMA application_id = 7"), "another application"),
    "pages cut": (lambda path: cut(path, 8192), "truncated"),
    "byte cut": (lambda path: cut(path, 1), "truncated"),
    "newer": (newer, r"format 99.*Upgrade"),
}


@pytest.mark.parametrize("case", NO_PROJECT)
@pytest.mark.parametrize("opening", [dsw.Project, new_project])
def test_what_is_no_project_is_refused_and_left_unchanged(path, case, opening):
    make, message = NO_PROJECT[case]
    make(path)
    before = contents(path.parent)
    with pytest.raises(dsw.StoreError, match=message):
        opening(path)
    assert contents(path.parent) == before


def test_a_missing_file_or_folder_is_not_made_by_mistake(path):
    with pytest.raises(dsw.Error, match="no project"):
        dsw.Project(path)
    with pytest.raises(dsw.StoreError, match=r"folder .* does not exist"):
        new_project(path / "deeper.db")
    assert not contents(path.parent)


def test_an_empty_file_can_become_a_project(path):
    path.touch()
    with pytest.raises(dsw.StoreError, match="is empty"):
        dsw.Project(path)
    new_project(path).close()
    assert saved_items(path) == []


@pytest.mark.parametrize("name", ["a b?mode=ro#c%41.db", "日本.db", "file:x", "postgres.db"])
def test_the_file_has_the_name_given_and_outlives_a_change_of_folder(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with new_project(name) as project:
        monkeypatch.chdir("/")
        project.record(0, worker="ann", label="a")
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert saved_items(tmp_path / name) == [0]


def test_a_plain_copy_of_an_open_project_is_whole(project, path):
    assert saved_items(shutil.copy(path, path.with_name("copy.db"))) == [0]


def other_project(path):
    with new_project(path.with_name("other.db"), n_items=50):
        return path.with_name("other.db")


MISHAPS = {
    "deleted": (Path.unlink, "deleted, moved or replaced"),
    "emptied": (lambda path: os.truncate(path, 0), "emptied"),
    "truncated": (lambda path: os.truncate(path, 5000), "truncated"),
    "moved over": (lambda path: other_project(path).replace(path), "another project"),
    "copied over": (lambda path: shutil.copy(other_project(path), path), "another project"),
    "upgraded": (lambda path: sql(path, "PRAGMA user_version = 99"), "newer"),
}


@pytest.mark.parametrize("case", MISHAPS)
def test_a_mishap_under_an_open_project_is_reported_and_work_resumes(project, path, case):
    mishap, message = MISHAPS[case]
    whole = path.read_bytes()
    mishap(path)
    before = contents(path.parent)
    with pytest.raises(dsw.StoreError, match=message):
        project.record(1, worker="ann", label="a")
    assert contents(path.parent) == before
    path.write_bytes(whole)
    project.record(2, worker="ann", label="a")
    assert saved_items(path) == [0, 2]


def test_an_older_copy_put_in_its_place_is_noticed(project, path):
    older = path.read_bytes()
    project.record(1, worker="ann", label="a")
    path.write_bytes(older)
    with pytest.raises(dsw.StoreError, match="older copy"):
        project.record(2, worker="ann", label="a")


def test_a_file_deleted_in_mid_transaction_is_not_reported_as_saved(path, opened):
    log = opened(path)
    with pytest.raises(dsw.StoreError, match="deleted"), log.writing():
        log.append(columns_of([Entry(1, 0.0, "item")]))
        path.unlink()


@pytest.mark.parametrize("room", ["none", "for the journal"])
def test_a_full_disk_is_reported_and_work_resumes(path, room):
    assert processes.run(processes.fill_the_disk, path, room) == 0
    assert saved_items(path) == [0, 2]
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("what", ["file", "folder"])
def test_a_read_only_project_can_be_read_and_work_resumes(what):
    with tempfile.TemporaryDirectory() as folder:  # tmp_path is closed to other users
        assert processes.run(processes.protect_and_release, Path(folder), what) == 0


@pytest.mark.parametrize("lock", ["BEGIN", "BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"])
def test_another_programs_lock_is_reported_and_work_resumes(project, path, impatient, lock):
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute(lock)
        other.execute("SELECT * FROM events").fetchall()
        with pytest.raises(dsw.StoreError, match="is locked"):
            project.record(1, worker="ann", label="a")
    project.record(2, worker="ann", label="a")
    assert project.annotations()["item_id"].tolist() == saved_items(path) == [0, 2]


@pytest.mark.parametrize(
    "edit", ["DELETE FROM events WHERE seq = 2", "UPDATE events SET detail = 'x' WHERE seq = 2"]
)
def test_a_log_edited_by_hand_is_called_damaged(project, path, edit):
    for statement in ("DROP TRIGGER no_delete", "DROP TRIGGER only_erasure", edit):
        sql(path, statement)
    with pytest.raises(dsw.StoreError, match="is damaged"):
        dsw.Project(path)


def test_plain_sql_reads_the_log_but_cannot_replace_a_row(project, path):
    labels = sql(path, "SELECT item, worker, label FROM events WHERE kind = 'label'")
    assert labels == [(0, "ann", "a")]
    with pytest.raises(sqlite3.Error, match="append-only"):
        sql(path, "REPLACE INTO events (seq, time, kind) VALUES (1, 0, 'x')")


def test_no_row_can_be_replaced_after_a_long_write_either(project, path):
    project.add_items({f"new {n}": "text" for n in range(CHUNK + 1)})
    with pytest.raises(sqlite3.Error, match="append-only"):
        sql(path, "REPLACE INTO events (seq, time, kind) VALUES (1, 0, 'x')")


def test_a_chunk_longer_than_sqlites_longest_string_is_read_in_parts(path, opened, monkeypatch):
    connect = sqlite3.connect

    def with_short_strings(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2000)
        return db

    log, items = opened(path), [f"{n:900}" for n in range(11)]
    add(log, *items)
    monkeypatch.setattr(sqlite3, "connect", with_short_strings)
    assert items_of(log) == items


@pytest.mark.filterwarnings("ignore:.*PurePath.as_uri")  # here it stands in for a WindowsPath
def test_a_windows_share_has_a_uri_that_sqlite_takes(tmp_path):
    share = sqlite_uri(PureWindowsPath(r"\\server\share\my labels.db"))
    assert share == "file:////server/share/my%20labels.db"
    assert sqlite_uri(PureWindowsPath(r"C:\labels.db")) == "file:///C:/labels.db"
    # The same form, with this folder's first part in place of the server.
    sqlite3.connect(sqlite_uri(PureWindowsPath(f"/{tmp_path}/p.db")), uri=True).close()
    assert (tmp_path / "p.db").exists()


def test_a_large_write_keeps_no_more_than_256_mb_in_memory(tmp_path):
    new_project(tmp_path / "p.db").close()
    with transaction(tmp_path / "p.db", write=True) as db:
        [(pages,)], [(size,)] = db.execute("PRAGMA cache_spill"), db.execute("PRAGMA page_size")
    assert 200 * 2**20 < pages * size <= 256 * 2**20


def test_a_commit_asks_macos_to_empty_the_drives_cache(project, path):
    with transaction(path, write=True) as db:
        assert db.execute("PRAGMA fullfsync").fetchall() == [(1,)]


def test_a_file_system_without_locks_is_named_as_the_cause(project, path, impatient, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "lockf", refuse)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")  # SQLite reports ENOLCK as it does this
        with pytest.raises(dsw.StoreError, match=r"without locks.*PostgreSQL"):
            dsw.Project(path)


def test_no_statement_has_the_numbered_placeholders_of_which_python_3_12_3_warns(path, monkeypatch):
    statements = []

    class Watched(sqlite3.Connection):
        def executemany(self, statement, rows):
            statements.append(statement)
            return super().executemany(statement, rows)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Watched))
    new_project(path).close()
    assert statements and not re.search(r"\?\d", " ".join(statements))
