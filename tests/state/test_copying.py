import errno
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._cli.main import main
from ds_widget._state.store import MemoryLog, copy_log, restore_log
from tests.state import processes
from tests.state.helpers import add, items_of, new_project, saved_items


def test_a_copy_has_the_events_and_blobs_but_no_claims(log, location, tmp_path, opened):
    events = add(log, 7, "7", 2**70, "a\0")
    with log.writing():
        log.put_blobs({"a": b"\0\xff", "b": b""})
        log.claim("card", "ann", [7], 60)
    location = location.replace("labels.db", "copy.db")
    copy_log(log, location)
    copy = opened(location, create=False)
    assert list(copy.read(0)) == events
    assert {digest: copy.blob(digest) for digest in copy.digests()} == {"a": b"\0\xff", "b": b""}
    assert copy.claims() == []
    assert {path.suffix for path in tmp_path.iterdir()} <= {".db"}


def test_a_copy_never_overwrites(location, opened):
    existing, other = opened(location), MemoryLog()
    add(existing, "kept")
    add(other, "new", "newer")
    for source in (other, existing):
        with pytest.raises(dsw.StoreError, match="never overwrites"):
            copy_log(source, location)
    assert items_of(existing) == ["kept"]


def test_an_interrupted_copy_leaves_nothing(location, opened, tmp_path):
    class Interrupted(MemoryLog):
        def digests(self):
            raise KeyboardInterrupt

    source = Interrupted()
    add(source, *range(100))
    with pytest.raises(KeyboardInterrupt):
        copy_log(source, location)
    assert not list(tmp_path.iterdir())
    with pytest.raises(dsw.StoreError, match="no project"):
        opened(location, create=False)


def test_a_file_that_appears_during_the_copy_is_kept(tmp_path):
    class Overtaken(MemoryLog):
        def digests(self):
            (tmp_path / "copy.db").write_text("theirs")
            return []

    with pytest.raises(dsw.StoreError, match="never overwrites"):
        copy_log(Overtaken(), tmp_path / "copy.db")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


def test_a_copy_needs_no_hard_links(tmp_path, opened, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    source = MemoryLog()
    add(source, "kept")
    copy_log(source, tmp_path / "copy.db")
    assert items_of(opened(tmp_path / "copy.db")) == ["kept"]


@pytest.mark.parametrize("moment", ["_select", "digests", "blob"])
def test_a_backup_during_a_colleagues_erasure_is_whole(location, tmp_path, monkeypatch, moment):
    with new_project(location) as project, dsw.Project(location) as colleague:
        project.learn_from_content(pd.DataFrame({"length": range(20)}))
        project.record(0, worker="ann", label="a")
        log = project._session.log
        read = getattr(log, moment)

        def erase_first(*arguments):
            monkeypatch.undo()
            colleague.remove_items([3], erase=True)
            return read(*arguments)

        monkeypatch.setattr(log, moment, erase_first)
        project.backup(tmp_path / "copy.db")
        with dsw.Project(tmp_path / "copy.db") as copy:
            assert 3 not in copy.items().index
            pd.testing.assert_frame_equal(copy.events(), project.events())
            pd.testing.assert_frame_equal(copy.consensus(), project.consensus())


def test_a_backup_that_erasures_keep_overtaking_is_absent(tmp_path, monkeypatch):
    with new_project(path := tmp_path / "p.db") as project, dsw.Project(path) as colleague:
        items = iter(range(20))
        monkeypatch.setattr(
            project._session.log,
            "digests",
            lambda: colleague.remove_items([next(items)], erase=True) or [],
        )
        with pytest.raises(dsw.StoreError, match="kept being erased"):
            project.backup(tmp_path / "copy.db")
    assert list(tmp_path.iterdir()) == [path]


@pytest.fixture
def crashed(tmp_path):
    """A project with a second label and a killed writer's journal, and its backup from before."""
    path, backup = tmp_path / "p.db", tmp_path / "friday.db"
    with new_project(path) as project:
        project.record(0, worker="ann", label="a")
        project.backup(backup)
        project.record(2, worker="ann", label="a", note="x" * 20_000)
    assert processes.run(processes.die_in_mid_commit, path) == -signal.SIGXFSZ
    assert (tmp_path / "p.db-journal").exists()
    return path, backup


def test_a_restore_after_a_crash_keeps_both_projects_whole_and_the_permissions(crashed, capsys):
    path, backup = crashed
    path.chmod(0o660)
    assert main(["restore", str(backup), str(path)]) == 0
    [kept] = path.parent.glob("p-replaced-*")
    assert kept.name in capsys.readouterr().err
    assert (saved_items(path), saved_items(kept)) == ([0], [0, 2])
    assert path.stat().st_mode & 0o777 == 0o660
    assert restore_log(kept, path) not in (None, kept)
    assert saved_items(path) == [0, 2]


MISHAPS = {
    "deleted": lambda path, _: path.unlink(),
    "emptied": lambda path, _: path.write_bytes(b""),
    "overwritten": lambda path, _: path.write_bytes(b"no project" * 999),
    "copied over by hand": lambda path, backup: shutil.copy(backup, path),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_leftover_journal_does_not_damage_what_is_restored(crashed, mishap):
    path, backup = crashed
    MISHAPS[mishap](path, backup)
    restore_log(backup, path)
    assert saved_items(path) == [0]


def test_a_restore_changes_nothing_without_a_backup_or_under_a_writer(tmp_path, impatient):
    path, backup = tmp_path / "p.db", tmp_path / "friday.db"
    with new_project(path) as project:
        project.backup(backup)
        project.record(0, worker="ann", label="a")
        with pytest.raises(dsw.StoreError, match="no project"):
            restore_log(tmp_path / "absent.db", path)
        with closing(sqlite3.connect(path, isolation_level=None)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            with pytest.raises(dsw.StoreError, match="is locked"):
                restore_log(backup, path)
        assert (saved_items(path), set(tmp_path.iterdir())) == ([0], {path, backup})
        restore_log(backup, path)
        with pytest.raises(dsw.StoreError, match="open the project again"):
            project.record(1, worker="ann", label="a")
