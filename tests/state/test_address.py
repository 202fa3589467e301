"""Locations are only parsed here: nothing connects."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._state.store.address import locate
from tests.state.helpers import everything_said

SECRET = "hunter2"


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("postgres://ann:pw@db:5432/labels", "postgresql://ann@db:5432/labels"),
        ("postgresql://", "postgresql://"),
        ("postgresql:///labels?host=/run/pg&password=pw", "postgresql:///labels?host=/run/pg"),
        ("postgresql://a%40b:p%2Fw@[::1]:1,db-2:2/x", "postgresql://a%40b@[::1]:1,db-2:2/x"),
        (" postgresql://db/x?project=a%20b&sslmode=require\n", "postgresql://db/x?project=a%20b"),
        ("postgresql://db/x?password=p@w", "postgresql://db/x"),
    ],
)
def test_a_url_is_shown_without_its_secrets(given, shown):
    assert locate(given).location == shown


def test_libpq_gets_every_option_but_the_project():
    server = locate("postgresql+psycopg://ann:pw@db/x?project=p&sslmode=require")
    assert server.name == "p"
    given = {"user": "ann", "password": "pw", "host": "db", "dbname": "x", "sslmode": "require"}
    assert server.options == given


@pytest.mark.parametrize(
    "location",
    [
        f"postgresql://ann:a@{SECRET}@db/x",
        f"postgresql://ann:a/{SECRET}@db/x",
        f"postgresql://ann:12/{SECRET}@db/x",
        f"postgresql://ann:{SECRET}",
        f"postgresql://ann:{SECRET}@[::1/x",
        f"postgresql://db:5432?password=a@{SECRET}",
        f"postgresql://db?password=a@{SECRET}",
        f"postgresql://{'a,' * 200}:{SECRET}",
        f"postgresql:/ann:{SECRET}@db/x",
        f"postgresql//ann:{SECRET}@db/x",
        f"postgress://ann:{SECRET}@db/x",
        f"mysql://ann:{SECRET}@db/x",
        f"host=db password={SECRET}",
        Path(f"postgresql://ann:{SECRET}@db/x"),
        f"postgresql://ann:{SECRET}@db/x".encode(),
    ],
)
def test_a_malformed_url_is_refused_without_being_repeated(location):
    with pytest.raises(dsw.InputError) as caught:
        locate(location)
    assert SECRET not in everything_said(caught.value)


@settings(max_examples=300)
@given(st.text(":/@?&=%#[], 1a", max_size=4), st.text(":/@?&=%#[], 1a", max_size=4), st.booleans())
def test_no_unescaped_character_moves_a_password_into_view(before, after, in_query):
    password = before + SECRET + after
    url = f"ann@db/x?password={password}" if in_query else f"ann:{password}@db/x"
    try:
        shown = repr(locate(f"postgresql://{url}"))
    except dsw.InputError as error:
        shown = everything_said(error)
    assert SECRET not in shown


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("a\0b", "names no file"),
        ("", "names no file"),
        (":memory:", "in_memory"),
        (7, "type int"),
        ("postgresql://db/x?project=a&project=b", "more than one name"),
        ("postgresql://db/x?project=", "cannot name"),
        ("postgresql://db/x?project=a%00", "cannot name"),
    ],
)
def test_a_wrong_location_is_explained(location, message):
    with pytest.raises(dsw.InputError, match=message):
        locate(location)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert locate("~/labels.db") == tmp_path / "labels.db"
