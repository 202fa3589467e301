"""Marking spans by mouse, by keyboard and by finger, in a notebook and through a link."""

import random

from playwright.sync_api import expect

import ds_widget as dsw
from tests.browser.colleague_page import PHONE, REACTION_MS, Colleague

SPANS = dsw.Spans(["PER", "ORG"])
# The middle of the character at a place that is counted in code points.
POINT = """(sheet, at) => {
    const walker = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); at -= [...node.data].length) {
        const points = [...node.data];
        if (at >= points.length) continue;
        const [range, start] = [new Range(), points.slice(0, at).join("").length];
        range.setStart(node, start);
        range.setEnd(node, start + points[at].length);
        const scroller = sheet.closest(".dswc-item"), outer = scroller.getBoundingClientRect();
        const { top, bottom } = range.getBoundingClientRect();
        if (top < outer.top || bottom > outer.bottom) scroller.scrollTop += top - outer.top - 40;
        const box = [...range.getClientRects()].find(({ width }) => width);
        return [box.left + box.width / 2, box.top + box.height / 2];
    }
}"""


def point(card, at):
    card.painted()
    return card.root.locator(".dswc-sheet").first.evaluate(POINT, at)


def drag(card, first, last):
    card.page.mouse.move(*point(card, first))
    card.page.mouse.down()
    card.page.mouse.move(*point(card, last), steps=2)
    card.page.mouse.up()


def marked(card):
    return card.root.locator(".dswc-span").evaluate_all(
        "marks => marks.map(mark => [mark.textContent, mark.dataset.class].join(':'))"
    )


def labels(site):
    return [label for *_, label in site.answers()]


def test_the_mouse_marks_changes_and_removes_spans_in_a_notebook(show):
    card = show("""
        texts = ["😀 **Ann Lee** left Initech for Globex.", "None here."]
        project = make(texts, dsw.Spans(["PER", "ORG"]))
        project.annotate("ann", panels=False, markup="markdown")
    """)
    sources = card.notebook.sources()
    drag(card, 9, 5)
    card.press("2")
    card.page.mouse.dblclick(*point(card, 22))
    card.page.keyboard.down("Alt")
    drag(card, 31, 34)
    card.page.keyboard.up("Alt")
    assert marked(card) == ["Ann Lee:PER", "Initech:ORG", "Glob:ORG"]
    card.page.mouse.click(*point(card, 32))
    card.press("1")
    card.page.mouse.click(*point(card, 22))
    card.button("Remove").click()
    assert marked(card) == ["Ann Lee:PER", "Glob:PER"]
    card.press("u", "Enter", "u")
    assert marked(card) == ["Ann Lee:PER", "Initech:ORG", "Glob:PER"]
    card.press("Enter", "Enter")
    assert card.answers() == [[0, [[4, 11, "PER"], [19, 26, "ORG"], [31, 35, "PER"]]], [1, []]]
    assert card.notebook.sources() == sources


def test_keys_alone_mark_chinese_hebrew_and_a_long_text(serve, device):
    texts = ["我在北京大学。", "דנה לוי עובדת", "word " * 3998 + "Ann\r\nBob's"]
    site = serve(texts, classes=SPANS)
    site.project.prioritize([0, 1, 2])
    ann = Colleague(device(color_scheme="dark"), site.link("ann"))
    right, left = "ArrowRight", "ArrowLeft"
    ann.press(right, right, right, *[f"Shift+{right}"] * 3, "2", "Enter")
    expect(ann.item).to_contain_text("דנה")
    ann.press(left, f"Shift+{left}", "1", left, " ")
    assert point(ann, 0)[0] > point(ann, 8)[0], "marking has turned the text round"
    ann.press(right, "Delete", "Enter")
    expect(ann.item).to_contain_text("word")
    ann.press("End", left, left, "Enter", left, "ArrowUp", "ArrowDown", "Escape")
    expect(ann.root.locator(".dswc-span")).to_be_in_viewport()
    ann.press("Home", ">", ",", "2", "Enter")
    ann.all_saved()
    assert labels(site) == [
        ((2, 6, "ORG"),),
        ((8, 13, "PER"),),
        ((1, 3, "ORG"), (19995, 19998, "PER")),
    ]


def test_a_finger_marks_spans_and_an_edit_drops_their_draft(serve, device):
    rows = [{"title": "News", "body": "Ann Lee left Initech"}]
    questions = {"names": dsw.Spans(["PER", "ORG"], column="body"), "tone": ["good", "bad"]}
    site = serve(rows, questions=questions)
    ann = Colleague(device(**PHONE), site.link("ann"))

    def tap(*places):
        for at in places:
            ann.page.touchscreen.tap(*point(ann, at))

    tap(14, 14)
    assert marked(ann) == ["Initech:PER"]
    site.project.edit_items({0: {"body": "So Ann Lee left Initech"}})
    expect(ann.root.locator(".dswc-span")).to_have_count(0)
    ann.page.wait_for_timeout(REACTION_MS)
    tap(3, 8)
    ann.button("PER").tap()
    tap(17)
    ann.button("ORG").tap()
    ann.button("Confirm 2 spans").tap()
    assert ann.page.evaluate("document.documentElement.scrollWidth") == 360
    ann.button("bad").tap()
    ann.all_saved()
    assert labels(site) == [((3, 10, "PER"), (16, 23, "ORG")), "bad"]


def test_offsets_go_through_the_browser_in_any_script(serve, device):
    rng = random.Random(0)
    ranges = [(0, 0x250), (0x300, 0x370), (0x590, 0x700), (0x900, 0x980), (0x2000, 0x2070)]
    ranges += [(0x4E00, 0x4F00), (0xD800, 0xDC00), (0x1F1E6, 0x1F700), (0x10000, 0x110000)]

    def noise():
        return "".join(chr(rng.randrange(*rng.choice(ranges))) for _ in range(rng.randrange(25)))

    texts = [f"{noise()}\r\nAnn\n{noise()}\n{n}" for n in range(12)]
    site = serve(texts, classes=SPANS)
    ann = Colleague(device(), site.link("ann"))
    for _ in texts:
        ann.painted()
        text = texts[int(ann.item.text_content().rpartition("\n")[2])]
        ann.page.mouse.dblclick(*point(ann, text.index("\r\nAnn\n") + 3))
        ann.press("End", "2", "Enter")
    ann.all_saved()
    for item, _, label in site.answers():
        assert [texts[item][start:end] for start, end, _ in label] == ["Ann", str(item)]
    ann.press("h", "Enter")
    assert marked(ann) == ["Ann:ORG", f"{item}:ORG"]
    assert len(site.answers()) == len(texts)
