"""The card while the kernel is busy, the store fails, the project changes or the page reloads."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

import ds_widget as dsw
from tests.browser.card_page import CardPage
from tests.browser.conftest import IMPORTS
from tests.browser.harness import PANEL

CARD = "project = make(80); widget = project.annotate('ann', panels=False); widget"
BUSY = "while not os.path.exists('go'): time.sleep(0.02)"


def folder_of(card):
    return Path(card.notebook.evaluate("os.getcwd()"))


def test_in_a_busy_cell_the_card_follows_the_classes_and_fifty_keys_wait_for_theirs(show):
    card = show(CARD)
    folder = folder_of(card)
    cell = card.notebook.run(2, f"print('busy', flush=True)\n{BUSY}", wait=False)
    try:
        expect(cell.locator(".jp-OutputArea")).to_contain_text("busy")
        pressed = card.click().burst("12" * 25)
        expect(card.saved).to_contain_text("50 unsaved")
        with dsw.Project(folder / "project.db") as elsewhere:
            elsewhere.merge_classes("bug", into="other")
            elsewhere.rename_class("billing", "money")
            elsewhere.set_guidelines("Refunds are **money**.")
        expect(card.classes).to_have_text(["money", "other"])
        expect(card.alert).to_contain_text("The classes have changed")
        card.press("g")
        expect(card.root.locator(".dswc-drawer strong")).to_have_text("money")
    finally:
        (folder / "go").touch()
    meant = [[int(text.split()[1]), {"1": "other", "2": "money"}[key]] for text, key in pressed]
    assert sorted(card.answers()) == sorted(meant)


def test_a_locked_store_stops_the_keys_and_the_answer_is_saved_afterwards(show):
    card = show(f"import ds_widget._state.store.log as log; log.WAIT_SECONDS = 0.2\n{CARD}")
    with closing(sqlite3.connect(folder_of(card) / "project.db", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        card.press("1")
        expect(card.alert).to_contain_text("locked")
        expect(card.saved).to_have_text("1 unsaved")
        card.press("2")
    assert card.answers() == [[0, "bug"]]
    expect(card.alert).to_be_empty()
    card.press("3")
    assert [label for _, label in card.answers()] == ["bug", "other"]
    card.notebook.execute("log.WAIT_SECONDS = 10")


def test_running_the_cell_again_resumes_and_leaves_one_thread_and_closing_none(show):
    watchers = "sum(thread.name == 'ds-widget-watcher' for thread in threading.enumerate())"
    card = show(CARD)
    card.press("1", "2", "3")
    assert len(card.answers()) == 3
    card = show(CARD)
    expect(card.item).to_have_text("item 3")
    card.notebook.wait_for(f"{watchers} == 1")
    card.notebook.execute("widget.close()")
    card.notebook.wait_for(f"{watchers} == 0")


def test_a_reloaded_page_resumes_and_can_undo(show):
    card = show(CARD)
    card.press("1", "2")
    assert len(card.answers()) == 2
    card.notebook.reload()
    card = CardPage(card.notebook, 1).click()
    expect(card.item).to_have_text("item 2")
    card.press("u")
    expect(card.item).to_have_text("item 1")
    card.press("3")
    assert card.answers() == [[0, "bug"], [1, "other"]]


def test_a_card_in_a_second_notebook_of_the_same_page_saves(open_notebook):
    """JupyterLab before 4.4.4 sent its messages to a subshell of the first notebook's kernel."""
    notebook = open_notebook(IMPORTS + CARD, subshells=True)
    CardPage.show(notebook, 0).press("1")
    shutil.copy(notebook.folder / "notebook.ipynb", notebook.folder / "second.ipynb")
    notebook.wait_for("len(project.annotations()) == 1")
    notebook.page.evaluate(f"void (window.first = {PANEL}.sessionContext)")
    notebook.command("docmanager:open", path=f"{notebook.folder.name}/second.ipynb")
    notebook.wait_until_ready()
    notebook.run(0)
    card = CardPage(notebook, 1).click()
    card.press("2")
    assert card.answers() == [[0, "bug"], [1, "billing"]]
    notebook.page.evaluate("first.shutdown()")


def test_keys_that_wait_for_a_busy_kernel_outlive_a_restart(open_notebook):
    notebook = open_notebook(IMPORTS + CARD, f"print('busy', flush=True)\n{BUSY}")
    card = CardPage.show(notebook, 0)
    expect(notebook.run(1, wait=False).locator(".jp-OutputArea")).to_contain_text("busy")
    card.click().press("1", "2", "u", "3", "s")
    expect(card.root).to_contain_text("2 answered · 1 skipped · 77 to go")
    notebook.restart()
    expect(card.alert).to_contain_text("Your 2 answers and 1 skip will be kept in this browser")
    card = CardPage.show(notebook, 0)
    expect(card.root).to_contain_text("2 answered · 1 skipped")
    assert card.answers() == [[0, "bug"], [1, "other"]]
    expect(card.item).to_have_text("item 3")
    assert notebook.evaluate("project.events()['kind'].tolist()[-6:]") == [
        *("item", "label", "label", "retract", "label", "skip")
    ]


def test_a_settled_item_says_so_and_a_card_out_of_sight_holds_nothing(show):
    card = show(CARD)
    card.press("1")
    assert card.answers() == [[0, "bug"]]
    card.notebook.execute("project.set_gold(0, 'bug')")
    card.press("h", "Enter")
    expect(card.root).to_contain_text("This item is settled as “bug”")
    card.press("2")
    card.button("Settle it as “billing” instead").click()
    card.notebook.wait_for("project.consensus()['label'][0] == 'billing'")
    card.notebook.wait_for("bool(project._session.log.claims())")
    card.root.evaluate("card => { card.style.display = 'none'; }")
    card.notebook.wait_for("not project._session.log.claims()")
