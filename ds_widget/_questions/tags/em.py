"""Expectation-maximisation for tags. Given the workers' rates, each tag is judged on its own."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.beliefs import lone_answers
from ds_widget._model.em import MAX_ROUNDS, MIN_ROUNDS, REGRESS_EVERY, TOLERANCE, WORK, OnRound
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._questions.tags.evidence import tick_shares
from ds_widget._questions.tags.prior import TagPrior, TagRegression, outside
from ds_widget._questions.tags.rates import TagRates, Tally
from ds_widget._questions.tags.tuning import TAG_TUNING


def solve_tags(
    votes: Votes, sets: Mask, weight: Floats, *, quick: bool, on_round: OnRound | None
) -> tuple[TagRates, TagPrior, Floats]:
    """Run EM from the vote. `weight` is that of each answer of a person.

    Returns the rates, the prior and the beliefs (items, states).
    """
    answers, gold = votes.answers, votes.evidence.gold
    judged = (votes.n_people > 0) | (gold != NONE)
    heard = judged | votes.has_model
    # Models speak for an item until a person has.
    present = tick_shares(votes, sets, np.where(judged[answers.item], weight, votes.weight))
    present[gold != NONE] = sets[gold[gold != NONE]]
    use = _shares(present, heard)
    rates = TagRates.of_strangers(answers.n_workers, use)
    prior = TagPrior.unfitted(answers.n_workers, use)

    tally, lone = Tally(answers, sets, weight), lone_answers(votes, votes.count(votes.vouched))
    has_both = (votes.has_model & judged).any()
    regression = TagRegression(votes, sets, judged, prior) if has_both else None
    by_models = prior.log_odds(votes, sets)
    offset = outside(votes.evidence)
    # The first round takes everybody for a stranger.
    ticks = totals = np.zeros((answers.n_workers, 2, len(use)))
    affordable = 0 if quick else WORK // (4 * len(answers) * len(use) + 1)
    for done in range(int(np.clip(affordable, MIN_ROUNDS, MAX_ROUNDS))):
        scores = tally.log_ratios(rates.chances(slice(None), ticks, totals))
        pin(scores, gold, sets)
        if regression and done % REGRESS_EVERY == 0:
            prior = regression.improved(prior, scores[regression.items])
            by_models = prior.log_odds(votes, sets)
        scores += np.where(votes.has_model[:, None], by_models, prior.share_odds + offset)
        uphold(scores, lone[0], sets[lone[1]])
        belief, before = as_states(expit(scores)), totals
        ticks, totals = tally.counts(belief)
        rates = rates.improved(ticks, totals)
        shares = _shares(belief[:, len(use) :], heard)
        prior = replace(prior, class_shares=shares + TAG_TUNING.vote_anchor * (use - shares))
        if on_round:
            on_round()
        if done + 1 >= MIN_ROUNDS and np.abs(totals - before).sum() <= TOLERANCE * ticks.sum():
            break
    return rates, prior, belief


def as_states(present: Floats) -> Floats:
    """Turn the tags' probabilities (rows, tags) into those of the states."""
    return np.hstack([1 - present, present])


def pin(log_odds: Floats, gold: Codes, sets: Mask) -> None:
    """Make the gold certain in log-odds (rows, tags), in place."""
    log_odds[gold != NONE] = np.where(sets[gold[gold != NONE]], np.inf, -np.inf)


def uphold(log_odds: Floats, items: Codes, ticked: Mask) -> None:
    """Make some items' tags lean as they were ticked, in log-odds (items, tags), in place."""
    sign = np.where(ticked, 1, -1)
    log_odds[items] = sign * np.maximum(sign * log_odds[items], TUNING.lone_margin)


def _shares(present: Floats, heard: Mask) -> Floats:
    """Before any answer, an item is taken to have about one tag."""
    start = 1 / (present.shape[1] + 1)
    shares: Floats = (heard @ present + 2 * start) / (np.count_nonzero(heard) + 2)
    return shares
