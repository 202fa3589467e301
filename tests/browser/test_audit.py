"""An audit in the plugin's tab, with no code."""

import re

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
    expect(summary).to_contain_text("inferred from agreement")

    lab.button("Go on with the audit").click()
    card = lab.ready_card()
    expect(card.root).to_contain_text("Blind audit")
    expect(screen.locator(".dsw-dashboard > :visible")).to_have_count(1)
    expect(card.root).not_to_contain_text(re.compile("bob|secret|%"))
    lab.answer("1", "u")
    for item in sample[:5]:
        expect(card.item).to_have_text(f"item {item}")
        lab.answer(str(job.truth[item] + 1))

    lab.button("Back to the dashboard").click()
    expect(screen).to_contain_text("7 items still to answer")
    lab.button("Go on with the audit").click()
    lab.ready_card()
    lab.answer(*(str(job.truth[item] + 1) for item in sample[5:]))
    expect(card.root).to_contain_text("of the labels are right (95% interval")
    lab.button("Back to the dashboard").click()
    expect(summary).to_contain_text("audited accuracy")
    expect(lab.button("Audit 48 more")).to_be_visible()
    with dsw.Project(path) as project:
        assert project.gold()["label"].to_dict() == job.truth[sample].to_dict()
        assert set(project.events().query("kind == 'audit'")["worker"]) == {"ann"}
