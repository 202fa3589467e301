"""Two candidates side by side: in a notebook by keyboard, and through a link on a phone."""

import pandas as pd
from playwright.sync_api import expect

import ds_widget as dsw
from tests.browser.colleague_page import PHONE, Colleague

PANDALM = """
rows = pd.read_csv({file!r}, index_col=0).dropna().query("left != right")
rows = rows[rows["left"].str.len().between(200, 900)].head(8)
project = make(rows, dsw.Pair("left", "right", systems=("left_system", "right_system")))
project.annotate("ann")
"""


def sides_of(card):
    return [card.root.get_by_role("group", name=name, exact=True) for name in ("Left", "Right")]


def test_arrows_and_digits_choose_the_answer_that_is_on_that_side(show, data):
    card = show(PANDALM.format(file=str(data / "pairs/pandalm/items.csv")))
    sides, chosen = sides_of(card), []
    systems = card.notebook.evaluate("rows[['left_system', 'right_system']].values.ravel()")
    for key, side in [("ArrowLeft", 0), ("ArrowRight", 1), ("1", 0), ("2", 1)] * 2:
        card.painted()
        left, right = (each.bounding_box() for each in sides)
        assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
        assert not any(name in card.root.inner_html() for name in systems)
        chosen.append(sides[side].locator(".dswc-text").text_content())
        card.press(key)
    rows = dict(card.notebook.evaluate("list(rows.to_dict('index').items())"))
    assert [rows[item][label] for item, label in card.answers()] == chosen


def test_two_chats_are_a_swipe_apart_on_a_phone(serve, device):
    def chat(word):
        reply = f"**{word}.** " + "Here is why, at some length. " * 12
        return [{"role": "user", "content": "Tea?"}, {"role": "assistant", "content": reply}]

    rows = [
        {"gpt4": chat("Yes"), "task": f"Be helpful {i}", "claude": chat("No")} for i in range(2)
    ]
    site = serve(pd.DataFrame(rows), classes=dsw.Pair("gpt4", "claude"))
    ann = Colleague(device(**PHONE), site.link("ann"))
    left, right = sides_of(ann)
    for part in left, right, *ann.classes.all():
        expect(part).to_be_in_viewport()
    expect(ann.item.get_by_text("Tea?")).to_have_count(1)
    assert "gpt4" not in ann.root.inner_html()
    assert ann.item.get_by_text("Be helpful").bounding_box()["y"] < left.bounding_box()["y"]
    right.scroll_into_view_if_needed()
    expect(right.locator("strong")).to_be_in_viewport(ratio=1)
    meant = "left" if right.locator("strong").inner_text() == "Yes." else "right"
    for name in "right", "tie":
        ann.painted()
        ann.button(name).tap()
    ann.all_saved()
    assert [label for _, _, label in site.answers()] == [meant, "tie"]
