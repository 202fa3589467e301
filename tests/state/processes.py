"""What the tests' child processes do. It is a module of its own so that they can import it."""

import multiprocessing
import os
import pwd
import random
import resource
import signal
import time
from contextlib import contextmanager
from itertools import count

import pytest

import ds_widget as dsw
from ds_widget._state.store import Entry, open_log
from ds_widget._state.store.log import columns_of
from tests.state.helpers import new_project, saved_items

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["ds_widget._project", "psycopg", "pytest"])


@contextmanager
def started(target, arguments):
    """Start a process for each tuple of arguments, and leave none behind."""
    children = [CONTEXT.Process(target=target, args=each) for each in arguments]
    try:
        for child in children:
            child.start()
        yield children
    finally:
        for child in children:
            if child.pid is not None:
                child.kill()
                child.join()


def exit_codes(children):
    for child in children:
        child.join(120)
    return [child.exitcode for child in children]


def run(target, *arguments):
    with started(target, [arguments]) as children:
        return exit_codes(children)[0]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "the other processes made no progress"
        time.sleep(0.01)


def label(location, folder, worker):
    """Label until told to stop, noting each acknowledgement; then export, when told to."""
    rng = random.Random(worker)
    with new_project(location) as project, (folder / f"{worker}.saved").open("w", 1) as saved:
        for attempt in count():
            if (folder / "stop").exists():
                break
            note = f"{worker}-{attempt}"
            try:
                answer = project.record(
                    rng.randrange(20), worker=worker, label=rng.choice("ab"), note=note
                )
            except dsw.StoreError as error:
                with (folder / f"{worker}.failed").open("a") as failed:
                    print(note, error, file=failed)
                time.sleep(0.05)
            else:
                print(note, answer.id, file=saved)
        (folder / f"{worker}.stopped").touch()
        until((folder / "export").exists)
        project.consensus().to_csv(folder / f"{worker}.csv")


def create(locations, barrier, worker):
    for location in locations:
        barrier.wait(60)
        with new_project(location) as project:
            project.record(0, worker=worker, label="a")


def die_in_mid_transaction(location):
    log = open_log(location, create=False)
    with log.writing():
        last = list(log.read(0))[-1].seq
        log.append(
            columns_of([Entry(last + n, 0.0, "label", 1, "ghost", "a") for n in range(1, 5000)])
        )
        os.kill(os.getpid(), signal.SIGKILL)


def die_in_mid_commit(path):
    """The kernel kills a process that outgrows its limit: here, with the file half written."""
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with dsw.Project(path) as project, full_disk(path.stat().st_size + 8192):
        project.record(1, worker="ghost", label="a", note="x" * 100_000)


@contextmanager
def full_disk(size):
    """Let no file grow past `size` bytes. Unlike a permission, this binds root too."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def fill_the_disk(path, room):
    with new_project(path) as project:
        project.record(0, worker="ann", label="a")
        size = 0 if room == "none" else path.stat().st_size
        with full_disk(size), pytest.raises(dsw.StoreError, match=r"full.*try again"):
            project.record(1, worker="ann", label="a", note="x" * 100_000)
        with full_disk(size // 2), pytest.raises(dsw.StoreError, match="full"):
            project.backup(path.with_name("backup.db"))
        assert list(path.parent.iterdir()) == [path]
        assert len(project.annotations()) == 1
        project.record(2, worker="ann", label="a")


def protect_and_release(folder, what):
    _give_up_root(folder)
    path = folder / "labels.db"
    protected = path if what == "file" else folder
    with new_project(path) as earlier:
        earlier.record(0, worker="ann", label="a")
        protected.chmod(0o555)
        with new_project(path) as later:
            for project in (earlier, later):
                with pytest.raises(dsw.StoreError, match=r"read-only.*try again"):
                    project.record(1, worker="ann", label="a")
                assert project.consensus()["n_annotations"].sum() == 1
            protected.chmod(0o755)
            earlier.record(2, worker="ann", label="a")
            later.record(3, worker="ann", label="a")
    assert saved_items(path) == [0, 2, 3]

    folder.chmod(0o555)
    with pytest.raises(dsw.StoreError, match="read-only"):
        new_project(folder / "new.db")
    folder.chmod(0o755)


def open_a_protected_copy(folder, old):
    path, data = folder / "old.db", old.read_bytes()
    _give_up_root(folder)
    path.write_bytes(data)
    path.chmod(0o444)
    with dsw.Project(path) as project:
        assert len(project.annotations()) == 5 and path.read_bytes() == data
        with pytest.raises(dsw.StoreError, match="read-only"):
            project.record(7, worker="cy", label="bug")
        path.chmod(0o644)
        project.remove_items(7, erase=True)
    assert b"On start-up" in data and b"On start-up" not in path.read_bytes()


def _give_up_root(folder):
    """Root may write to anything, so it becomes a user whom permissions bind."""
    with new_project(folder / "warm.db") as project:  # imports, while the code is still readable
        project.record(0, worker="ann", label="a")
        project.consensus()
        project.annotations()
    if os.geteuid() == 0:
        user = pwd.getpwnam("nobody")
        os.chown(folder, user.pw_uid, user.pw_gid)
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)
