"""A project that format 1 wrote stays whole, on every back end."""

import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._state.events import KINDS
from tests.fixtures import make_format_1
from tests.store.helpers import sql

KEPT = Path(make_format_1.__file__).with_name("format_1.db")


@pytest.fixture
def kept(tmp_path):
    """A copy, since opening may migrate it."""
    return shutil.copy(KEPT, tmp_path / "kept.db")


def check_whole(project):
    assert project.classes == ["bug", "billing", "other"]
    assert project.descriptions == {"bug": "Something is broken"}
    assert project.policy == dsw.Policy(min_labels=3, max_labels=5, target=0.8)
    assert project.guidelines == "# Guidelines\n\nWhen in doubt, choose *other*."
    assert repr(project.items().index.tolist()) == repr(list(make_format_1.ITEMS))
    assert list(map(project._session.plain_content, range(5))) == list(make_format_1.ITEMS.values())

    answers = project.annotations(include_excluded=True)
    assert answers[["item_id", "worker", "label"]].values.tolist() == [
        [7, "ann", "bug"],
        ["7", "ann", "billing"],
        [2**70, "bob", "other"],
        ["007", 41, "billing"],
        ["007", "bob", "billing"],
        [7, "rule", "bug"],
    ]
    assert answers.loc[0, ["note", "seconds"]].tolist() == ["On start-up", 2.5]
    assert answers.loc[3, "time"] == datetime(2020, 1, 2, tzinfo=UTC)
    assert set(project.annotations()["worker"]) == {"ann", "bob", "rule"}
    assert project.gold().index.tolist() == ["7"]
    assert project.consensus()["label"].tolist()[:4] == ["bug", "billing", "billing", "other"]
    assert 0.5 not in project.suggest(worker="bob", include_done=True)["item_id"].tolist()
    with project._session.reading() as state:
        assert (set(state.questions[0].reviewed), len(state.skips)) == ({1}, 1)
        names = state.workers.ids
        assert {names[code] for code in state.models} == {"rule"}
        assert {names[code] for code in state.groups} == {"ann", "rule"}


def test_the_kept_project_opens_whole_and_takes_more_labels(kept):
    assert sql(kept, "PRAGMA user_version") == [(1,)]
    with dsw.Project(kept) as project:
        check_whole(project)
        assert project.record(0.5, worker="cy", label="bug").id == len(project.events())


def test_the_kept_project_holds_every_kind_of_event(kept):
    assert {kind for (kind,) in sql(kept, "SELECT kind FROM events")} == set(KINDS)


def test_the_script_still_makes_that_project(location):
    make_format_1.make(location)
    with dsw.Project(location) as project:
        check_whole(project)


def test_a_released_step_has_not_changed(kept, tmp_path, opened):
    def tables(path):
        opened(path)
        return sql(path, "SELECT sql FROM sqlite_master ORDER BY name")

    assert tables(kept) == tables(tmp_path / "new.db")


def test_a_project_copies_to_postgres_and_back_whole(kept, postgres, tmp_path):
    url, back = postgres.new_project(), tmp_path / "back.db"
    for source, target in ((kept, url), (url, back)):
        with dsw.Project(source) as original:
            original.backup(target)
            with dsw.Project(target) as copy:
                check_whole(copy)
                pd.testing.assert_frame_equal(copy.events(), original.events())
                pd.testing.assert_frame_equal(copy.consensus(), original.consensus())
    assert sql(back, "SELECT * FROM events") == sql(kept, "SELECT * FROM events")


def test_the_manual_describes_every_kind_of_event():
    manual = (Path(__file__).parents[2] / "docs" / "format.md").read_text()
    assert set(KINDS) <= set(re.findall(r"`(\w+)`", manual))
