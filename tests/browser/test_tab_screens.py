"""The tab's screens in a page: what is typed stays, and the keys follow the card."""

from pathlib import Path

from playwright.sync_api import expect

import ds_widget as dsw


def test_typing_outlasts_a_busy_kernel_and_each_views_card_takes_the_keys(lab):
    page, screen = lab.page, lab.screen
    (lab.folder / "t.csv").write_text("id,text\n1,<b>bold</b>\n2,<b>bold</b> too\n")
    lab.label_these("t.csv")
    expect(screen).to_contain_text("<b>bold</b>")

    kernel = lab.kernel_process()
    kernel.suspend()
    try:
        screen.get_by_text("A scale", exact=True).click()
        screen.get_by_label("Classes", exact=True).press_sequentially("low\nhigh")
    finally:
        kernel.resume()
    steps = screen.get_by_label("Steps", exact=True)
    expect(steps).to_have_value("low\nhigh")
    expect(steps).to_be_focused()

    screen.get_by_label("Save as").fill("a/b")
    screen.get_by_label("Your name").fill("ann")
    page.keyboard.press("Enter")
    expect(screen.get_by_label("Save as")).to_be_focused()
    expect(screen.locator("[data-for=file]")).to_contain_text("cannot")
    screen.get_by_label("Save as").fill("mine")
    lab.create_project()

    card = screen.locator(".dsw-card:visible")
    for view, text in (("Review", "Review"), ("Label", "bold")):
        lab.button(view).click()
        expect(card).to_contain_text(text)
        expect(card).to_be_focused()
    page.keyboard.press("2")
    expect(card).to_contain_text("1 answered")

    lab.button("Settings").click()
    lab.button("Export").click()
    with page.expect_download() as download:
        lab.button("Download").click()
    assert download.value.suggested_filename == "mine-consensus.csv"
    assert ",high," in Path(download.value.path()).read_text()
    with dsw.Project(lab.folder / "mine.dsw") as project:
        assert repr(project.questions["label"]) == "Scale(['low', 'high'])"
