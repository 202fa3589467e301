"""The widget that hosts the card. tests/views/card tries the protocol itself."""

import threading
from types import SimpleNamespace

import ipywidgets
import pytest
from IPython.display import Latex
from PIL import Image

import ds_widget as dsw
from ds_widget._jupyter import lifetime
from ds_widget._jupyter.content import item_view
from tests.views.card.page import Page


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("JUPYTERHUB_USER", raising=False)
    with dsw.Project(tmp_path / "p.db", items=list("abcdefghij"), classes=["x", "y"]) as project:
        yield project


@pytest.fixture
def open_card(project):
    opened = []

    def open_card(worker=None, **options):
        opened.append(project.annotate(worker, panels=False, **options))
        return opened[-1].card

    yield open_card
    for annotator in opened:
        annotator.close()


def test_the_hub_user_is_the_default_worker(open_card, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_USER", "hub-ann")
    assert open_card().worker == "hub-ann"
    assert open_card("bob").worker == "bob"


def test_the_worker_trait_follows_the_page_and_the_page_follows_it(open_card):
    page, given = Page.of_widget(card := open_card()), []
    card.on_annotation(given.append)
    page.request("name", name="ann")
    assert card.worker == "ann"
    card.worker = "bob"
    page.answer(0)
    assert [annotation.worker for annotation in given] == ["bob"]


def test_an_open_card_follows_another_kernel_unasked(project, open_card):
    page, changed = Page.of_widget(card := open_card("ann")), threading.Event()
    card.observe(lambda _: changed.set(), "progress")
    with dsw.Project(project.location) as elsewhere:
        elsewhere.add_items({"new": "a new item"})
    assert changed.wait(60)
    assert card.progress["remaining"] == 11
    assert page.state["keys"] == list(range(11))


def test_the_outputs_of_render_are_closed_as_items_pass(open_card):
    page = Page.of_widget(open_card("ann", render=Latex))
    made = [page.read("render", key, keep=[key - 1])["result"]["widget"] for key in range(10)]
    assert [id for id in made if id in ipywidgets.widgets.widget._instances] == made[-2:]


def test_an_item_for_reading_escapes_its_text_and_holds_its_picture():
    row = {"<i>": "<b>hi</b>", "picture": Image.new("L", (2, 2))}
    project = dsw.Project.in_memory(items=[row], classes=["x", "y"])
    html = item_view(project._session, 0).value
    assert "&lt;i&gt;" in html
    assert "&lt;b&gt;hi" in html
    assert 'src="data:image/png;base64,' in html


@pytest.mark.parametrize("name", [lambda id: {"cellId": id}, lambda id: {"colab": {"cell_id": id}}])
def test_a_card_is_closed_by_its_own_cell_and_not_by_one_with_the_same_code(
    open_card, monkeypatch, name
):
    cards = []
    for run, cell in enumerate("aba"):
        header = {"msg_type": "execute_request", "msg_id": str(run)}
        request = {"header": header, "metadata": name(cell), "content": {"code": "same"}}
        shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=request.copy))
        monkeypatch.setattr(lifetime, "get_ipython", lambda shell=shell: shell)
        cards.append(open_card("ann"))
    assert [card.comm is None for card in cards] == [True, False, False]
