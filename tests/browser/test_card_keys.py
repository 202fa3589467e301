"""What keys and clicks do on the card."""

from playwright.sync_api import expect

CARD = "project = make({}); widget = project.annotate('ann', panels=False{}); widget"
TWELVE = "cat catfish dog duck eel émeu fox goat hen ibis jay 10".split()  # noqa: SIM905


def card_of(show, project="", options=""):
    return show(CARD.format(project, options and f", {options}"))


def test_a_key_after_the_last_item_does_nothing_and_undo_brings_that_item_back(show):
    card = card_of(show, "2")
    card.press("1", "2")
    expect(card.item).to_contain_text("All done")
    card.press("3")
    assert card.answers() == [[0, "bug"], [1, "billing"]]
    expect(card.alert).to_be_empty()
    card.press("u")
    expect(card.item).to_have_text("item 1")
    assert card.answers() == [[0, "bug"]]


def test_a_held_key_and_a_key_that_beats_the_paint_are_refused(show):
    card = card_of(show)
    card.painted()
    card.root.evaluate(
        """card => {
            for (const key of "12") card.dispatchEvent(new KeyboardEvent("keydown", {key}));
        }"""
    )
    for _ in range(4):
        card.painted()
        card.page.keyboard.down("3")
    card.page.keyboard.up("3")
    assert [label for _, label in card.answers()] == ["bug", "other"]


def test_each_of_twelve_classes_can_be_chosen_by_keyboard(show):
    card = card_of(show, f"30, {TWELVE}")
    for name in TWELVE[:-1]:
        card.painted()
        card.page.keyboard.type(name.replace("é", "e") + "\n")
    card.press("/", "1", "0", "Enter", "9", "c", "ArrowDown", "Enter")
    card.press("z", "z", "Enter", "Backspace", "Backspace", "Backspace")
    assert [label for _, label in card.answers()] == [*TWELVE, "hen", "catfish"]
    expect(card.root).to_be_focused()


def test_chosen_keys_win_over_commands_and_are_listed(show):
    card = card_of(show, "", "keys={'bug': 'b', 'other': 's'}")
    card.press("b", "S", "2", "ArrowRight", "?")
    assert [label for _, label in card.answers()] == ["bug", "other", "billing"]
    expect(card.root).to_contain_text("3 answered · 1 skipped")
    expect(card.root.get_by_role("group", name="Keys")).to_contain_text("S3other")


def test_a_worker_leaves_a_note_then_goes_back_and_changes_that_answer(show):
    card = card_of(show)
    card.press("n")
    card.page.keyboard.type("unsure: 1 or 2\n")
    card.press("1", "2", "h")
    expect(card.root.locator(".dswc-row")).to_have_count(2)
    upcoming = card.item.text_content()
    card.press("ArrowDown", "Enter")
    expect(card.item).to_have_text("item 0")
    expect(card.button("bug")).to_have_attribute("aria-current", "true")
    card.press("3")
    expect(card.item).to_have_text(upcoming)
    [*_, (item, label, note, seconds)] = card.answers(["item_id", "label", "note", "seconds"])
    assert (item, label, note) == (0, "other", "unsure: 1 or 2")
    assert seconds > 0
    card.press("Control+z")
    assert sorted(card.answers())[0] == [0, "bug"]


def test_buttons_work_and_leave_the_keys_with_the_card_until_escape(show):
    card = card_of(show)
    cells = card.notebook.sources()
    for name in ["billing", "Skip", "other", "Undo"]:
        card.painted()
        card.button(name).click()
        expect(card.root).to_be_focused()
    card.press("x", "d", "d", "0", "0")
    card.item.focus()  # Firefox would tab on from the last click
    card.press("Tab", "x", "Enter")
    assert [label for _, label in card.answers()] == ["billing", "bug"]
    assert card.notebook.sources() == cells
    card.press("Escape")
    expect(card.page.locator(".jp-Cell").nth(1)).to_be_focused()


def test_the_card_asks_for_a_name(show):
    card = show("project = make(); widget = project.annotate(panels=False); widget")
    card.page.keyboard.type("Ann Lee\n")
    expect(card.item).to_have_text("item 0")
    card.press("1")
    assert card.answers(["worker", "label"]) == [["Ann Lee", "bug"]]


def test_review_shows_the_answers_and_a_key_settles_the_item(show):
    card = show(
        """
        project = make(policy=dsw.Policy(max_labels=2))
        project.record(7, worker="ann", label="bug", note="a crash")
        project.record(7, worker="bob", label="billing")
        project.review()
        """
    )
    expect(card.item).to_have_text("item 7")
    expect(card.root.get_by_role("row", name="ann bug")).to_contain_text("a crash")
    card.press("2")
    expect(card.item).to_contain_text("Nothing left to review")
    assert card.notebook.evaluate("project.gold()['label'].to_dict()") == {"7": "billing"}
    card.press("u")
    expect(card.item).to_have_text("item 7")
    card.notebook.wait_for("project.gold().empty")
