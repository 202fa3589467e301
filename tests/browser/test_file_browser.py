"""Jupyter's listing of a folder in which a project is being written."""

import sqlite3
from contextlib import closing

import ds_widget as dsw


def test_a_journal_is_not_listed_so_its_removal_cannot_fail_the_listing(server):
    folder = server.root / "listed"
    (folder / "lab-journal").mkdir(parents=True)
    dsw.Project(folder / "p.dsw", items=["a"], classes=["bug", "other"]).close()
    with closing(sqlite3.connect(folder / "p.dsw", isolation_level=None)) as db:
        db.executescript("BEGIN; DROP TABLE events")
        assert (folder / "p.dsw-journal").exists()
        listed = server.api("contents/listed")["content"]
    assert {each["name"] for each in listed} == {"p.dsw", "lab-journal"}
