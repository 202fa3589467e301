from contextlib import ExitStack, closing

import pytest

from ds_widget._state.store import MemoryLog, open_log
from ds_widget._state.store import log as log_module


@pytest.fixture
def opened():
    """Opens logs, and closes them after the test."""
    with ExitStack() as stack:
        yield lambda location, create=True, **options: stack.enter_context(
            closing(open_log(location, create=create, **options))
        )


@pytest.fixture(params=["memory", "file", "postgres"])
def log(request, new_location, opened):
    """An empty log on each back end."""
    return MemoryLog() if request.param == "memory" else opened(new_location(request.param))


@pytest.fixture
def impatient(monkeypatch):
    """Give up on a lock at once."""
    monkeypatch.setattr(log_module, "WAIT_SECONDS", 0.1)
