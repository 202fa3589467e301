"""Picks the few pairs of workers that are worth a test for copying."""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.agreement import pairwise
from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.tuning import TUNING

MAX_WORKERS = 1000  # only the busiest are compared
MAX_SUSPECTS = 6


@dataclass(frozen=True)
class Suspect:
    """A pair who disagree `ratio` times as often as either does with the rest, at most."""

    leader: int
    follower: int
    ratio: float


def find_suspects(answers: Answers, gold: Codes, group: Codes) -> list[Suspect]:
    """Return the closest pairs, closest first, as a forest: nobody has two leaders."""
    if np.count_nonzero(answers.per_worker() >= TUNING.copy_items) < 2:
        return []
    ends, ratio = _ratios(answers, gold)
    group = np.append(group, NONE)[ends]  # the extra worker is the gold
    close = (ratio < 1) & (group[0] != group[1]) & (group != NONE).all(axis=0)
    if not close.any():
        return []
    ends, ratio, rank = ends[:, close], ratio[close], _seniority(answers)

    # Kruskal's algorithm. The closest pairs join each copy to its source, not to another copy.
    tree, edges = np.arange(answers.n_workers), dict[frozenset[int], float]()
    for pair in np.lexsort((*np.sort(rank[ends], axis=0), ratio)):
        first, second = ends[:, pair].tolist()
        if tree[first] != tree[second]:
            tree[tree == tree[second]] = tree[first]
            edges[frozenset((first, second))] = float(ratio[pair])
            if len(edges) == MAX_SUSPECTS:
                break

    order, suspects = list(edges), {}
    waiting = sorted({worker for edge in edges for worker in edge}, key=lambda w: -rank[w])
    while waiting:
        leader = waiting.pop()
        for edge in [edge for edge in edges if leader in edge]:
            (follower,) = edge - {leader}
            suspects[edge] = Suspect(leader, follower, edges.pop(edge))
            waiting.append(follower)
    return [suspects[edge] for edge in order]


def _ratios(answers: Answers, gold: Codes) -> tuple[Codes, Floats]:
    """Return pairs (2, pairs) who share enough items, and their ratios.

    Disagreement is relative to chance, as in kappa, or two who always give one class would lead.
    """
    n_labels = answers.per_worker()
    least = max(TUNING.copy_items, np.sort(n_labels)[-MAX_WORKERS:][0])
    busy = _with_gold(answers.take(n_labels[answers.worker] >= least), gold)
    pairs = pairwise(busy)
    ends, shared = np.array([pairs.first, pairs.second]), pairs.n_shared
    differed = np.rint(shared * (1 - pairs.agreement))
    present = np.flatnonzero(busy.per_worker())
    use = busy.per_worker_and_class()[present].astype(np.float64)
    use /= use.sum(axis=1, keepdims=True)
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
