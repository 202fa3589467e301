"""Finds workers who repeat another, by a likelihood-ratio test on a few suspect pairs.

Residuals of an independent fit cannot show this: with few workers, that fit takes a copying pair
for two near-perfect ones and leaves no residual. So each hypothesis is fitted afresh.
"""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.full.em import Solution, solve
from ds_widget._model.full.suspects import Suspect, find_suspects
from ds_widget._model.full.votes import Votes, voice_weights

MIN_SHARE = 0.3  # hard items alone make honest workers look this alike
# The log-likelihood that a pair must gain, at ratios 0 and 1. Little is asked of a pair who hardly
# ever disagree, since doubting two experts costs less than trusting two copies.
MIN_GAIN = (1.0, 15.0)
SAMPLE = 200_000  # answers * classes that the tests may use


@dataclass(frozen=True)
class Leaders:
    """Who repeats whom. Each array is (workers,)."""

    leader: Codes  # NONE for a worker who answers alone
    share: Floats  # of the items in common with the leader
    gain: Floats  # the log-likelihood that is lost without this pair


def find_leaders(answers: Answers, gold: Codes, voice: Codes, max_ratio: float = 1.0) -> Leaders:
    """Test the suspects up to `max_ratio`, weakest first, and keep those that the answers need."""
    n_workers = answers.n_workers
    pairs, gain = find_suspects(answers, gold, voice, max_ratio), np.zeros(n_workers)
    if not pairs:
        return Leaders(_leader_codes(pairs, n_workers), np.zeros(n_workers), gain)
    sample, sample_gold = _sample(answers, gold, pairs)
    weight = voice_weights(sample, voice)

    def fit(pairs: list[Suspect]) -> Solution:
        return solve(Votes(sample, weight, _leader_codes(pairs, n_workers)), sample_gold)

    # All suspects go in at once, since a third copy would vouch for the other two.
    best = fit(pairs)
    while (strong := [pair for pair in pairs if best.share[pair.follower] >= MIN_SHARE]) != pairs:
        pairs = strong
        if pairs:
            best = fit(pairs)
    for pair in pairs[::-1]:
        others = [other for other in pairs if other != pair]
        rival = fit(others)
        gain[pair.follower] = best.log_likelihood - rival.log_likelihood
        needed = np.interp(pair.ratio, (0, 1), MIN_GAIN)
        if gain[pair.follower] < needed or best.share[pair.follower] < MIN_SHARE:
            pairs, best = others, rival
    leader = _leader_codes(pairs, n_workers)
    return Leaders(leader, best.share * (leader != NONE), gain * (leader != NONE))


def _leader_codes(pairs: list[Suspect], n_workers: int) -> Codes:
    leader = np.full(n_workers, NONE)
    for pair in pairs:
        leader[pair.follower] = pair.leader
    return leader


def _sample(answers: Answers, gold: Codes, pairs: list[Suspect]) -> tuple[Answers, Codes]:
    """Cut a large project down to the followers' items that have gold or the most answers."""
    if len(answers) * answers.n_classes <= SAMPLE:
        return answers, gold
    size = answers.per_item()
    evidence = np.where(gold != NONE, answers.n_workers + 1, size)
    room = SAMPLE / answers.n_classes / len(pairs)
    keep = np.zeros(answers.n_items, dtype=bool)
    for pair in pairs:
        items = answers.item[answers.worker == pair.follower]
        items = items[np.lexsort((items, -evidence[items]))]
        keep[items[np.cumsum(size[items]) <= room]] = True
    rows, code = keep[answers.item], np.cumsum(keep) - 1
    kept = answers.take(rows)
    sizes = int(keep.sum()), answers.n_workers, answers.n_classes
    return Answers(code[kept.item], kept.worker, kept.label, *sizes), gold[keep]
