"""A chat on the card, in the table and through a link."""

from playwright.sync_api import expect

from tests.browser.colleague_page import PHONE, Colleague
from tests.browser.table_page import TablePage
from tests.views.card.test_chats import OPENAI

LONG = [{"role": "assistant", "content": f"1. Step\n2. `{'x' * 90}`", "reasoning": "Hmm."}] * 6
FACTS = {"words": ["rain", "travel"], "sources": [{"site": s, "rank": 1} for s in ("yr", "met")]}
ROWS = [{"context": FACTS, "chat": OPENAI + LONG}]
SPEAKERS = ["system", "user", "assistant", "tool · weather", *["assistant"] * 7]


def test_a_chat_shows_as_turns_and_gets_the_windows_room(show):
    card = show(f"project = make({ROWS!r}); project.annotate('ann')")
    expect(card.item.locator(".dswc-speaker")).to_have_text(SPEAKERS)
    expect(card.item.get_by_role("columnheader")).to_have_text(["site", "rank"])
    card.press("?", "?")  # a key brings the whole card into view
    assert card.item.bounding_box()["height"] > 0.6 * card.page.viewport_size["height"]
    expect(card.classes.last).to_be_in_viewport(ratio=1)

    table = TablePage.show(card.notebook, 1, "project.browse('ann')")
    expect(table.rows).to_contain_text(["user: Rain in <b>Oslo</b>?"])
    table.ids.click()
    expect(table.dialog.locator(".dswc-speaker")).to_have_text(SPEAKERS)


def test_a_chat_fits_a_phone(serve, device):
    ann = Colleague(device(**PHONE, color_scheme="dark"), serve(ROWS).link("ann"))
    expect(ann.item.locator(".dswc-speaker")).to_have_text(SPEAKERS)
    assert ann.item.evaluate("item => item.scrollWidth <= item.clientWidth")
    expect(ann.classes.last).to_be_in_viewport(ratio=1)
