import pytest

import ds_widget as dsw


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tickets.db"


@pytest.fixture
def project(path):
    items = {i: f"ticket {i}" for i in range(20)}
    with dsw.Project(path, items=items, classes=["x", "y", "z"]) as opened:
        yield opened
