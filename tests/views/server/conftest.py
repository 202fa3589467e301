import asyncio
import inspect

import pytest

from tests.views.server.running import Site, Visitor


def pytest_pyfunc_call(pyfuncitem):
    """Run the tests that are coroutines."""
    if not inspect.iscoroutinefunction(test := pyfuncitem.obj):
        return None

    async def run():
        try:
            await test(
                **{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
            )
        finally:
            Visitor.leave_all()

    asyncio.run(run())
    return True


@pytest.fixture
def serve(tmp_path):
    sites = []

    def serve(*items, location=None, **options):
        (tmp_path / "project").mkdir(exist_ok=True)
        sites.append(Site(location or tmp_path / "project" / "p.dsw", *items, **options))
        return sites[-1]

    yield serve
    for site in sites:
        site.close()
