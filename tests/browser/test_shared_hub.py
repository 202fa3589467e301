"""Two people on a JupyterHub server that belongs to a third."""

from pathlib import Path

from playwright.sync_api import expect

import ds_widget as dsw
from tests.browser.card_page import CardPage
from tests.browser.harness import Server
from tests.browser.hub_identity import HEADER, ByHeader
from tests.browser.lab_page import LabPage


def test_each_saves_under_their_own_name_in_a_tab_and_in_a_notebook(browser, tmp_path):
    env = {"JUPYTERHUB_USER": "owner", "PYTHONPATH": str(Path(__file__).parents[2])}
    provider = f"--ServerApp.identity_provider_class={ByHeader.__module__}.ByHeader"
    with Server(browser, tmp_path, env=env, options=[provider]) as server:
        (path := server.root / "team" / "p.dsw").parent.mkdir()
        with dsw.Project(path, items=list("abcdefgh"), classes=["x", "y"]) as project:
            server.context.set_extra_http_headers({HEADER: "ann"})
            with LabPage.open(server, path.parent) as lab:
                card = lab.open_project("p.dsw")
                expect(card.root.get_by_role("button", name="Not you?")).to_be_visible()
                lab.answer("1")

            server.context.set_extra_http_headers({HEADER: "bob"})
            code = f"import ds_widget as dsw; dsw.Project({str(path)!r}).annotate(panels=False)"
            with server.open(code) as notebook:
                card = CardPage.show(notebook, 0)
                expect(card.root.get_by_role("button", name="Not you?")).to_be_visible()
                card.press("2")
                expect(card.saved).to_have_text("All saved")
            saved = project.annotations()[["worker", "label"]].values.tolist()
            assert saved == [["ann", "x"], ["bob", "y"]]
