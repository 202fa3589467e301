import pytest

import ds_widget as dsw
from tests.jupyter.card.page import Page, open_card


@pytest.fixture
def make(tmp_path, monkeypatch):
    """Make the test's project, or open it again as another kernel would."""
    monkeypatch.delenv("JUPYTERHUB_USER", raising=False)
    monkeypatch.chdir(tmp_path)
    projects = []

    def make(items=20, classes=("bug", "billing", "other"), **policy):
        items = [f"item {i}" for i in range(items)] if isinstance(items, int) else items
        new = {"items": items, "classes": classes, "policy": dsw.Policy(**policy)}
        projects.append(dsw.Project(tmp_path / "p.db", **({} if projects else new)))
        return projects[-1]

    yield make
    for project in projects:
        project.close()


@pytest.fixture
def sit(make):
    """Open a card, or a review, and return its page."""
    cards = []

    def sit(project, *worker, review=False, **options):
        cards.append(
            project.review(**options) if review else open_card(project, *worker, **options)
        )
        return Page(cards[-1])

    yield sit
    for card in cards:
        card.close()
