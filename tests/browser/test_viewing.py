"""What a card shows beyond an item's text: guidelines, the list of answers, and its endings."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import ds_widget as dsw
from ds_widget._state.content import png_of
from ds_widget._views.card.media import data_url
from tests.browser.colleague_page import PHONE, Colleague
from tests.browser.conftest import IMPORTS

LINES = "A line.\n\n" * 40
GUIDELINES = f"""See [the hard cases](#hard-cases), [nothing](#nowhere) and [notes](notes.md).

![An example](example.png) ![Lost](lost.png) ![Inline]({data_url("image/png", png_of(np.eye(9)))})

|{"Incomprehensibility|" * 6}
|{"-|" * 6}
|{"cell|" * 6}

{LINES}
## Hard cases

{LINES}
"""


def test_guidelines_and_my_answers_work_through_a_link_on_a_phone(serve, device, tmp_path):
    Image.new("RGB", (900, 200), "teal").save(tmp_path / "example.png")
    pictures = [Image.new("RGB", (40, 30), (9 * i, 90, 200 - 6 * i)) for i in range(28)]
    site = serve(pictures, classes=[0, 1])
    site.project.set_guidelines(GUIDELINES)
    for item in range(27):
        site.project.record(item, worker="ann", label=0)
    ann = Colleague(context := device(**PHONE), site.link("ann"))
    page, address = ann.page, ann.page.url

    def read(guidelines):
        for name, width in (("An example", 900), ("Inline", 9)):
            expect(guidelines.get_by_alt_text(name)).to_have_js_property("naturalWidth", width)
        expect(guidelines).to_contain_text("The picture “lost.png” cannot be shown.")
        table = guidelines.get_by_role("group", name="Table")
        assert table.evaluate("t => t.scrollWidth > 600 && t.getBoundingClientRect().right <= 360")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        guidelines.get_by_role("link").tap()
        expect(guidelines.get_by_role("heading", name="Hard cases")).to_be_in_viewport()
        assert (page.url, len(context.pages)) == (address, 1)

    read(page.locator(".dswp-guidelines"))
    page.get_by_role("button", name="Start labelling").tap()
    ann.button("Guidelines").tap()
    read(ann.root)

    ann.button("My answers").tap()
    rows = ann.root.locator(".dswc-row")
    expect(rows.locator("img")).to_have_count(25)
    ann.button("Next page").tap()
    for at in range(2):
        expect(rows).to_contain_text(["No. 2", "No. 1"])
        rows.nth(at).tap()
        ann.press("1")
        expect(rows.nth(at)).to_be_focused()
    expect(rows.locator(".dswc-tag")).to_have_text(["1", "1"])
    assert sorted(item for item, _, label in site.answers() if label == 1) == [0, 1]


def test_a_tabs_endings_lead_to_the_audit_and_the_export(lab):
    options = {"items": ["one", "two"], "classes": [0, 1], "policy": dsw.Policy.solo()}
    dsw.Project(lab.folder / "p.dsw", **options).close()
    card = lab.open_project("p.dsw")
    lab.answer("0", "1")
    card.button("Export").click()
    expect(lab.button("Download")).to_be_visible()
    lab.button("Review").click()
    expect(card.button("Show more")).to_be_visible()
    card.button("Show more").click()
    expect(card.root).to_contain_text("ann answered “0”, and no other person has checked it.")
    card.press("s", "s")
    card.button("Audit the labels").click()
    expect(lab.screen.locator(".dsw-audit")).to_be_visible()


def test_a_saved_notebook_has_a_hint_for_each_widget_and_no_error(server):
    work = (
        "from ds_widget._base import progress; progress.DELAY = 0\n"
        "project = make(); project.set_policy(dsw.Policy.solo())\n"
        "project.record_many(pd.DataFrame(dict(item_id=range(20), worker='ann', label='bug')))\n"
        "project.backup('copy.db');"
    )
    calls = "review()", "audit()", "browse('ann')", "annotate('ann').card"
    cells = [f"project.{call}" for call in calls] + [
        "dsw.replay(project.annotations(), classes=project.classes)"
    ]
    with server.open(IMPORTS, work, *cells) as notebook:
        page = notebook.page
        hints = page.get_by_text("Run this cell again").filter(visible=True)
        errors = page.get_by_text("Error displaying widget").or_(page.get_by_text("Loading widget"))
        notebook.run_all()
        expect(page.locator(".dsw-card")).to_have_count(3)
        expect(hints).to_have_count(0)
        notebook.restart()
        notebook.reload()
        expect(hints).to_have_count(5)
        expect(errors).to_have_count(5)
        expect(errors.filter(visible=True)).to_have_count(0)
