"""A project that format 2 wrote stays whole, on every back end."""

import shutil
from pathlib import Path

import pytest

import ds_widget as dsw
from ds_widget._card.options import read_options
from ds_widget._state.events import KINDS
from tests.fixtures import make_format_2
from tests.store.helpers import sql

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


def test_the_kept_project_opens_whole(tmp_path):
    with dsw.Project(shutil.copy(FIXTURES / "format_2.db", tmp_path)) as project:
        check_whole(project)


def test_the_script_still_makes_that_project(location):
    make_format_2.make(location)
    with dsw.Project(location) as project:
        check_whole(project)


def test_the_kept_projects_hold_every_kind_of_event():
    kinds = (sql(file, "SELECT kind FROM events") for file in FIXTURES.glob("*.db"))
    assert {kind for rows in kinds for (kind,) in rows} == set(KINDS)
