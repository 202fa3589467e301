"""A project that format 1 wrote stays whole, on every back end."""

import re
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._state.events import EVENT_TYPES
from ds_widget._state.store.formats import MIGRATIONS
from tests.fixtures import make_format_1
from tests.state import processes
from tests.state.helpers import copy_as_released, sql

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


@pytest.fixture
def kept_in_postgres(kept, postgres):
    return copy_as_released(kept, postgres.new_database(), 1)


@pytest.mark.parametrize("where", ["kept", "kept_in_postgres"])
def test_a_migrated_project_is_whole_and_can_be_erased_from(where, request):
    location = request.getfixturevalue(where)
    events = sql(location, "SELECT * FROM {t}events ORDER BY seq")
    with dsw.Project(location) as project:
        check_whole(project)
        assert sql(location, "SELECT * FROM {t}events ORDER BY seq") == events
        project.remove_items(7, erase=True)
        assert "On start-up" not in project.events().to_csv()
    assert sql(location, "SELECT max(format) FROM {t}migrations") == [(len(MIGRATIONS),)]


def test_a_read_only_file_opens_whole_and_is_migrated_once_it_may_be():
    with tempfile.TemporaryDirectory() as folder:  # tmp_path is closed to other users
        assert processes.run(processes.open_a_protected_copy, Path(folder), KEPT) == 0


def test_a_database_that_the_user_may_not_migrate_opens_whole(kept_in_postgres, postgres):
    url = kept_in_postgres
    setting = f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only"
    sql(postgres.url(), f"{setting} = on")
    with dsw.Project(url) as project:
        check_whole(project)
        sql(postgres.url(), f"{setting} = off")
        project._session.log._link.drop()
        with pytest.raises(dsw.StoreError, match=r"format 1.*open it once"):
            project.record(7, worker="cy", label="bug")
        dsw.Project(url).close()
        assert project.record(7, worker="cy", label="bug").id == len(project.events())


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
    assert set(EVENT_TYPES) <= set(re.findall(r"`(\w+)`", manual))
