import pytest

import ds_widget as dsw
from tests.views.card.page import Page


@pytest.fixture
def make(tmp_path, monkeypatch):
    """Make the test's project, or open it again as another kernel would."""
    monkeypatch.chdir(tmp_path)
    projects = []

    def make(items=20, classes=("bug", "billing", "other"), questions=None, **policy):
        items = [f"item {i}" for i in range(items)] if isinstance(items, int) else items
        asked = {"questions": questions} if questions else {"classes": classes}
        new = {"items": items, "policy": dsw.Policy(**policy), **asked}
        projects.append(dsw.Project(tmp_path / "p.db", **({} if projects else new)))
        return projects[-1]

    yield make
    for project in projects:
        project.close()


@pytest.fixture
def sit(make):
    """Open a card, or a review, and return its page."""
    pages = []

    def sit(project, worker=None, **options):
        pages.append(Page.of(project, worker, **options))
        return pages[-1]

    yield sit
    for page in pages:
        page.controller.close()
