import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ds_widget._state import cache
from tests.postgres import postgres  # noqa: F401 (a fixture for every folder)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

DATA = Path(os.environ.get("DS_WIDGET_DATA", Path(__file__).parents[2] / "shared" / "data"))


class RealData:
    """The folder of real data. Asking for a part that is absent skips the test."""

    def __truediv__(self, name):
        part = DATA / Path(name).parts[0]
        if not part.is_dir():
            pytest.skip(f"the real data is not in {part}; docs/real-data.md says how to get it")
        return DATA / name

    def __str__(self):
        return str((self / "crowd").parent)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep large projects' caches out of the user's own folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "user_cache_path", tmp_path_factory.mktemp("cache").joinpath)
        yield


@pytest.fixture
def new_location(request, tmp_path):
    """Returns a place where no project is yet, for "file" or "postgres"."""
    return lambda back_end: (
        str(tmp_path / "labels.db")
        if back_end == "file"
        else request.getfixturevalue("postgres").new_project()
    )


@pytest.fixture(params=["file", "postgres"])
def location(request, new_location):
    """Such a place on each durable back end."""
    return new_location(request.param)


@pytest.fixture(scope="session")
def data():
    return RealData()
