"""The table of items, as a lead uses it in Jupyter."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.card_page import CardPage
from tests.browser.conftest import IMPORTS
from tests.browser.table_page import TablePage
from tests.browser.test_card_items import AXE

TICKETS = """
texts = [f"ticket {i}" for i in range(120)]
texts[3], texts[70], texts[71] = "Un CAFÉ froid", "cafe is closed", "<img src=x onerror=alert(1)>"
project = make(pd.DataFrame({"text": texts, "language": ["en", "fr", "de"] * 40}))
for item, labels in {0: ["bug", "bug"], 1: ["bug", "other"], 2: ["billing"]}.items():
    for worker, label in zip(["ann", "bo"], labels):
        project.record(item, worker=worker, label=label)
"""
LEADS = "project.annotations().query('worker == \\'lead\\'')[['item_id', 'label']].values.tolist()"


@pytest.fixture
def browse(shared_notebook):
    notebook = shared_notebook
    notebook.errors.clear()
    notebook.execute("os.chdir(tempfile.mkdtemp(dir=HOME))")
    yield lambda project=TICKETS, worker="lead": TablePage.show(
        notebook, 1, f"{project}\ntable = project.browse({worker!r}); table"
    )
    assert notebook.our_errors() + notebook.outside_requests == []


def test_a_search_finds_items_on_any_page_and_marks_them(browse):
    table = browse()
    expect(table.ids).to_have_count(50)
    table.search.press_sequentially("cafe")
    expect(table.ids).to_have_text(["3", "70"])
    expect(table.root.locator("mark")).to_have_text(["CAFÉ", "cafe"])
    table.search.fill("<img")
    expect(table.rows).to_contain_text(["<img src=x onerror=alert(1)>"])
    expect(table.root.locator("img")).to_have_count(0)
    table.search.fill("nothing like it")
    expect(table.root).to_contain_text("No item matches.")


def test_filters_narrow_the_list_and_a_heading_sorts_it(browse):
    table = browse()
    table.choose("Class", "billing")
    expect(table.ids).to_have_text(["2"])
    table.click("Reset")
    table.choose("Disagreement", "workers disagree")
    expect(table.ids).to_have_text(["1"])
    table.click("Reset", "More filters")
    table.choose("language", "fr")
    table.choose("Status", "unlabelled")
    expect(table.root).to_contain_text("39 items")
    table.click("Item", "Item")
    expect(table.ids.first).to_have_text("118")
    expect(table.root.locator("[aria-sort=descending]")).to_have_text("Item")


def test_a_bulk_label_asks_for_a_name_and_is_undone_in_one_step(browse):
    table = browse(worker=None)
    table.choose("Status", "unlabelled")
    table.click("Select all 117", "Label as…", "Label")
    expect(table.dialog).to_contain_text("Give your name.")
    table.dialog.get_by_label("Your name").fill("lead")
    table.click("billing")
    table.click("Label")
    expect(table.root).to_contain_text("Labelled 117 items.")
    expect(table.ids).to_have_count(0)
    assert table.notebook.evaluate(LEADS) == [[item, "billing"] for item in range(3, 120)]
    table.click("Undo")
    expect(table.root).to_contain_text("117 selected")
    assert table.notebook.evaluate(LEADS) == []


def test_a_range_crosses_pages_and_python_shares_the_selection(browse):
    table = browse()
    table.tick(48)
    table.click("Next page")
    table.tick(51, modifiers=["Shift"])
    table.notebook.wait_for("table.selection == [48, 49, 50, 51]")
    table.notebook.execute("table.selection = [70, 3]")
    expect(table.root.get_by_role("row", selected=True)).to_contain_text(["cafe is closed"])
    with table.page.expect_download() as download:
        table.click("Download")
    assert pd.read_csv(download.value.path())["text"].tolist() == [
        "cafe is closed",
        "Un CAFÉ froid",
    ]


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_the_keyboard_is_enough_and_jupyter_stays_quiet(open_notebook, app):
    notebook = open_notebook(IMPORTS, "", "kept", app=app, subshells=app == "lab")
    notebook.run(0)
    table = TablePage.show(notebook, 1, f"{TICKETS}table = project.browse('lead'); table")
    sources, keyboard = notebook.sources(), notebook.page.keyboard
    table.click("More filters")
    table.press(*"xddb001m", "/")
    keyboard.type("ticket 11\n")
    expect(table.ids).to_have_count(11)
    table.press("ArrowDown", "Space", "Shift+ArrowDown", "l", "2", *"xdd", "Enter")
    expect(table.root).to_contain_text("Labelled 2 items.")
    assert notebook.evaluate(LEADS) == [[110, "billing"], [111, "billing"]]
    table.press("u")
    expect(table.root).to_contain_text("2 selected")
    table.press(*["Shift+Tab"] * 3, *"xdd", "Enter")
    expect(table.root).to_contain_text("Removed 2 items.")
    table.press(*"xdd", "Escape")
    expect(table.root.locator(":focus")).to_have_count(0)
    assert notebook.sources() == sources and notebook.evaluate(LEADS) == []


def test_rows_hold_still_while_a_colleague_works(browse):
    table = browse()
    table.choose("Status", "unlabelled")
    expect(table.ids.first).to_have_text("3")
    place = table.rows.nth(5).bounding_box()
    table.notebook.execute("project.record(3, worker='cy', label='other')")
    expect(table.rows.first).to_contain_text("other")
    assert table.rows.nth(5).bounding_box()["y"] == place["y"]
    table.click("Update the list")
    expect(table.ids.first).to_have_text("4")


def test_erasing_asks_first(browse):
    table = browse()
    table.tick(3)
    table.click("Erase…")
    expect(table.root.get_by_role("alertdialog")).to_contain_text("cannot be undone")
    table.press("Enter")
    expect(table.dialog).to_have_count(0)
    assert table.notebook.evaluate("len(project.items())") == 120
    table.click("Erase…", "Erase for good")
    expect(table.root).to_contain_text("Erased 1 item for good.")
    expect(table.root).not_to_contain_text("CAFÉ")


def test_a_card_takes_the_place_of_the_table_and_gives_it_back(browse):
    table = browse()
    table.tick(5)
    table.tick(0)
    table.click("Label on a card")
    card = CardPage(table.notebook, 1)
    expect(card.root).to_be_focused()
    expect(table.grid).to_be_hidden()
    card.press("3", "2")
    expect(card.saved).to_have_text("All saved")
    table.click("Back to the table")
    expect(table.grid).to_be_focused()
    expect(table.rows.first.locator(".dswb-is-informed")).to_have_text("billing")
    assert table.notebook.evaluate(LEADS) == [[5, "other"], [0, "billing"]]


def test_several_questions_are_settled_together(browse):
    table = browse(
        "project = make(3, None, questions={'kind': [f'c{i}' for i in range(40)], "
        "'stars': dsw.Scale([1, 2, 3]), 'about': dsw.Tags(['ui', 'api'])})"
    )
    table.tick(1)
    table.click("Set gold…")
    table.press(*"c35", "Enter", "2")
    table.click("None of these", "api", "ui")
    table.click("Set gold")
    expect(table.rows.nth(1).locator(".dswb-label")).to_have_text(["c35", "2", "ui, api"])


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_pictures_come_as_a_grid_and_axe_finds_no_serious_fault(browse, shared_notebook, theme):
    shared_notebook.page.add_script_tag(path=AXE)
    shared_notebook.set_theme(theme)
    table = browse(
        "project = make([{'picture': np.eye(9 + i), 'size': i} for i in range(12)])\n"
        "project.record(1, worker='ann', label='bug', note='Why')\n"
        "project.record(1, worker='bo', label='other')"
    )

    def check():
        faults = table.root.evaluate("async root => (await axe.run(root)).violations")
        serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
        assert [(f["id"], f["nodes"][0]["html"], f["nodes"][0]["any"]) for f in serious] == []

    expect(table.root.locator("img")).to_have_count(12)
    table.tick(1)
    table.click("More filters")
    check()
    table.click("Grid")
    first, second = (table.rows.nth(at).bounding_box() for at in (0, 1))
    assert first["y"] == second["y"] and first["x"] < second["x"]
    table.press("Enter")
    expect(table.dialog.locator("img")).to_be_visible()
    expect(table.dialog).to_contain_text("Why")
    check()
    table.press("Escape", "l")
    check()


def test_the_table_mends_text_and_gold_and_keeps_a_blind_vote(browse):
    table = browse(
        "rows = {'text': ['crashse', 'slow'], 'email': ['a@example.org', 'b@example.org']}\n"
        "project = make(pd.DataFrame(rows), classes=[0, 1]); project.set_gold(0, 1)\n"
        "for worker in 'lead', 'ann': project.record(1, worker=worker, label=0)"
    )
    notebook, sources = table.notebook, table.notebook.sources()
    table.ids.first.click()
    notebook.execute("project.set_display(columns=['text', 'email'])")
    expect(table.dialog).to_contain_text("a@example.org")
    notebook.execute("project.set_display(columns=['text'])")
    expect(table.dialog).not_to_contain_text("a@example.org")
    table.dialog.get_by_role("button", name="Edit…").click()
    expect(table.dialog.get_by_role("textbox")).to_be_focused()
    table.press("Control+a", *"dd", "Enter", "x", "Shift+Enter", "y", "Escape")
    expect(table.dialog).to_contain_text("Save your changes")
    table.press("Control+Enter")
    expect(table.root).to_contain_text("Edited item 0.")
    assert notebook.evaluate("project.items().values[0]") == ["dd\nx\ny", "a@example.org"]
    expect(table.root).not_to_contain_text("example.org")
    expect(table.root).to_contain_text("Hidden: email")

    table.tick(0)
    table.click("Edit…")
    table.dialog.get_by_label("text").fill("mine")
    notebook.execute("project.edit_items({0: {'text': 'theirs'}})")
    table.click("Save")
    expect(table.dialog).to_contain_text("just changed")
    expect(table.dialog.get_by_role("textbox")).to_have_value("mine")
    table.click("Cancel", "Clear gold")
    expect(table.root).to_contain_text("Cleared the gold of 1 item.")

    table.press("a", "l", "0", "1")
    table.press("Enter")
    expect(table.root).to_contain_text("Your earlier vote on 1 item stays")
    assert sorted(notebook.evaluate(LEADS)) == [[0, 1], [1, 0]]

    table.tick(0)
    table.click("Assign…")
    table.dialog.get_by_label("Other workers").fill("anne")
    table.click("Assign")
    expect(table.root).to_contain_text("'anne' is new here")
    assert notebook.sources() == sources
