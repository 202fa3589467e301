from pathlib import Path

import pytest

from tests.browser.harness import Server, chromium


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


# Playwright keeps an event loop running in this thread, which other tests must not inherit.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with Server(browser, tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture
def open_notebook(server):
    """`Server.open`, for notebooks that are closed after the test and must have kept quiet."""
    opened = []

    def open_notebook(*cells, **options):
        opened.append(server.open(*cells, **options))
        return opened[-1]

    yield open_notebook
    errors = [error for book in opened for error in book.our_errors() + book.outside_requests]
    for notebook in opened:
        notebook.close()
    assert errors == []
