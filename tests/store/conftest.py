from contextlib import ExitStack, closing

import pytest

from ds_widget._store import MemoryLog, open_log
from ds_widget._store import log as log_module


def _new_location(request, tmp_path):
    if request.param == "file":
        return str(tmp_path / "labels.db")
    return request.getfixturevalue("postgres").new_project()


@pytest.fixture(params=["file", "postgres"])
def location(request, tmp_path):
    """Where no project is yet, on each durable back end."""
    return _new_location(request, tmp_path)


@pytest.fixture
def opened():
    """Opens logs, and closes them after the test."""
    with ExitStack() as stack:
        yield lambda location, create=True, **options: stack.enter_context(
            closing(open_log(location, create=create, **options))
        )


@pytest.fixture(params=["memory", "file", "postgres"])
def log(request, tmp_path, opened):
    """An empty log on each back end."""
    return MemoryLog() if request.param == "memory" else opened(_new_location(request, tmp_path))


@pytest.fixture
def impatient(monkeypatch):
    """Give up on a lock at once."""
    monkeypatch.setattr(log_module, "WAIT_SECONDS", 0.1)
