"""Every kind, on the card, through a link, in the table, on the dashboard and in the report."""

import asyncio
import html
from contextlib import closing

from tests.jupyter import scenes
from tests.kinds.job import DISPUTED, N_ANSWERED
from tests.views.card.page import Page
from tests.views.server.running import ServerThread, Visitor
from tests.views.table.table import Table
from tests.work.support import answers_of


def as_sent(job, label):
    """Return the fields in which a page sends a label."""
    return {"choices": [job.coded(label)]}


def test_the_card_saves_an_answer_and_undoes_it(any_job):
    project = any_job.new()
    page = Page.of(project, "ann")
    with closing(page.controller):
        key = page.queue[0]
        saved = page.request("answer", key=key, **as_sent(any_job, any_job.labels[1]))
        assert answers_of(project) == {(key, "ann"): any_job.as_saved(project, any_job.labels[1])}
        assert len(page.listed) == 1
        page.request("undo", target=saved["seq"])
        assert answers_of(project) == {}


def test_review_shows_each_answer_and_settles_the_item(any_job):
    project = any_job.answered()
    page = Page.of(project, review=True)
    with closing(page.controller):
        page.request("get", key=DISPUTED)
        assert DISPUTED in page.queue
        assert len({str(answer["label"]) for answer in page.items[DISPUTED]["answers"]}) == 3
        page.request("answer", key=DISPUTED, **as_sent(any_job, any_job.labels[1]))
    assert project.gold()["label"].to_dict() == {DISPUTED: any_job.labels[1]}


def test_the_audits_card_takes_an_answer(job):
    project = job.answered()
    project.start_audit(n=5, seed=0)
    page = Page.of(project, "lead", audit=True)
    with closing(page.controller):
        key = page.queue[0]
        page.request("answer", key=key, **as_sent(job, job.labels[1]))
    assert project.gold()["label"].to_dict() == {key: job.labels[1]}


def test_a_colleague_answers_through_a_link(job):
    project = job.new()
    server = ServerThread(project.location)

    async def visit():
        try:
            ann = await Visitor(project.invite("ann", url=server.url)).connect()
            return await ann.ask("answer", key=ann.queue["keys"][0], **as_sent(job, job.labels[1]))
        finally:
            Visitor.leave_all()

    try:
        assert "error" not in asyncio.run(visit())
    finally:
        server.stop()
    assert list(answers_of(project).values()) == [job.as_saved(project, job.labels[1])]


def test_the_table_shows_each_label_and_sorts_by_any_column(any_job):
    project = any_job.answered()
    table = Table(project.browse("lead"))
    with closing(table.widget):
        for item in (3, 1):
            [row] = (row for row in table.rows if row["Item"] == str(item))
            words = any_job.kind.describe(any_job.truth(item), any_job.sample.item(item))
            assert all(word in " ".join(row.values()) for word in words.split(", "))
        for title in table.rows[0]:
            assert len(table.find(sort=title)) > N_ANSWERED


def test_the_dashboard_and_the_report_show_the_workers(any_job):
    project = any_job.answered()
    project.set_gold(1, any_job.labels[1])
    with closing(project.dashboard()) as dashboard:
        assert not [each.problem for each in scenes.markups(dashboard) if each.problem]
        assert "ann" in scenes.text(dashboard)
    page = html.unescape(any_job.whole.report(any_job.folder / "report.html").read_text())
    assert "ann" in page
    assert any_job.kind.describe(any_job.labels[1], any_job.sample.item(DISPUTED)) in page
