"""A worker's own answer on an item that has since been settled."""

import ds_widget as dsw


def test_the_card_says_that_an_item_is_settled_and_offers_to_change_that(make, sit):
    page = sit(project := make(questions={"topic": ["a", "b"], "tags": dsw.Tags(["x"])}), "ann")
    page.request("answer", key=0, choices=[0, []])
    project.set_gold(0, {"topic": "a"})
    assert "settled as “a” for topic" in page.listed[0]["settled"]
    assert page.request("answer", key=0, choices=[0, [0]])["result"] is None
    outcome = page.request("answer", key=0, choices=[1, [0]])["result"]
    assert "stays settled as “a”" in outcome["notice"]
    assert outcome["offer"] == "Settle it as “b” instead"
    gold = project.question("topic").gold
    assert gold()["label"].tolist() == ["a"]
    settled = page.request("settle", key=0)
    assert (gold()["label"].tolist(), len(project.question("tags").gold())) == (["b"], 0)
    page.request("undo", target=settled["seq"])
    assert gold()["label"].tolist() == ["a"]


def test_a_gold_check_is_not_given_away_and_cannot_be_changed(make, sit):
    (project := make(6, gold_rate=0.5)).set_gold(0, "billing")
    page = sit(project, "ann")
    assert page.request("answer", key=0, position=0)["result"] is None
    assert "settled" not in page.listed[0]
    page.request("settle", key=0)
    assert project.gold()["label"].tolist() == ["billing"]
