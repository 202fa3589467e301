"""Set-up and the settings in a page: by keyboard, under a fault, and from a table to an export."""

import json
import re
from contextlib import closing

import pandas as pd
from playwright.sync_api import expect

import ds_widget as dsw

TICKETS = """id,text,true_label,customer_email
1,It crashes,bug,ann.secret@example.org
2,Refund please,billing,bob.secret@example.org
3,No sound,bug,cy.secret@example.org
"""


def open_settings(lab, section):
    lab.button("Settings").click()
    lab.button(section).click()
    expect(lab.screen.get_by_role("heading", name=section)).to_be_visible()


def test_a_true_label_and_an_address_reach_neither_the_llm_nor_the_link(lab, browser):
    (lab.folder / "tickets.csv").write_text(TICKETS)
    lab.label_these("tickets.csv")
    why = "'true_label' (may give the answer away); 'customer_email' (holds personal data)"
    expect(lab.screen).to_contain_text(f"Hidden: {why}")
    lab.screen.get_by_text("A team", exact=True).click()
    card = lab.create_project()
    expect(card.item).not_to_contain_text("secret")

    path, asked = lab.folder / "tickets.dsw", []
    with dsw.Project(path) as project:
        project.label_with(lambda item: asked.append(item) or "bug", worker="llm")
    assert sorted(map(json.dumps, asked)) == sorted(
        json.dumps({"text": text}) for text in ("It crashes", "Refund please", "No sound")
    )

    open_settings(lab, "Colleagues")
    expect(lab.screen).to_contain_text(f"A link shows 'text'. It hides {why}.")
    lab.screen.get_by_label("Their name").fill("bob")
    lab.button("Make a link").click()
    link = lab.screen.locator("[role=status] code").inner_text()
    with closing(browser.new_context()) as device:
        page, frames = device.new_page(), []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
        page.goto(link)
        expect(page.locator(".dswc-item")).to_contain_text(re.compile("crashes|Refund|sound"))
        page.keyboard.press("1")
        expect(page.locator(".dsw-card")).to_contain_text("1 answered")
        expect(page.locator(".dswc-saved")).to_have_text("All saved")
        expect(lab.screen).to_contain_text("Only this computer can reach it. Connected: bob.")
    expect(lab.screen).to_contain_text("Connected: nobody")
    with dsw.Project(path) as project:
        assert project.annotations()["worker"].tolist().count("bob") == 1
    sent = "".join(map(str, frames))
    assert "Refund please" in sent
    assert [word for word in ("secret@", "true_label", "customer_email") if word in sent] == []

    lab.button("Export").click()
    lab.screen.get_by_text("Items with labels").click()
    expect(lab.screen.get_by_label("File name")).to_have_value("tickets-items.csv")
    lab.button("Save").click()
    expect(lab.screen).to_contain_text("Saved tickets-items.csv")
    exported = pd.read_csv(lab.folder / "tickets-items.csv")
    assert exported["label"].notna().all() and len(exported["customer_email"]) == 3


def test_set_up_and_the_settings_keep_the_focus_and_act_only_on_a_sound_form(lab):
    keys, screen = lab.page.keyboard, lab.screen
    (inner := lab.folder / "a" / "b").mkdir(parents=True)
    (inner / "t.csv").write_text(
        "id,text,gpt_sentiment,claude_sentiment\n1,Fine,pos,neg\n2,Bad,neg,neg\n"
    )
    (inner / "long.csv").write_text("item,worker,label,gpt4_label\n1,cy,neg,pos\n1,di,pos,pos\n")

    def press(name):
        """Press Enter on the control that must have the focus by now."""
        expect(screen.get_by_role("button", name=name).last).to_be_focused()
        keys.press("Enter")

    lab.command("ds-widget:new-project")
    screen.get_by_role("button", name="a/ Folder").focus()
    for name in ("a/ Folder", "b/ Folder", "long.csv", "Choose another"):
        press(name)
    expect(screen.get_by_role("button", name="long.csv")).to_be_focused()
    keys.press("Tab")
    press("t.csv")
    expect(lab.button("Choose another")).to_be_focused()
    expect(screen.get_by_label("claude_sentiment holds")).to_have_value('"model"')
    lab.button("Add another question").focus()
    press("Add another question")
    expect(lab.button("Remove")).to_have_count(2)
    expect(lab.button("Add another question")).to_be_focused()
    lab.button("Remove").last.press("Enter")
    expect(lab.button("Add another question")).to_be_focused()
    screen.get_by_label("gpt_sentiment holds").select_option(label="A person's answers")
    screen.get_by_label("gpt_sentiment is saved under").fill("cy")
    lab.create_project()

    open_settings(lab, "Classes")
    for name, typed in (("Name of neg", "pos"), ("Name of pos", "neg"), ("New name", "a, b")):
        screen.get_by_label(name).fill(typed)
    keys.press("Enter")
    expect(screen.get_by_label("New name")).to_have_value("")
    expect(screen).to_contain_text("Added “a”, “b”")
    expect(screen.get_by_label("New name")).to_be_focused()
    lab.button("Remove a").press("Enter")
    press("Cancel")
    expect(lab.button("Remove a")).to_be_focused()

    lab.button("Import").click()
    screen.get_by_role("button", name="long.csv").click()
    screen.get_by_role("combobox", name="Workers").select_option(label="None")
    screen.get_by_role("combobox", name="Labels").select_option(label="gpt4_label")
    expect(screen.get_by_label("gpt4_label holds")).to_have_value('"model"')
    screen.locator(".dsw-section").get_by_role("button", name="Import", exact=True).click()
    expect(screen).to_contain_text("Imported long.csv")
    with dsw.Project(inner / "t.dsw") as project:
        kinds = project.workers()["kind"].to_dict()
        assert kinds == {"cy": "person", "claude_sentiment": "model", "gpt4_label": "model"}
        assert project.annotations().query("worker == 'cy'")["label"].tolist() == ["neg", "pos"]
