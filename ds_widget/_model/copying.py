"""Finds people who repeat another, by a likelihood-ratio test on a few suspect pairs.

Residuals of an independent fit cannot show this: with few workers, that fit takes a copying pair
for two near-perfect ones and leaves no residual. So each hypothesis is fitted afresh.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from ds_widget._model.agreement import pairwise
from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask
from ds_widget._model.em import OnRound, solve
from ds_widget._model.evidence import Evidence
from ds_widget._model.published.dawid_skene import vote_shares
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

MAX_WORKERS = 1000  # only the busiest are compared
MAX_SUSPECTS = 6
SAMPLE = 200_000  # answers * classes that the tests may use
FLAG_RATIO = 0.6  # few honest pairs are this close


def find_leaders(evidence: Evidence, *, hard: bool, on_round: OnRound | None) -> tuple[Codes, Mask]:
    """Return whom each worker repeats, or NONE, and whether that is sure enough for a flag.

    Only people's answers and gold are heard, so that no model gets a person accused.
    """
    answers, n_workers = evidence.answers, evidence.answers.n_workers
    people = replace(evidence, answers=answers.take(evidence.team.people[answers.worker]))
    leader, ratios = _suspects(people.answers, people.gold, people.team.group)
    flagged = np.zeros(n_workers, bool)
    if not ratios:
        return leader, flagged
    fit = partial(solve, Votes(_sample(people, list(ratios))), hard=hard, on_round=on_round)

    # All suspects go in at once, since a third copy would vouch for the other two.
    best = fit(leader)
    while (weak := (leader != NONE) & (best.share < TUNING.copy_share)).any():
        leader[weak] = NONE
        best = best if (leader == NONE).all() else fit(leader)
    for follower in [w for w in reversed(ratios) if leader[w] != NONE]:  # the weakest first
        others, ratio = np.where(np.arange(n_workers) == follower, NONE, leader), ratios[follower]
        rival = fit(others)
        gain, share = best.log_likelihood - rival.log_likelihood, best.share[follower]
        if gain < np.interp(ratio, (0, 1), TUNING.copy_gain) or share < TUNING.copy_share:
            leader, best = others, rival
        elif gain >= TUNING.copy_flag_gain and share >= TUNING.copy_flag_share:
            flagged[follower] = ratio < FLAG_RATIO
    return leader, flagged


def _sample(evidence: Evidence, followers: list[int]) -> Evidence:
    """Cut a large project down to the followers' items that have gold or the most answers."""
    answers = evidence.answers
    if len(answers) * answers.n_classes <= SAMPLE:
        return evidence
    size = answers.per_item()
    telling = np.where(evidence.gold != NONE, answers.n_workers + 1, size)
    room = SAMPLE / answers.n_classes / len(followers)
    keep = np.zeros(answers.n_items, dtype=bool)
    for follower in followers:
        items = answers.item[answers.worker == follower]
        items = items[np.lexsort((items, -telling[items]))]
        keep[items[np.cumsum(size[items]) <= room]] = True
    return evidence.on(keep)


def _suspects(answers: Answers, gold: Codes, group: Codes) -> tuple[Codes, dict[int, float]]:
    """Return whom each worker may be repeating, and the followers' ratios, the closest first."""
    leaders, ratios = np.full(answers.n_workers, NONE), dict[int, float]()
    if np.count_nonzero(answers.per_worker() >= TUNING.copy_items) < 2:
        return leaders, ratios
    ends, ratio = _ratios(answers, gold)
    group = np.append(group, NONE)[ends]  # the extra worker is the gold
    close = (ratio < 1) & (group[0] != group[1]) & (group != NONE).all(axis=0)
    ends, ratio, rank = ends[:, close], ratio[close], _seniority(answers)

    # Kruskal's algorithm. The closest pairs join each copy to its source, not to another copy.
    tree = np.arange(answers.n_workers)
    for pair in np.lexsort((*np.sort(rank[ends], axis=0), ratio)):
        # The junior follows, unless they already follow somebody.
        leader, follower = sorted(ends[:, pair].tolist(), key=lambda w: (w not in ratios, rank[w]))
        if tree[leader] != tree[follower] and follower not in ratios:
            tree[tree == tree[follower]] = tree[leader]
            leaders[follower], ratios[follower] = leader, float(ratio[pair])
            if len(ratios) == MAX_SUSPECTS:
                break
    return leaders, ratios


def _ratios(answers: Answers, gold: Codes) -> tuple[Codes, Floats]:
    """Return pairs (2, pairs) who share enough items, and their ratios.

    A pair disagree at most `ratio` times as often as either does with the rest.
    Disagreement is relative to chance, as in kappa, or two who always give one class would lead.
    """
    n_labels = answers.per_worker()
    least = max(TUNING.copy_items, np.sort(n_labels)[-MAX_WORKERS:][0])
    busy = _with_gold(answers.take(n_labels[answers.worker] >= least), gold)
    pairs = pairwise(busy)
    ends, shared = np.array([pairs.first, pairs.second]), pairs.n_shared
    differed = np.rint(shared * (1 - pairs.agreement))
    present, place = np.unique(busy.worker, return_inverse=True)
    use = vote_shares(replace(busy, item=place, n_items=len(present)))  # of the classes
    by_chance = shared * (1 - (use @ use.T)[tuple(np.searchsorted(present, ends))])

    def with_the_rest(counts: Floats) -> Floats:
        return np.bincount(ends.ravel(), np.tile(counts, 2))[ends] - counts

    usual = (with_the_rest(differed) / (with_the_rest(by_chance) + 1)).min(axis=0) * by_chance
    at_most = differed + 2 * np.sqrt(differed) + 1  # two standard errors up
    known = (shared >= TUNING.copy_items) & (usual > 1)
    return ends[:, known], at_most[known] / usual[known]


def _with_gold(answers: Answers, gold: Codes) -> Answers:
    """Add the gold as one more worker."""
    pinned = np.flatnonzero(gold != NONE)
    return Answers(
        np.append(answers.item, pinned),
        np.append(answers.worker, np.full(len(pinned), answers.n_workers)),
        np.append(answers.label, gold[pinned]),
        answers.n_items,
        answers.n_workers + 1,
        answers.n_classes,
    )


def _seniority(answers: Answers) -> Codes:
    """Rank workers, busiest first. A checksum of their answers settles ties, never their name."""
    checksum = np.bincount(
        answers.worker, (answers.item + 1) * (answers.label + 1), answers.n_workers
    )
    return np.argsort(np.lexsort((checksum, -answers.per_worker())))
