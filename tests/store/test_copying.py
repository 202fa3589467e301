import errno
from pathlib import Path

import pytest

import ds_widget as dsw
from ds_widget._store import MemoryLog, copy_log
from tests.store.helpers import add, items_of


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
