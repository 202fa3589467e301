from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.io.readers.samples import noticed
from tests.jupyter import scenes
from tests.kinds.pair.arena import TRUTH, answers_by, items_of, project_of


def test_the_ranking_finds_the_scores_and_shows_on_the_dashboard_and_in_the_report(tmp_path):
    items = items_of()
    project = project_of(items, answers_by("ann", items))
    table = project.ranking()
    assert table.index.tolist() == TRUTH.index.tolist()
    assert table["score"].mean() == pytest.approx(0, abs=1e-9)
    assert table["rank"].tolist() == [1, 2, 3, 4]
    assert table["rank"].between(table["rank_low"], table["rank_high"]).all()
    assert (table.loc["dog", "rank_low"] > 2, set(table["n_comparisons"])) == (True, {120})
    with closing(project.dashboard()) as dashboard:
        assert len(dashboard.panels["ranking"].rows.dots.x) == 4
        assert "ant" in scenes.text(dashboard.panels["ranking"])
    assert "<h2>Ranking</h2>" in project.report(tmp_path / "report.html").read_text()


def test_the_intervals_mostly_hold_the_true_scores():
    items, held = items_of(120), []
    for seed in range(25):
        table = project_of(items, answers_by("ann", items, seed=seed)).ranking().loc[TRUTH.index]
        held += TRUTH.between(table["score_low"], table["score_high"]).tolist()
    assert np.mean(held) >= 0.88


def test_more_answers_on_the_same_pairs_or_prompts_narrow_the_intervals_little():
    def width(items, *answers):
        table = project_of(items, *answers).ranking()
        return (table["score_high"] - table["score_low"]).mean()

    items = items_of()
    answers = answers_by("ann", items)
    copies = [answers.assign(worker=f"copy {n}") for n in range(5)]
    assert width(items, *copies) > 0.9 * width(items, answers)
    again = pd.concat([items] * 4, ignore_index=True)
    repeated = pd.concat([answers] * 4, ignore_index=True).assign(item_id=again.index)
    assert width(again, repeated) > 1.6 * width(again.drop(columns="prompt"), repeated)


def test_guessers_count_for_little():
    items = items_of(1200, n_prompts=200)
    honest = [answers_by(name, items, seed=seed) for seed, name in enumerate(["ann", "bob"])]
    guesses = [answers_by(f"guess {n}", items, 0 * TRUTH, seed=5 + n) for n in range(2)]
    score = project_of(items, *honest, *guesses).ranking()["score"]
    assert (score - TRUTH).abs().max() < 0.2


@pytest.mark.filterwarnings("ignore:.*taken for a model")
def test_a_judges_ranking_says_whose_it_is_and_people_correct_it():
    items = items_of(600, n_prompts=100)
    vain = TRUTH.mask(TRUTH.index == "dog", 3)
    project = project_of(items, answers_by("gpt-4o", items, vain))
    table, notice = noticed(project.ranking)
    assert (table.index[0], set(table["basis"])) == ("dog", {"models"})
    assert "Only models have answered" in notice
    project.record_many(answers_by("ann", items[:200], seed=1))
    table, notice = noticed(project.ranking)
    assert (table.index[-1], set(table["basis"]), notice) == ("dog", {"people"}, "")


def test_systems_that_never_met_are_not_ranked_against_each_other():
    sides = [("ant", "bee"), ("cat", "dog"), ("eel", "ant"), ("ant", "ant"), ("ant", None)] * 4
    items = pd.DataFrame(sides, columns=["system_a", "system_b"]).assign(a="One", b="Two")
    items.loc[0, "b"] = " "
    answers = pd.DataFrame({"item_id": items.index, "worker": "ann", "label": "left"})
    table, notice = noticed(project_of(items, answers[items["system_a"] != "eel"]).ranking)
    assert table["rank"].tolist() == [1, 2, 1, 2, pd.NA]
    assert table["group"].tolist() == [1, 1, 2, 2, pd.NA]
    assert "2 groups that were never compared" in notice
    assert "4 pairs with no system named; 4 pairs of a system with itself; 1 pair with an" in notice


def test_only_a_pair_with_systems_has_a_ranking():
    items = items_of(6)
    assert project_of(items).ranking()["score"].isna().all()
    with pytest.raises(dsw.InputError, match="nothing to rank"):
        project_of(items, pair=dsw.Pair("a", "b")).ranking()
    with pytest.raises(dsw.InputError, match="this question is none"):
        project_of(items, pair=["x", "y"]).ranking()
    questions = {
        "safe": ["yes", "no"],
        "better": dsw.Pair("a", "b", systems=("system_a", "system_b")),
    }
    assert len(dsw.Project.in_memory(items=items, questions=questions).ranking()) == 4


def test_routing_favours_systems_whose_order_is_open_and_keeps_the_others():
    items = items_of(1800, n_prompts=300)
    close = pd.Series({"ant": 2.5, "bee": 0, "cat": 0, "dog": -2.5})
    project = project_of(items, answers_by("ann", items[:300], close))
    served = items.loc[project.suggest(150, worker="ann")["item_id"]]
    meetings = served[["system_a", "system_b"]].apply(frozenset, axis=1).value_counts()
    assert (meetings.index[0], len(meetings)) == ({"bee", "cat"}, 6)
    assert meetings.iloc[0] > 60


def test_pairs_are_spread_evenly_over_the_systems_and_their_sides():
    systems = list("abcdefg")
    for n in (21, 50, 210):
        items = items_of(n, systems)
        counts = pd.concat([items["system_a"], items["system_b"]]).value_counts()
        assert (len(items), counts.max() - counts.min() <= 2) == (n, True)
        assert not items.duplicated().any()
    assert np.ptp(items["system_a"].value_counts()) == 0
    assert items.equals(items_of(210, systems))
    outputs = pd.DataFrame({"q": "Hi", "by": ["x", "y", "z"], "text": ["Hey", "", "Yo"]})
    pairs, notice = noticed(dsw.make_pairs, outputs, prompt="q", system="by", output="text")
    assert (len(pairs), "Left out 1 row" in notice) == (1, True)
    with pytest.raises(dsw.InputError, match="Did you mean 'text'"):
        dsw.make_pairs(outputs, prompt="q", system="by", output="texts")
