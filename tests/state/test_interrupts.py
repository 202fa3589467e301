"""The stop button and a fork, at any moment of any call that writes."""

import itertools
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._state.store import open_log
from tests.state.helpers import interrupted, new_project


def rows(n):
    return pd.DataFrame({"item_id": [0, 1, 2], "worker": f"w{n}", "label": "a"})


# A call with a number that makes it new each time, and the events that it saves.
WRITES = {
    "record": (lambda project, n: project.record(0, worker="ann", label="ab"[n % 2]), 1),
    "record_many": (lambda project, n: project.record_many(rows(n)), 3),
    "import": (lambda project, n: project.import_annotations(rows(n)), 3),
    "add_items": (lambda project, n: project.add_items({f"x{n}": "x", f"y{n}": "y"}), 2),
    "add_class": (lambda project, n: project.add_class(f"c{n}", "New"), 2),
    "open": (lambda project, n: dsw.Project(project.path, items={0: "text 0", -n - 1: ""}), 1),
}


@pytest.mark.parametrize("name", WRITES)
def test_an_interrupt_leaves_no_lock_and_all_of_a_change_or_none(location, name, impatient):
    write, size = WRITES[name]
    tracebacks = []  # kept, as a notebook keeps them
    with (
        new_project(location) as project,
        closing(open_log(location, create=False)) as colleague,
        ThreadPoolExecutor(1) as card,
    ):
        project.path, numbers = location, itertools.count()
        write(project, next(numbers))
        *_, n_calls = interrupted(lambda: write(project, next(numbers)), None)
        for moment in range(0, n_calls, 1 + n_calls // (150 if name == "record" else 25)):
            before = colleague.end()
            error, sent, _ = interrupted(lambda: write(project, next(numbers)), moment)
            tracebacks.append(error)
            with colleague.writing():
                assert colleague.end() - before in ((0, size) if sent else (size,))
            assert card.submit(project._session.version).result(timeout=20) == colleague.end()
            assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        assert sum(error is not None for error in tracebacks) > len(tracebacks) / 2
        with dsw.Project(location) as fresh:
            pd.testing.assert_frame_equal(project.annotations(), fresh.annotations())


@pytest.mark.parametrize("call", ["backup", "export"])
def test_an_interrupted_copy_leaves_a_whole_file_or_none(tmp_path, call):
    tracebacks, folder = [], tmp_path / "out"
    folder.mkdir()
    with new_project(tmp_path / "p.db") as project:

        def copy():
            getattr(project, call)(folder / "copy.csv")

        copy()
        size = (folder / "copy.csv").stat().st_size
        (folder / "copy.csv").unlink()
        *_, n_calls = interrupted(copy, None)
        for moment in range(n_calls, 0, -1 - n_calls // 150):
            (folder / "copy.csv").unlink(missing_ok=True)
            tracebacks.append(interrupted(copy, moment))
            left = [(file.name, file.stat().st_size) for file in folder.iterdir()]
            assert left in ([], [("copy.csv", size)])


def test_a_wait_for_another_writer_can_be_interrupted(location, opened):
    with new_project(location) as project, ThreadPoolExecutor(1) as pool:
        holding, done = threading.Event(), threading.Event()

        def hold():
            with opened(location).writing():
                holding.set()
                time.sleep(0.3)
                os.kill(os.getpid(), signal.SIGINT)
                done.wait(60)

        pool.submit(hold)
        holding.wait(60)
        with pytest.raises(KeyboardInterrupt) as caught:
            project.record(0, worker="ann", label="a")
        done.set()
        assert caught.value.__context__ is None or "locked" in str(caught.value.__context__)
        assert project.annotations().empty


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_can_use_a_project_that_another_thread_was_using(location):
    with new_project(location) as project, ThreadPoolExecutor(1) as card:
        stop = threading.Event()

        def label():
            while not stop.wait(0.001):
                project.record(0, worker="ann", label="a")

        busy = card.submit(label)
        try:
            for child in range(8):
                if not (pid := os.fork()):
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    signal.alarm(30)
                    try:
                        project.record(1, worker=f"child {child}", label="b")
                        project.consensus()
                    finally:
                        os._exit(sys.exc_info()[0] is not None)
                assert os.waitpid(pid, 0)[1] == 0
        finally:
            stop.set()
        busy.result()
        assert project.annotations()["worker"].nunique() == 9
