"""A project that format 2 wrote stays whole, on every back end."""

import shutil
from pathlib import Path

import pytest

import ds_widget as dsw
from ds_widget._state.events import EVENT_TYPES
from ds_widget._state.store.formats import MIGRATIONS
from ds_widget._views.card.options import read_options
from tests.fixtures import make_format_2
from tests.state.helpers import copy_as_released, release_of, sql

FIXTURES = Path(make_format_2.__file__).parent


def check_whole(project):
    assert repr(project.questions) == repr(
        {
            "topic": ["food", "service"],
            "stars": dsw.Scale({1: "Awful", 2: "", 3: "", 5: "Superb"}),
            "mentions": dsw.Tags(["price", "noise", "wait"]),
        }
    )
    contents = project.items()["content"]
    assert contents.index.tolist() == ["r0", "r1", "r2", "r3", "r4", "r7"]
    assert contents["r0"] == "Mended"
    columns = ["item_id", "worker", "question", "label", "informed"]
    assert project.annotations()[columns].values.tolist() == [
        ["r0", "ann", "topic", "food", False],
        ["r0", "ann", "stars", 5, False],
        ["r0", "ann", "mentions", ("price", "wait"), False],
        ["r1", "bob", "stars", 3, False],
        ["r1", "bob", "mentions", (), False],
        ["r1", "ann", "stars", 3, True],
        ["r4", "cy", "topic", "service", False],
    ]
    assert read_options(project._session).markup == "markdown"
    assert project.invitations().index.tolist() == ["dee"]
    assert project.gold()["label"].tolist() == ["service", "food", 1, ("noise",)]
    assert project.gold()["source"].tolist() == ["audit", "audit", "given", "given"]
    assert project.question("topic").quality()[["n_audited", "n_outside"]].tolist() == [2, 4]
    assert project.suggest(2, worker="bob")["item_id"].tolist() == ["r7", "r2"]
    assert "r2" not in project.suggest(worker="cy")["item_id"].tolist()
    assert project.predictions().index.equals(contents.index)
    project.restore_items("r5")
    assert project.annotations()["note"].iloc[-1] == "On r5"
    with pytest.raises(dsw.InputError, match="erased"):
        project.restore_items("r6")


@pytest.fixture
def kept(tmp_path):
    """A copy, since opening migrates it."""
    return shutil.copy(FIXTURES / "format_2.db", tmp_path)


@pytest.fixture
def kept_in_postgres(kept, postgres):
    return copy_as_released(kept, postgres.new_database(), 2)


@pytest.mark.parametrize("where", ["kept", "kept_in_postgres"])
def test_the_kept_project_migrates_whole_and_its_release_then_refuses_it(where, request):
    def stored():
        return [sql(location, f"SELECT * FROM {{t}}{t} ORDER BY 1, 2") for t in ("events", "blobs")]

    location = request.getfixturevalue(where)
    before = stored()
    with dsw.Project(location) as project:
        assert stored() == before
        check_whole(project)
        project.remove_items("r5", erase=True)
        assert "On r5" not in project.events().to_csv()
    formats = sql(location, "SELECT format FROM {t}migrations ORDER BY format")
    assert formats == [(n + 1,) for n in range(len(MIGRATIONS))]
    with release_of(2), pytest.raises(dsw.StoreError, match="Upgrade"):
        dsw.Project(location)


@pytest.mark.parametrize("has_view", [False, True])
def test_postgres_keeps_no_sample_of_erased_content(kept_in_postgres, has_view):
    url, samples = kept_in_postgres, "SELECT string_agg(pg_stats::text, '') FROM pg_stats"
    if has_view:
        sql(url, "CREATE VIEW mine AS SELECT detail FROM dsw_events")
    sql(url, "ANALYZE dsw_events")
    assert "Review 3" in sql(url, samples)[0][0]
    with dsw.Project(url) as project:
        project.remove_items("r3", erase=True)
    [(sampled,)] = sql(url, samples)
    assert ("Review 3" in sampled, "Review 2" in sampled) == (False, has_view)


def test_a_colleague_who_may_not_migrate_reads_until_the_owner_has(kept_in_postgres, postgres):
    url = kept_in_postgres
    sql(url, "CREATE ROLE early LOGIN PASSWORD 'of-a-test'")
    sql(url, "GRANT SELECT, INSERT, UPDATE ON dsw_events, dsw_projects TO early")
    sql(url, "GRANT SELECT ON ALL TABLES IN SCHEMA public TO early")
    with dsw.Project(url.replace(f"dsw:{postgres.password}", "early:of-a-test")) as project:
        assert len(project.annotations()) == 7
        with pytest.raises(dsw.StoreError, match=r"format 2.*open it once"):
            project.restore_items("r5")
        dsw.Project(url).close()
        check_whole(project)


def test_the_script_still_makes_that_project(location):
    make_format_2.make(location)
    with dsw.Project(location) as project:
        check_whole(project)


def test_the_kept_projects_hold_every_kind_of_event():
    kinds = (sql(file, "SELECT kind FROM events") for file in FIXTURES.glob("*.db"))
    assert {kind for rows in kinds for (kind,) in rows} == set(EVENT_TYPES)
