"""The report, the dashboard and the command line say where their figure comes from."""

import html
import re

import ds_widget as dsw
from ds_widget._cli.status import status_text
from tests.jupyter.scenes import click, text
from tests.views.card.page import Page
from tests.work.audit.jobs import Job, models_alone, team
from tests.work.audit.test_sample import ANSWER, several
from tests.work.content import tickets


def report(project, folder):
    """Return the text of the page, and its paragraphs on the method."""
    page = html.unescape(project.report(folder / "report.html").read_text("utf-8"))
    words = " ".join(re.sub("<[^>]*>", " ", page.split("</style>")[1]).split())
    return words, re.findall('<p class="method">(.*)</p>', page)


def test_an_inferred_figure_says_so_and_offers_an_audit(tmp_path):
    project = team(n=150).project
    project.set_gold(0, 0)
    page, [method] = report(project, tmp_path)
    assert "Inferred from agreement" in page
    assert "project.audit(goal=0.95)" in page
    assert page.endswith(method)
    assert "3 people gave 450 answers" in method
    assert "have not been audited" in method
    assert "1 given as known" in method
    assert "%, inferred from agreement" in status_text(project)


def test_an_audited_figure_leads(tmp_path):
    job = team(n=150)
    job.audit(50, answered=40)
    job.project.add_items(["new"])
    accuracy = f"{job.project.quality()['accuracy']:.1%}"
    page, [method] = report(job.project, tmp_path)
    assert re.search(r"[\d.]+%.{17}", page)[0] == f"{accuracy} audited accuracy"
    for words in (accuracy, "40 of 150", "10 items still to answer", "Outside the audit: 1 item"):
        assert words in method
    status = status_text(job.project)
    assert f"Audited accuracy     {accuracy}" in status
    assert "40 of 150 items, 10 items to answer, 1 item outside it" in status


def test_the_method_claims_only_what_was_done(tmp_path):
    job = Job(n=30, policy=dsw.Policy.solo())
    assert report(job.project, tmp_path)[1] == ["No item has been labelled yet."]
    [solo] = report(job.answer("ann").project, tmp_path)[1]
    assert "One person gave 30 answers" in solo
    assert "accuracy is not known" in solo
    assert not re.search("Dawid|alpha|model", solo)

    models_alone(job := Job(n=30))
    [models] = report(job.project, tmp_path)[1]
    assert "2 models ('small', 'large') gave 60 answers" in models
    assert not re.search("Dawid|person|people", models)

    project = several()
    project.record_audit(project.start_audit(1)[0], label=ANSWER, worker="ann")
    topic, stars, tags = report(project, tmp_path)[1]
    assert "An auditor was also one of the workers" in topic
    assert "within one step" in stars
    assert "right on all tags" in tags


def test_an_audit_holds_for_labels_that_the_content_helped_to_choose(tmp_path):
    texts, truth = tickets.tickets(300)
    project = tickets.project_of(texts, tickets.answers(truth, dict.fromkeys("abc", 0.7), each=2))
    for item in project.start_audit(60, seed=0):
        project.record_audit(item, label=truth[item])
    quality, real = project.quality(), tickets.right(project.consensus()["label"], truth)
    assert quality["accuracy_low"] <= real <= quality["accuracy_high"]
    assert "classifier of the items' content" in report(project, tmp_path)[1][0]


def test_the_dashboard_starts_an_audit_and_then_leads_with_it():
    job = team(n=120)
    board = job.project.dashboard()
    panel = board.panels["audit"]
    assert "not audited" in text(board.panels["summary"])
    assert re.search(r"Show 95% : about \d+ checks", text(panel))
    assert "Audit 100 items" in text(panel)
    click(panel, "start")
    card = panel.card
    Page.of_widget(card).finish(lambda key: int(job.truth[key]))
    click(panel, "hide")
    assert card.comm is None
    assert "blind audit of 100 of 120 items" in text(panel)
    assert "Audit 20 more" in text(panel)
    board._redraw()
    assert re.search(r"consensus \d+% audited accuracy", text(board.panels["summary"]))
    board.close()


def test_the_dashboard_warns_when_the_audit_leaves_no_item_done():
    job = team(n=600, skill=0.97, shared=0.3)
    job.audit()
    assert job.project.progress()["done"] == 0
    board = job.project.dashboard()
    assert "lower the target" in text(board.panels["audit"])
    job.project.set_policy(dsw.Policy(target=0.6))
    board._redraw()
    assert "lower the target" not in text(board.panels["audit"])
    board.close()
