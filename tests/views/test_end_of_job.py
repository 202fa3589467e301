"""The figures at the end of a job of simulated workers."""

import html

import pandas as pd

from ds_widget._cli.status import status_text
from ds_widget._work.items.bulk_actions import set_gold_all
from ds_widget._work.review.backend import open_review
from tests.work.audit.jobs import Job


def report(project, folder):
    return html.unescape(project.report(folder / "report.html").read_text("utf-8"))


def test_what_is_left_for_review_is_counted_until_an_audit_shows_its_goal(tmp_path):
    job = Job(n=120, shared=0).answer("ann", "bob")
    project = job.project
    assert project.progress()["labels_needed"] == 0
    n_left = open_review(project._session).waiting()
    left = f"with {n_left} items left for review"
    assert left in status_text(project) and left in report(project, tmp_path)

    project.start_audit(goal=0.6, seed=0)
    while asked := project.audit_queue():
        for item in asked:
            project.record_audit(item, label=job.truth[item])
    assert "none, since the audit has shown its goal" in status_text(project)


def test_the_report_counts_reviewed_items_that_were_audited_and_judges_the_model(tmp_path):
    job = Job(n=120, shared=0).answer("ann", "bob", "rule")
    project = job.project
    project.mark_as_model("rule")
    for item in range(30):
        set_gold_all(project._session, [item], job.truth[item])
    n_both = sum(item < 30 for item in job.audit(40))
    page = report(project, tmp_path)
    assert f"Review had also settled {n_both} of the audit's, so 30 in all." in page
    assert f"{n_both} had been settled in review before" in page
    assert project.compare_models().loc["rule", "verdict"] in page


def test_an_unlabelled_item_is_exported_with_no_probability(tmp_path):
    project = Job(n=4).answer("ann", items=[0, 1]).project
    project.set_gold(2, 0)
    for table, column in {"consensus": "probability", "probabilities": "0"}.items():
        back = pd.read_csv(project.export(tmp_path / f"{table}.csv", table=table))
        assert back[column].isna().tolist() == [False, False, False, True]
