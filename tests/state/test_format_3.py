"""A project that format 3 wrote stays whole, on every back end."""

import shutil
from pathlib import Path

import ds_widget as dsw
from tests.fixtures import make_format_3

KEPT = Path(make_format_3.__file__).with_name("format_3.db")


def check_whole(project):
    assert project.annotations()[["item_id", "worker", "label"]].values.tolist() == [
        ["t1", "claude", "bug"],
        ["t2", "rule", "billing"],
    ]
    assert project.quality()[["goal", "n_audited", "n_pending"]].tolist() == [1, 1, 0]
    with project._session.reading() as state:
        assert state.display.columns == ["text"]
        assert [state.workers.ids[code] for code in state.people] == ["claude"]
        assert [state.workers.ids[code] for code in state.models] == ["rule"]
        assert len(state.sources) == 1


def test_the_kept_project_opens_whole(tmp_path):
    with dsw.Project(shutil.copy(KEPT, tmp_path)) as project:
        check_whole(project)


def test_the_script_still_makes_that_project(location):
    make_format_3.make(location)
    with dsw.Project(location) as project:
        check_whole(project)
