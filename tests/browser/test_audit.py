"""Audits in the plugin's tab, with no code."""

import re

import pandas as pd
from playwright.sync_api import expect

import ds_widget as dsw
from tests.work.audit.jobs import team


def test_the_dashboard_offers_an_audit_whose_card_is_blind_and_then_leads_with_it(lab):
    job, path, screen = team(n=60), lab.folder / "job.dsw", lab.screen
    job.project.record(0, worker="bob", label=1, note="a secret")
    sample = job.audit(12, answered=0)
    job.project.backup(path)
    lab.open_project(path.name)
    lab.button("Dashboard").click()
    summary = screen.locator(".dsw-summary")
    expect(summary).to_contain_text("not audited")

    lab.button("Go on with the audit").click()
    card = lab.ready_card()
    expect(card.root).to_contain_text("Blind audit")
    expect(screen.locator(".dsw-dashboard > :visible")).to_have_count(1)
    expect(card.root).not_to_contain_text(re.compile("bob|secret|%"))
    lab.answer("1", "u")
    for item in sample[:5]:
        expect(card.item).to_have_text(f"item {item}")
        lab.answer(str(job.truth[item]))

    lab.button("Back to the dashboard").click()
    expect(screen).to_contain_text("7 items still to answer")
    lab.button("Go on with the audit").click()
    lab.ready_card()
    lab.answer(*(str(job.truth[item]) for item in sample[5:]))
    expect(card.root).to_contain_text("of the labels are right (95% interval")
    lab.button("Back to the dashboard").click()
    expect(summary).to_contain_text("audited accuracy")
    expect(lab.button("Audit 48 more")).to_be_visible()
    with dsw.Project(path) as project:
        assert project.gold()["label"].to_dict() == job.truth[sample].to_dict()
        assert set(project.events().query("kind == 'audit'")["worker"]) == {"ann"}


def test_a_table_with_an_llms_column_goes_to_a_shown_goal_and_an_export(lab):
    truth = ["bug", "billing"] * 50
    said = [("billing" if n in (4, 40) else label) for n, label in enumerate(truth)]
    table = pd.DataFrame({"text": [f"Ticket number {n}" for n in range(100)], "gpt4_label": said})
    table.to_csv(lab.folder / "tickets.csv", index=False)
    lab.label_these("tickets.csv")
    lab.screen.get_by_label("Import the labels in").check()
    lab.create_project()
    lab.button("Dashboard").click()
    panel = lab.screen.locator(".dsw-audit")
    expect(panel).to_contain_text("Show 99%: every item")
    panel.get_by_label("Goal, in %").fill("85")
    lab.page.keyboard.press("Enter")
    panel.get_by_role("button", name="Show 85%").click()
    card, n_checked = lab.ready_card(), 0
    with dsw.Project(lab.folder / "tickets.dsw") as project:
        classes = project.classes

    def check():
        """Answer the item on screen, unless the card has ended."""
        asking = lab.page.wait_for_function(
            """card => card.innerText.includes("of the labels are right") ? "end"
                : card.innerText.match(/Ticket number (\\d+)/)?.[1]""",
            arg=card.root.element_handle(),
        ).json_value()
        if asking != "end":
            lab.answer(str(classes.index(truth[int(asking)]) + 1))
        return asking != "end"

    while n_checked < 8 and check():
        n_checked += 1
    lab.button("Back to the dashboard").click()
    expect(panel).to_contain_text("has not yet shown its goal of 85%")
    expect(panel.locator(".bqplot")).to_contain_text("Now")
    lab.button("Go on with the audit").click()
    lab.ready_card()
    while check():
        n_checked += 1
    expect(card.root).to_contain_text("At least 85% of the labels are right")
    assert n_checked < 70

    card.root.get_by_role("button", name="Export").click()
    lab.screen.get_by_text("Quality", exact=True).click()
    with lab.page.expect_download() as download:
        lab.button("Download").click()
    [how] = pd.read_csv(download.value.path())["how"]
    assert "by ann" in how and "meets the goal of 85%" in how
