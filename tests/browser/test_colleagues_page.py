"""The colleagues' page in a browser, against `ds-widget serve`."""

import re
from contextlib import closing

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

import ds_widget as dsw
from tests.browser.colleague_page import PHONE, REACTION_MS, Colleague
from tests.browser.harness import until
from tests.views.server.running import ServerProcess


def test_two_people_read_the_guidelines_and_label_while_the_lead_watches(serve, device):
    site = serve(4)
    site.project.set_guidelines("Pick **one** class.")
    people = {name: Colleague(device(), site.link(name)) for name in ("ann", "bob")}
    given, heard, board = [], [], site.project.dashboard()
    board.on_annotation(lambda new: heard.append([new.item_id, new.worker, new.label]))
    for name, person in people.items():
        expect(person.page.get_by_role("heading")).to_have_text(f"Hello, {name}")
        expect(person.page.locator("strong")).to_have_text("one")
        expect(person.root).to_have_count(0)
        person.page.keyboard.press("Enter")
        given += [[item, name, "billing"] for item in person.label(*"2222")]
        person.all_saved()
    until(lambda: len(heard) == 8, "the lead's dashboard")
    board.close()
    assert heard == site.answers() == given
    people["ann"].page.reload()
    expect(people["ann"].item).to_contain_text("All done on your side")


def test_every_kind_of_question_is_answered_by_finger_on_a_phone(serve, device, tmp_path):
    Image.new("RGB", (1600, 1200), "teal").save(tmp_path / "photo.png")
    row = {"text": ["A long review. " * 4], "photo": [tmp_path / "photo.png"], "pay": ["secret"]}
    questions = {"topic": ["a", "b"], "stars": dsw.Scale(range(1, 6)), "tags": dsw.Tags(["x", "y"])}
    site = serve(pd.DataFrame(row), questions=questions)
    site.project.set_display(columns=["photo", "text"])
    site.project.set_guidelines("Look closely.")
    ann = Colleague(device(**PHONE), site.link("ann"))
    ann.page.get_by_role("button", name="Start labelling").tap()
    ann.painted()
    expect(ann.button("Zoom")).to_be_in_viewport()
    assert ann.item.locator("img").evaluate("image => image.naturalWidth") == 1600
    assert ann.page.evaluate("document.documentElement.scrollWidth") == 360
    expect(ann.root).not_to_contain_text("secret")
    expect(ann.item.get_by_text("A long review")).to_be_in_viewport(ratio=1)
    expect(ann.saved).to_be_in_viewport()
    for name in ("b", "4", "y"):
        button = ann.root.locator(".dswc-class", has=ann.page.get_by_text(name, exact=True)).last
        assert button.bounding_box()["height"] >= 44
        button.tap()
    ann.root.locator(".dswc-confirm:visible").last.tap()
    ann.all_saved()
    assert [label for *_, label in site.answers()] == ["b", 4, ("y",)]
    ann.button("My answers").tap()
    expect(row := ann.root.locator(".dswc-row")).to_be_in_viewport(ratio=1)
    row.tap()
    expect(ann.root).to_contain_text("Your answer: b · 4 · y")


def test_answers_across_a_killed_server_are_saved_once(device, tmp_path):
    items = [f"item {i}" for i in range(20)]
    with closing(dsw.Project(tmp_path / "p.dsw", items=items, classes=["a", "b"])) as project:
        server = ServerProcess(project.location)
        try:
            ann = Colleague(device(), project.invite("ann", url=server.url))
            given = ann.label("1")
            ann.all_saved()
            # The next answer is saved, and its reply never arrives.
            ann.page.evaluate("""() => {
                const { send } = WebSocket.prototype;
                WebSocket.prototype.send = function (text) {
                    this.onmessage = null;
                    WebSocket.prototype.send = send;
                    send.call(this, text);
                };
            }""")
            given += ann.label("1")
            until(lambda: len(project.annotations()) == 2, "the second answer")
            server.stop(kill=True)
            expect(ann.alert).to_contain_text("You can go on")
            given += ann.label("2", "2")
            expect(ann.saved).to_have_text("3 unsaved: waiting for the server")
            expect(ann.alert).to_contain_text("Your 3 answers will be kept in this browser")
            server.start()
            ann.all_saved()
            expect(ann.alert).to_be_empty()
            given += ann.label("1")
            ann.all_saved()
        finally:
            server.stop()
        saved = project.events().query("kind == 'label'")
    assert (saved["item_id"].tolist(), "".join(saved["label"])) == (given, "aabba")
    assert len(set(given)) == 5


def test_answers_given_offline_outlive_the_page(serve, device):
    site = serve()
    link, laptop = site.link("ann"), device()
    ann = Colleague(laptop, link)
    ann.all_saved()
    laptop.set_offline(True)
    site.server.stop()
    expect(ann.saved).to_have_text("Disconnected")
    first, second = ann.label("1", "1")
    ann.button("Undo").click()
    assert ann.label("2") == [second]
    ann.page.close()
    site.server.start()
    laptop.set_offline(False)
    tabs = [Colleague(laptop, link) for _ in range(2)]
    for tab in tabs:
        tab.page.reload()
        tab.all_saved()
        expect(tab.root).to_contain_text("2 answered")
        assert tab.shown() not in (first, second)
    assert site.answers() == [[first, "ann", "bug"], [second, "ann", "billing"]]
    assert site.saved() == ["label", "label", "retract", "label"]
    assert tabs[0].page.evaluate("localStorage.length") == 0


def test_a_reload_while_away_saves_the_answer_and_leaves_no_draft_of_it(serve, device):
    site = serve(3, questions={"topic": ["a", "b"], "stars": dsw.Scale([1, 2])})
    ann = Colleague(device(), site.link("ann"))
    ann.page.on("dialog", lambda dialog: dialog.accept())
    ann.all_saved()
    site.server.stop()
    expect(ann.saved).to_have_text("Disconnected")
    item, _ = ann.label("2", "1")
    ann.page.goto("about:blank")  # the browser's own error page would load again by itself
    site.server.start()
    ann.page.go_back()
    expect(ann.root).to_contain_text("1 answered")
    ann.all_saved()
    expect(ann.alert).to_be_empty()
    assert ann.shown() != item
    assert site.answers() == [[item, "ann", "b"], [item, "ann", 1]]


def test_a_revoked_link_stops_on_the_open_page(serve, device):
    site = serve()
    context, addresses = device(), []
    context.on("request", lambda request: addresses.append(request.headers.get("referer", "")))
    link = site.project.invite("ann", url=site.server.url + "team/label")
    ann = Colleague(context, link)
    ann.label("1")
    ann.all_saved()
    site.project.revoke("ann")
    expect(ann.page.get_by_role("alert")).to_contain_text(re.compile("revoked.*were saved"))
    expect(ann.root).to_have_count(0)
    ann.page.keyboard.press("1")
    ann.page.reload()
    expect(ann.page.get_by_role("alert")).to_contain_text("revoked")
    assert site.saved() == ["label"]
    assert set(addresses) == {""}


def write_note(card, text):
    card.press("n")
    card.page.keyboard.type(text)
    card.page.keyboard.press("Enter")


def test_what_a_phone_did_later_stands_when_a_laptop_with_a_fast_clock_returns(serve, device):
    site, laptop = serve(), device()
    laptop.add_init_script("const now = Date.now; Date.now = () => now() + 3_600_000")
    ann = Colleague(laptop, link := site.link("ann"))
    ann.all_saved()
    laptop.set_offline(True)
    expect(ann.saved).to_have_text("Disconnected")
    first, second, *_ = ann.label("1", "1", "s", "1", "u")
    expect(ann.root).to_contain_text("2 answered · 1 skipped · 17 to go")
    expect(ann.alert).to_contain_text("You can go on. Your 2 answers and 1 skip will be kept")
    phone = Colleague(device(), link)
    assert phone.shown() == first
    write_note(phone, "on second thoughts")
    phone.label("2")
    phone.all_saved()
    laptop.set_offline(False)
    ann.all_saved()
    expect(ann.alert).to_contain_text(f"“item {first}”: You answered “billing” later")
    assert site.answers() == [[first, "ann", "billing"], [second, "ann", "bug"]]
    assert site.project.annotations()["note"].iloc[0] == "on second thoughts"


def test_drafts_and_unsaved_answers_outlive_the_page_and_its_link(serve, device):
    site, laptop = serve(100, questions={"topic": ["a", "b"], "size": ["s", "l"]}), device()
    ann = Colleague(laptop, site.link("ann"))
    ann.all_saved()
    laptop.set_offline(True)
    expect(ann.saved).to_have_text("Disconnected")
    answered, _, begun = ann.label("1", "2", "2")
    write_note(ann, "half a thought")
    site.project.revoke("ann")
    laptop.set_offline(False)
    told = ann.page.get_by_role("alert")
    expect(told).to_contain_text(re.compile("revoked.*Your 1 answer will be kept.*typed or chose"))
    expect(told).not_to_contain_text("were saved")
    ann.page.close()
    bob = Colleague(laptop, site.link("bob"))
    bob.all_saved()
    bob.page.close()
    assert site.answers() == []
    site.project.prioritize([item for item in range(100) if item != begun])
    ann = Colleague(laptop, site.link("ann"))
    expect(ann.root.get_by_label("Note", exact=True).first).to_have_value("half a thought")
    ann.page.wait_for_timeout(REACTION_MS)
    assert ann.label("1") == [begun]
    ann.all_saved()
    assert [(item, label) for item, _, label in site.answers()] == [
        (answered, "a"),
        (answered, "l"),
        (begun, "b"),
        (begun, "s"),
    ]
    assert site.project.annotations()["note"].iloc[-1] == "half a thought"


def test_an_open_page_follows_a_hidden_column_an_edit_and_a_removal(serve, device):
    rows = [{"text": f"item {i} ", "source": f"source-{i}"} for i in range(20)]
    site = serve(rows)
    ann = Colleague(device(), site.link("ann"))
    [answered] = ann.label("1")
    ann.all_saved()
    expect(ann.item).to_contain_text("source-")
    site.project.set_display(columns="text")
    expect(ann.item).not_to_contain_text("source-")
    ann.press("u")
    assert ann.item.inner_text().strip() == f"item {answered}"
    ann.all_saved()
    # The key comes in the frame after the new text, as one that was meant for the old would.
    ann.root.evaluate("""card => new MutationObserver((_, observer) => {
        if (!card.textContent.includes("edited")) return;
        observer.disconnect();
        const press = () => card.dispatchEvent(new KeyboardEvent("keydown", {key: "1"}));
        requestAnimationFrame(() => requestAnimationFrame(press));
    }).observe(card, {childList: true, subtree: true})""")
    site.project.edit_items({answered: rows[answered] | {"text": "edited"}})
    expect(ann.alert).to_contain_text("This item has changed")
    expect(ann.root).to_contain_text("was ignored")
    site.project.remove_items([answered])
    expect(ann.alert).to_contain_text("has been removed from the project")
    expect(ann.item).to_contain_text("item")
    assert site.answers() == []


def test_offline_the_page_says_when_it_has_no_further_picture(serve, device, tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(900, 900, 3), dtype=np.uint8)
    paths = [tmp_path / f"{n}.bmp" for n in range(6)]
    for path in paths:
        Image.fromarray(noise).save(path)
    site, laptop = serve(paths), device()
    ann = Colleague(laptop, site.link("ann"))
    ann.painted()
    laptop.set_offline(True)
    expect(ann.alert).to_contain_text("You can go on")
    while "You can go on" in ann.alert.inner_text():
        ann.press("1")
    expect(ann.alert).to_contain_text("The next item has to wait")
    ann.page.keyboard.press("s")
    expect(ann.root).to_contain_text("This item has not arrived")
    laptop.set_offline(False)
    ann.all_saved()
    assert set(site.saved()) == {"label"}
