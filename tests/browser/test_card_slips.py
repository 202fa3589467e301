"""The card saves only what the worker meant, and keeps what they typed."""

import pytest
from playwright.sync_api import expect

from tests.browser.card_page import CardPage

CARD = "project = make({}); project.annotate('ann', panels=False)"


def type_note(card, text):
    card.press("n")
    card.page.keyboard.type(text + "\n")


def open_row(card, text):
    card.press("h")
    card.root.locator(".dswc-row", has_text=text).click()
    expect(card.item).to_have_text(text)


def double_click(card, target):
    """Click twice as a hand does, with time for the next item to be painted in between."""
    card.painted()
    target.hover()
    for count in (1, 2):
        card.page.mouse.down(click_count=count)
        card.page.mouse.up(click_count=count)
        card.page.wait_for_timeout(40)


def test_a_double_click_counts_once_on_a_class_on_skip_and_on_undo(show):
    card = show(CARD.format(""))
    for name in ["bug", "billing", "Skip", "other", "Undo"]:
        double_click(card, card.button(name))
    assert card.answers() == [[0, "bug"], [1, "billing"]]
    expect(card.root).to_contain_text("2 answered · 1 skipped")


def test_a_note_outlives_a_look_back_and_an_earlier_answer_takes_one(show):
    card = show(CARD.format(""))
    card.press("1")
    type_note(card, "blank")
    card.press("s")
    type_note(card, "for item 2")
    expect(card.saved).to_have_text("Note not saved yet")
    open_row(card, "item 0")
    type_note(card, "for item 0")
    expect(card.saved).to_have_text("All saved")
    card.press("s", "Escape", "2", "h")
    expect(card.root.locator(".dswc-row", has_text="item 1")).to_contain_text("Note: blank")
    assert sorted(card.answers(["item_id", "label", "note"])) == [
        [0, "bug", "for item 0"],
        [2, "billing", "for item 2"],
    ]


def test_a_note_outlives_a_new_run_of_the_cell_and_a_reload(show):
    card = show(CARD.format(""))
    type_note(card, "not lost")
    show(CARD.format("")).notebook.reload()
    card = CardPage(card.notebook, 1).click()
    expect(card.root.get_by_role("textbox", name="Note")).to_have_value("not lost")
    card.press("1")
    assert card.answers(["item_id", "note"]) == [[0, "not lost"]]


def test_undo_after_a_new_run_shows_the_item_whose_change_it_took_back(show):
    card = show(CARD.format(""))
    card.press("1", "1")
    open_row(card, "item 0")
    card.press("2")
    assert len(card.answers()) == 2
    card = show(CARD.format(""))
    card.press("u")
    expect(card.root).to_contain_text("Your answer: bug")
    expect(card.saved).to_have_text("All saved")
    expect(card.item).to_have_text("item 0")
    card.press("3")
    assert sorted(card.answers()) == [[0, "other"], [1, "bug"]]


def test_a_key_in_the_list_answers_neither_the_row_nor_the_item(show):
    card = show(CARD.format(""))
    card.press("1", "h", "2", "s", "ArrowRight")
    expect(card.root).to_contain_text("Open a row with Enter")
    card.press("Escape", "3")
    assert card.answers() == [[0, "bug"], [1, "other"]]


def test_a_class_that_is_a_number_is_typed_whole(show):
    card = show(CARD.format("20, range(14)"))
    card.press("1", "2", "Enter", "1", "Enter", "0", "Enter")
    assert card.answers() == [[0, 12], [1, 1], [2, 0]]


@pytest.mark.parametrize("size", [(400, 8000), (3000, 300)])
def test_a_large_picture_is_zoomed_and_panned_by_key_and_no_arrow_skips_it(show, size):
    card = show(CARD.format(f"[np.full({size}, i, 'uint8') for i in (0, 99)]"))
    expect(card.button("Zoom")).to_be_visible()
    place = "item => item.scrollLeft + item.scrollTop"
    card.press("z")
    expect(card.item.locator("img")).to_have_js_property("width", size[1])
    before = card.item.evaluate(place)
    card.press("ArrowRight", "ArrowDown")
    assert card.item.evaluate(place) > before
    card.press(*["ArrowRight"] * 12, "Escape", "1")
    assert card.answers() == [[0, "bug"]]
    expect(card.root).not_to_contain_text("skipped")


def test_a_key_brings_a_card_back_into_view_and_labels_nothing_unseen(show):
    card = show(CARD.format(""))
    card.notebook.run(2, "ipywidgets.HTML('<p style=\"height: 3000px\">end</p>')")
    card.click().painted()
    card.page.locator("p:text('end')").evaluate("p => p.scrollIntoView({block: 'end'})")
    expect(card.item).not_to_be_in_viewport()
    card.press("1")
    expect(card.item).to_be_in_viewport()
    card.press("2")
    assert card.answers() == [[0, "billing"]]
    card.notebook.run(2, "")


def test_the_list_both_notices_and_the_saved_state_fit_a_small_window(show, shared_notebook):
    page = shared_notebook.page
    usual = page.viewport_size
    page.set_viewport_size({"width": 1366, "height": 680})
    try:
        card = show(CARD.format("['A long text. ' * 900, *'abcdefghijklmnopqrst']"))
        card.press(*"1" * 10)
        card.notebook.execute("project.add_class('new'); project.set_guidelines('Be kind.')")
        expect(card.alert).to_contain_text("The classes have changed")
        expect(card.alert).to_contain_text("The guidelines have changed")
        card.press("h")
        rows = card.root.locator(".dswc-row")
        for part in (card.item, card.alert, card.saved, rows.first, rows.nth(2)):
            expect(part).to_be_in_viewport(ratio=0.99)
    finally:
        page.set_viewport_size(usual)


def test_review_names_whom_a_dispute_waits_for_and_enter_takes_it(show):
    card = show(
        """
        project = make()
        for item, worker, label in [(7, "ann", "bug"), (7, "bob", "other"), (8, "dan", "bug")]:
            project.record(item, worker=worker, label=label)
        project.review()
        """
    )
    expect(card.item).to_contain_text("1 dispute waiting for")
    expect(card.item).to_contain_text("dan")
    card.press("Enter")
    expect(card.item).to_have_text("item 7")
    card.press("2")
    card.notebook.wait_for("project.gold()['label'].to_dict() == {7: 'billing'}")
