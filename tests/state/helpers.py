"""Small steps that the store's tests share."""

import signal
import sqlite3
import sys
import time
import traceback
from contextlib import closing, contextmanager

import ds_widget as dsw
from ds_widget._state.store import Entry, copy_log, open_log
from ds_widget._state.store.formats import MIGRATIONS
from ds_widget._state.store.log import columns_of
from tests import postgres


def add(log, *items):
    """Save an event for each item in one transaction, and return the events."""
    with log.writing():
        first = 1 + sum(1 for _ in log.read(0))
        events = [Entry(seq, time.time(), "item", item) for seq, item in enumerate(items, first)]
        log.append(columns_of(events))
    return events


def items_of(log):
    return [event.item for event in log.read(0)]


def new_project(location, n_items=20):
    return dsw.Project(location, items=[f"text {i}" for i in range(n_items)], classes=["a", "b"])


def saved_items(location):
    """Return the labelled items, as a newcomer to the project finds them."""
    with dsw.Project(location) as project:
        return project.annotations()["item_id"].tolist()


def sql(location, statement):
    """Run a statement as another program would. `{t}` is the prefix of the tables' names."""
    if str(location).startswith("postgresql://"):
        return postgres.sql(location, statement.format(t="dsw_"))
    with closing(sqlite3.connect(location, isolation_level=None)) as db:
        return db.execute(statement.format(t="")).fetchall()


@contextmanager
def release_of(format):
    """Let the store know only the formats up to this one."""
    later = MIGRATIONS[format:]
    del MIGRATIONS[format:]
    try:
        yield
    finally:
        MIGRATIONS.extend(later)


def copy_as_released(path, url, format):
    """Copy a kept project to an empty database, as the release of its format would have."""
    with release_of(format), closing(open_log(path, create=False)) as log:
        copy_log(log, url)
    assert sql(url, "SELECT max(format) FROM dsw_migrations") == [(format,)]
    return url


def everything_said(error):
    """Return the messages of an exception and of all that hang from it, hidden ones too."""
    said = []
    while error is not None:
        said += [repr(error), *traceback.format_exception(error)]
        error = error.__cause__ or error.__context__
    return "\n".join(said)


def interrupted(call, moment):
    """Press the stop button as `call` makes its function call number `moment`.

    Returns the interrupt, whether the press came at all, and the function calls that were made.
    """
    n_calls, error = 0, None

    def count(frame, event, arg):
        nonlocal n_calls
        # From Python 3.14 this module has a lock, which an interrupt can leave taken for good.
        if event == "call" and "warnings" not in frame.f_code.co_filename:
            n_calls += 1
            if n_calls - 1 == moment:
                sys.setprofile(None)
                signal.raise_signal(signal.SIGINT)

    try:
        sys.setprofile(count)
        call()
    except KeyboardInterrupt as caught:
        error = caught
    finally:
        sys.setprofile(None)
    return error, moment is not None and n_calls > moment, n_calls
