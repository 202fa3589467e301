import os
import tempfile
import textwrap
from pathlib import Path

import pytest

from tests.browser.card_page import CardPage
from tests.browser.harness import Server, chromium, firefox, until
from tests.browser.lab_page import LabPage
from tests.views.server.running import Site

IMPORTS = """
import os, pathlib, tempfile, threading, time
import ipywidgets, numpy as np, pandas as pd
import ds_widget as dsw

HOME = os.getcwd()

def make(n=20, classes=("bug", "billing", "other"), **options):
    items = [f"item {i}" for i in range(n)] if isinstance(n, int) else n
    return dsw.Project("project.db", items=items, classes=classes, **options)
"""


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


# Playwright keeps an event loop running in this thread, which other tests must not inherit.
@pytest.fixture(scope="package")
def browser():
    with firefox(os.environ["FIREFOX"]) if os.environ.get("FIREFOX") else chromium() as browser:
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


@pytest.fixture(scope="package")
def shared_notebook(server):
    with server.open(IMPORTS, "", "") as notebook:
        notebook.run(0)
        yield notebook


@pytest.fixture
def show(shared_notebook):
    """Run code that ends in a card, in a notebook that tests share, and return the card."""
    notebook = shared_notebook
    notebook.errors.clear()
    notebook.execute("os.chdir(tempfile.mkdtemp(dir=HOME))")
    yield lambda code: CardPage.show(notebook, 1, textwrap.dedent(code))
    assert notebook.our_errors() + notebook.outside_requests == []


@pytest.fixture(scope="package")
def shared_lab(server):
    with LabPage.open(server, Path(tempfile.mkdtemp(dir=server.root))) as lab:
        yield lab


@pytest.fixture
def lab(shared_lab):
    """JupyterLab, with no tab open and an empty folder in its file browser."""
    lab = shared_lab
    lab.errors.clear()
    lab.folder = Path(tempfile.mkdtemp(dir=lab.server.root))
    lab.command("filebrowser:go-to-path", path=lab.folder.name)
    yield lab
    lab.command("application:close-all")
    # After a reload Jupyter asks for each recent file, and logs an error for one that was renamed.
    lab.command("docmanager:clear-recents")
    until(lambda: not lab.kernels(), "the tabs' kernels to end")
    assert lab.our_errors() + lab.outside_requests == []


@pytest.fixture
def serve(tmp_path):
    sites = []
    yield (
        lambda *items, **options: (
            sites.append(Site(tmp_path / "p.dsw", *items, **options)) or sites[-1]
        )
    )
    for site in sites:
        site.close()


@pytest.fixture
def device(browser):
    """Returns a browser with a storage of its own. Its pages must raise and violate nothing."""
    contexts, errors = [], []

    def device(**options):
        contexts.append(context := browser.new_context(**options))
        context.on("weberror", lambda raised: errors.append(raised.error))
        context.on("console", lambda m: "Security Policy" in m.text and errors.append(m.text))
        return context

    yield device
    for context in contexts:
        context.close()
    assert errors == []
