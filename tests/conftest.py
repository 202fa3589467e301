import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.postgres import postgres  # noqa: F401 (a fixture for every folder)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of real crowd data, which is not part of the repository."""
    if not DATA.is_dir():
        report = pytest.fail if os.environ.get("CI") else pytest.skip
        report("the real data is absent: it belongs in ../shared/data")
    return DATA
