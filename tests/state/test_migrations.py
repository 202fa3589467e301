"""The mechanism, tried with made-up next formats."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import ds_widget as dsw
from ds_widget._state.store import open_log
from ds_widget._state.store.formats import MIGRATIONS, Migration
from tests.state.helpers import add, items_of, sql

CURRENT = len(MIGRATIONS)


def step(*statements):
    return Migration(*(tuple(s.format(t=t) for s in statements) for t in ("", "dsw_")))


ADD_TABLE = step("CREATE TABLE {t}tags (tag text)", "INSERT INTO {t}tags VALUES ('once')")
ADD_ROW = step("INSERT INTO {t}tags VALUES ('later')")
BROKEN = step("INSERT INTO {t}tags VALUES ('half')", "INSERT INTO absent VALUES (1)")


@contextmanager
def release_with(*steps):
    MIGRATIONS.extend(steps)
    try:
        yield
    finally:
        del MIGRATIONS[CURRENT:]


@pytest.fixture
def old(location, request, opened):
    """A project in today's format, in a database of its own."""
    if location.startswith("postgresql://"):
        location = request.getfixturevalue("postgres").new_database()
    add(opened(location), "kept")
    return location


def later_formats(location):
    rows = sql(location, "SELECT format FROM {t}migrations ORDER BY format")
    return [found - CURRENT for (found,) in rows[CURRENT:]]


def test_each_step_runs_once_however_many_open_the_project(old, opened):
    with release_with(ADD_TABLE, ADD_ROW), ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: open_log(old, create=False).close(), range(6)))
        assert items_of(opened(old)) == ["kept"]
    assert sql(old, "SELECT tag FROM {t}tags") == [("once",), ("later",)]
    assert later_formats(old) == [1, 2]


def test_a_failed_step_leaves_the_format_before_it_and_can_be_resumed(old, opened):
    with release_with(ADD_TABLE, BROKEN), pytest.raises(dsw.StoreError, match="absent"):
        opened(old)
    assert sql(old, "SELECT tag FROM {t}tags") == [("once",)]
    assert later_formats(old) == [1]
    with release_with(ADD_TABLE, ADD_ROW):
        assert items_of(opened(old)) == ["kept"]
    assert later_formats(old) == [1, 2]


def test_an_older_release_refuses_the_newer_format_even_if_already_open(old, opened):
    early = opened(old)
    with release_with(ADD_TABLE):
        opened(old)
    for use in (lambda: opened(old), lambda: add(early, "lost"), lambda: items_of(early)):
        with pytest.raises(dsw.StoreError, match=rf"format {CURRENT + 1}.*Upgrade"):
            use()
    with release_with(ADD_TABLE):
        assert items_of(opened(old)) == ["kept"]
