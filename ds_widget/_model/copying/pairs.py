"""Finds people who repeat another, by a likelihood-ratio test on a few suspect pairs.

Residuals of an independent fit cannot show this: with few workers, that fit takes a copying pair
for two near-perfect ones and leaves no residual. So each hypothesis is fitted afresh.
"""

from dataclasses import replace

import numpy as np

from ds_widget._model.answers import NONE, Codes, Mask
from ds_widget._model.copying.suspects import Suspect, find_suspects
from ds_widget._model.em import OnRound, Solution, solve
from ds_widget._model.evidence import Evidence
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

SAMPLE = 200_000  # answers * classes that the tests may use
FLAG_RATIO = 0.6  # few honest pairs are this close


def find_leaders(evidence: Evidence, *, hard: bool, on_round: OnRound | None) -> tuple[Codes, Mask]:
    """Return whom each worker repeats, or NONE, and whether that is sure enough for a flag.

    Only people's answers and gold are heard, so that no model gets a person accused.
    """
    answers, n_workers = evidence.answers, evidence.answers.n_workers
    people = replace(evidence, answers=answers.take(evidence.team.people[answers.worker]))
    pairs = find_suspects(people.answers, people.gold, people.team.group)
    flagged = np.zeros(n_workers, bool)
    if not pairs:
        return _leaders(pairs, n_workers), flagged
    votes = Votes(_sample(people, pairs))

    def fit(pairs: list[Suspect]) -> Solution:
        return solve(votes, _leaders(pairs, n_workers), hard=hard, on_round=on_round)

    # All suspects go in at once, since a third copy would vouch for the other two.
    best = fit(pairs)
    while (strong := [p for p in pairs if best.share[p.follower] >= TUNING.copy_share]) != pairs:
        pairs = strong
        if pairs:
            best = fit(pairs)
    for pair in pairs[::-1]:  # the weakest first
        others = [other for other in pairs if other != pair]
        rival = fit(others)
        gain, share = best.log_likelihood - rival.log_likelihood, best.share[pair.follower]
        if gain < np.interp(pair.ratio, (0, 1), TUNING.copy_gain) or share < TUNING.copy_share:
            pairs, best = others, rival
        elif gain >= TUNING.copy_flag_gain and share >= TUNING.copy_flag_share:
            flagged[pair.follower] = pair.ratio < FLAG_RATIO
    return _leaders(pairs, n_workers), flagged


def _leaders(pairs: list[Suspect], n_workers: int) -> Codes:
    leader = np.full(n_workers, NONE)
    for pair in pairs:
        leader[pair.follower] = pair.leader
    return leader


def _sample(evidence: Evidence, pairs: list[Suspect]) -> Evidence:
    """Cut a large project down to the followers' items that have gold or the most answers."""
    answers = evidence.answers
    if len(answers) * answers.n_classes <= SAMPLE:
        return evidence
    size = answers.per_item()
    telling = np.where(evidence.gold != NONE, answers.n_workers + 1, size)
    room = SAMPLE / answers.n_classes / len(pairs)
    keep = np.zeros(answers.n_items, dtype=bool)
    for pair in pairs:
        items = answers.item[answers.worker == pair.follower]
        items = items[np.lexsort((items, -telling[items]))]
        keep[items[np.cumsum(size[items]) <= room]] = True
    return evidence.on(keep)
