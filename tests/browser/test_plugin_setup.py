"""The ways from JupyterLab to a new project, and from a project to a notebook."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.harness import Notebook


def test_a_folder_of_images_becomes_a_project_and_then_a_dataframe(lab):
    (lab.folder / "pets").mkdir()
    for n, colour in enumerate(["red", "green", "blue"]):
        Image.new("RGB", (80, 60), colour).save(lab.folder / "pets" / f"{n}.png")
    (lab.folder / "pets.ipynb").write_text("the user's own")

    lab.label_these("pets")
    expect(lab.screen).to_contain_text("3 items")
    expect(lab.screen.get_by_label("Classes", exact=True)).to_be_focused()
    lab.page.keyboard.type("cat\ndog")
    card = lab.create_project()
    expect(lab.tab("pets.dsw")).to_contain_class("lm-mod-current")
    expect(card.item.locator("img")).to_have_js_property("naturalWidth", 80)
    lab.answer("2", "1")

    light = card.root.evaluate("card => getComputedStyle(card).color")
    lab.set_theme("dark")
    expect(card.root).not_to_have_css("color", light)
    lab.set_theme("light")

    lab.button("Open in a notebook").click()
    expect(lab.page.locator(".jp-OutputArea table")).to_contain_text("dog")
    notebook = Notebook(lab.page, lab.folder / "pets-2.ipynb")
    assert notebook.evaluate("consensus['label'].dropna().tolist()") == ["dog", "cat"]
    lab.command("docmanager:save")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    assert (lab.folder / "pets.ipynb").read_text() == "the user's own"
    assert (lab.folder / "pets-2.ipynb").is_file()


def from_the_launcher(lab):
    lab.page.locator(".jp-LauncherCard:visible").filter(has_text="Labelling Project").click()


def from_the_file_menu(lab):
    lab.menu("File", "New", "Labelling Project")


def from_the_palette(lab):
    # The launcher takes the focus as it opens, which would close the palette.
    lab.tab("Launcher").click()
    expect(lab.page.locator(".jp-Launcher:visible")).to_be_visible()
    lab.command("apputils:activate-command-palette")
    lab.page.locator(".lm-CommandPalette-input").fill("new labelling")
    lab.page.locator(".lm-CommandPalette-item").filter(has_text="New Labelling Project").click()


@pytest.mark.parametrize("start", [from_the_launcher, from_the_file_menu, from_the_palette])
def test_the_set_up_screen_starts_in_the_file_browsers_folder(lab, start):
    (lab.folder / "tickets.csv").write_text("text\nhello\n")
    start(lab)
    expect(lab.screen).to_contain_text("tickets.csv")
    expect(lab.tab("Launcher")).to_have_count(0 if start is from_the_launcher else 1)


def test_only_a_table_or_a_folder_is_offered_and_a_reload_keeps_what_was_typed(lab):
    (lab.folder / "script.py").touch()
    (lab.folder / "Tickets.TSV").write_text("id\ttext\na\thello\n")
    lab.file("script.py").click(button="right")
    expect(lab.page.get_by_role("menuitem", name="Rename")).to_be_visible()
    expect(lab.page.get_by_role("menuitem", name="Label these")).to_be_hidden()
    lab.page.keyboard.press("Escape")

    lab.label_these("Tickets.TSV")
    lab.screen.get_by_label("Classes", exact=True).fill("yes\nno")
    lab.reload()
    expect(lab.screen.get_by_label("Classes", exact=True)).to_have_value("yes\nno")
    assert len(lab.kernels()) == 1
