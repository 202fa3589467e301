"""Many processes at once, and the ways in which they die."""

import signal
from collections import Counter

import pytest

import ds_widget as dsw
from ds_widget._state.store import open_log
from tests.state import processes
from tests.state.helpers import new_project, saved_items, sql
from tests.state.processes import exit_codes, run, started, until

WORKERS = [f"w{n}" for n in range(8)]


def lines(folder, pattern):
    """Return the whole lines of the children's files."""
    return [line for path in folder.glob(pattern) for line in path.read_text().split("\n")[:-1]]


def wait_for_more(folder, workers, n):
    goals = {worker: len(lines(folder, f"{worker}.saved")) + n for worker in workers}
    until(lambda: all(len(lines(folder, f"{w}.saved")) >= goal for w, goal in goals.items()))


def finish(folder, workers):
    (folder / "stop").touch()
    until(lambda: all((folder / f"{worker}.stopped").exists() for worker in workers))
    (folder / "export").touch()


def check_log(location, folder, survivors):
    """Check the log against the acknowledgements; return the notes saved without one."""
    log = open_log(location, create=False)
    labels = [(e.detail["note"], e.seq) for e in log.read(0) if e.event_type == "label"]
    log.close()
    acknowledged = {note: int(id) for note, id in map(str.split, lines(folder, "*.saved"))}
    assert len(dict(labels)) == len(labels)
    assert acknowledged.items() <= dict(labels).items()
    with dsw.Project(location) as project:
        expected = project.consensus().to_csv()
    assert [(folder / f"{w}.csv").read_text() for w in survivors] == [expected] * len(survivors)
    return dict(labels).keys() - acknowledged.keys()


def test_eight_writers_lose_nothing_while_some_are_killed(location, tmp_path):
    with started(processes.label, [(location, tmp_path, w) for w in WORKERS]) as children:
        for victim in range(4):
            wait_for_more(tmp_path, WORKERS[victim:], 5)
            children[victim].kill()
        wait_for_more(tmp_path, WORKERS[4:], 5)
        finish(tmp_path, WORKERS[4:])
        assert exit_codes(children) == [-signal.SIGKILL] * 4 + [0] * 4
    unacknowledged = check_log(location, tmp_path, WORKERS[4:])
    # Only a victim's very last label can be saved without its acknowledgement.
    assert Counter(note.split("-")[0] for note in unacknowledged) <= Counter(WORKERS[:4])
    assert not lines(tmp_path, "*.failed")
    if location.endswith(".db"):
        assert sql(location, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_writers_carry_on_after_postgres_restarts(postgres, tmp_path, mode):
    location, workers = postgres.new_project(), WORKERS[:4]
    with started(processes.label, [(location, tmp_path, w) for w in workers]) as children:
        wait_for_more(tmp_path, workers, 5)
        postgres.stop(mode)
        try:
            until(lambda: lines(tmp_path, "*.failed"))
        finally:
            postgres.start()
        wait_for_more(tmp_path, workers, 5)
        finish(tmp_path, workers)
        assert exit_codes(children) == [0] * 4
    failures = lines(tmp_path, "*.failed")
    in_doubt = {line.split()[0] for line in failures if "may or may not" in line}
    assert check_log(location, tmp_path, workers) <= in_doubt
    assert all("cannot be reached" in line for line in failures)
    assert not any(postgres.password in line for line in failures)


@pytest.mark.parametrize("back_end", ["file", "postgres"])
def test_eight_processes_create_one_project_at_once(back_end, request, tmp_path):
    if back_end == "file":
        locations = [str(tmp_path / f"{n}.db") for n in range(10)]
    else:
        locations = [request.getfixturevalue("postgres").new_database() for _ in range(2)]
    barrier = processes.CONTEXT.Barrier(8)
    with started(processes.create, [(locations, barrier, w) for w in WORKERS]) as children:
        assert exit_codes(children) == [0] * 8
    for location in locations:
        kinds = Counter(kind for (kind,) in sql(location, "SELECT kind FROM {t}events"))
        assert kinds == {"create": 1, "item": 20, "label": 8}


def test_a_writer_killed_in_mid_transaction_leaves_no_trace_and_no_lock(location):
    with new_project(location) as project:
        assert run(processes.die_in_mid_transaction, location) == -signal.SIGKILL
        project.record(0, worker="ann", label="a")
    assert saved_items(location) == [0]


def test_a_half_written_file_is_rolled_back(tmp_path):
    path = tmp_path / "labels.db"
    with new_project(path) as project:
        whole = path.read_bytes()
        assert run(processes.die_in_mid_commit, path) == -signal.SIGXFSZ
        assert path.read_bytes() != whole
        assert project.annotations().empty
        assert path.read_bytes() == whole
        project.record(0, worker="ann", label="a")
    assert saved_items(path) == [0]


def test_a_backup_during_labelling_is_a_whole_prefix(location, tmp_path, opened):
    workers = WORKERS[:3]
    with (
        new_project(location) as project,
        started(processes.label, [(location, tmp_path, w) for w in workers]) as children,
    ):
        backups = {}
        for n in range(3):
            wait_for_more(tmp_path, workers, 3)
            newest = max(int(line.split()[1]) for line in lines(tmp_path, "*.saved"))
            project.backup(tmp_path / f"backup{n}.db")
            backups[tmp_path / f"backup{n}.db"] = newest
        finish(tmp_path, workers)
        assert exit_codes(children) == [0] * 3
    events = list(opened(location).read(0))
    for path, newest in backups.items():
        copied = list(opened(path).read(0))
        assert len(copied) >= newest
        assert copied == events[: len(copied)]
    assert not lines(tmp_path, "*.failed")
