import pytest

import ds_widget as dsw
from ds_widget._jupyter.tab import project_view, setup_view
from tests.jupyter.tab.user import User


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The kernel's folder. The user's own Jupyter folder lies beside it."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.delenv("JUPYTERHUB_USER", raising=False)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def closing():
    """Return what is given, and close it after the test."""
    opened = []
    yield lambda thing: opened.append(thing) or thing
    for thing in reversed(opened):
        thing.close()


@pytest.fixture
def set_up(folder, closing):
    """Write a file, and open the set-up screen on it."""

    def set_up(content=None, name="data.csv"):
        if content is not None:
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return User(closing(setup_view(folder, name)))

    return set_up


@pytest.fixture
def project(folder, closing):
    """Make or open a project, as a notebook beside the tab would."""
    return lambda name="data.dsw", **new: closing(dsw.Project(folder / name, **new))


@pytest.fixture
def tab(folder, closing):
    return lambda name="data.dsw": closing(project_view(folder / name))


@pytest.fixture
def settings(tab):
    def settings(section):
        screen = tab()
        User(screen.bar).click("Settings")
        User(screen.view("Settings").bar).click(section)
        return User(screen.view("Settings").view(section))

    return settings
