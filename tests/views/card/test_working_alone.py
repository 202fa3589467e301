"""How a job ends for one person."""

import pytest

import ds_widget as dsw
from tests.work.content.tickets import CLASSES, project_of, tickets


@pytest.mark.parametrize("learning", [True, False])
def test_review_shows_more_until_every_slip_has_been_offered(sit, learning):
    texts, truth = tickets(150)
    given = truth.copy()
    slips = list(range(5, 150, 19))
    given.iloc[slips] = [CLASSES[CLASSES.index(label) - 1] for label in truth.iloc[slips]]
    frame = given.rename("label").rename_axis("item_id").reset_index().assign(worker="ann")
    project = project_of(texts, frame, None if learning else False, policy=dsw.Policy.solo())
    page, seen, offers = sit(project, review=True), [], []
    while "project.audit(" in page.ending and (offer := page.state["ending"]["offer"]):
        offers.append(offer)
        page.request("more")
        keys = page.queue
        assert 0 < len(keys) <= 20
        seen += keys
        for key in keys:
            page.request("answer", key=key, position=CLASSES.index(truth.iloc[key]))
    assert offers[-1] == "Show more" and sorted(seen) == list(range(150))
    assert project.consensus()["label"].tolist() == truth.tolist()
    if learning:
        assert len(set(slips) & set(seen[:50])) >= 7


def test_a_card_leads_on_to_the_audit_and_the_export_once_nobody_is_awaited(make, sit):
    project = make(2)
    project.record(0, worker="bob", label="bug")
    page = sit(project, "ann")
    page.finish(lambda key: 0)
    assert "waiting for bob" in page.ending and "project.audit(" not in page.ending
    project.set_policy(dsw.Policy.solo())
    assert "project.audit(" in page.ending and "project.export(" in page.ending
