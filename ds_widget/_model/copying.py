"""Finds people who repeat another, by a likelihood-ratio test on a few suspect pairs.

A follower repeats their leader's answer with probability `share`, and else answers alone:

    P(given | true, leader's answer) = share * [given == leader's] + (1 - share) * confusion

Residuals of an independent fit cannot show this: with few workers, that fit takes a copying pair
for two near-perfect ones and leaves no residual. So each hypothesis is fitted afresh.
"""

from dataclasses import dataclass, replace

import numpy as np

from ds_widget._model.agreement import pairwise
from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask
from ds_widget._model.em import OnRound, Tally, solve
from ds_widget._model.evidence import Evidence
from ds_widget._model.published.dawid_skene import vote_shares
from ds_widget._model.space import LabelSpace
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

MAX_WORKERS = 1000  # only the busiest are compared
MAX_SUSPECTS = 6
SAMPLE = 200_000  # answers * classes that the tests may use
FLAG_SHARE = 2 * TUNING.copy_share  # naming people takes more than discounting them


@dataclass(frozen=True)
class Copying:
    """Who repeats whom. Each array is (workers,)."""

    leader: Codes  # or NONE
    share: Floats  # how often they do
    flagged: Mask  # whether that is sure enough to say so

    @classmethod
    def none(cls, n_workers: int) -> "Copying":
        return cls(np.full(n_workers, NONE), np.zeros(n_workers), np.zeros(n_workers, bool))

    def of_workers(self, workers: Codes) -> "Copying":
        """Return the same of some workers, in this order. NONE adds a stranger."""
        leader = np.append(self.leader, NONE)[workers]
        return Copying(
            np.append(np.argsort(workers[workers != NONE]), NONE)[leader],
            np.append(self.share, 0)[workers],
            np.append(self.flagged, False)[workers],
        )

    def weight(self, votes: Votes) -> Floats:
        """Return what people's answers count.

        A repeat counts as far as it may be their own, and less again, since it then tells little.
        """
        if not self.share.any():
            return votes.person_weight
        copied = votes.repeats(self.leader)[1] * self.share[votes.answers.worker]
        return votes.person_weight * (1 - copied) ** 2

    def partners(self) -> Codes:
        """Return with whom each worker is flagged, or NONE."""
        partner = np.full(len(self.leader), NONE)
        for follower in sorted(np.flatnonzero(self.flagged), key=self.share.__getitem__):
            leader = self.leader[follower]
            partner[[follower, leader]] = leader, follower
        return partner


def find_copying(evidence: Evidence, on_round: OnRound | None) -> Copying:
    """Test the suspects. Only people and gold are heard, so that no model gets a person accused."""
    people, n_workers = _as_classes(evidence), evidence.answers.n_workers
    leader, ratios = _suspects(people.answers, people.gold, people.team.group)
    if not ratios:
        return Copying.none(n_workers)
    votes, flagged = Votes(_sample(people, list(ratios))), np.zeros(n_workers, bool)

    def fit(leader: Codes) -> tuple[float, Floats]:
        tally = _RepeatTally(votes, leader)
        solution = solve(tally, votes.use, on_round=on_round)
        return solution.log_likelihood + tally.cost_of_differing(), tally.share

    # All suspects go in at once, since a third copy would vouch for the other two.
    best, share = fit(leader)
    while (weak := (leader != NONE) & (share < TUNING.copy_share)).any():
        leader[weak] = NONE
        best, share = (best, 0 * share) if (leader == NONE).all() else fit(leader)
    for follower in [w for w in reversed(ratios) if leader[w] != NONE]:  # the weakest first
        others, ratio = np.where(np.arange(n_workers) == follower, NONE, leader), ratios[follower]
        rival, rival_share = fit(others)
        # Doubting two experts who hardly differ costs less than trusting two copies.
        if best - rival < 1 + ratio * TUNING.copy_gain or share[follower] < TUNING.copy_share:
            leader, best, share = others, rival, rival_share
        elif best - rival >= TUNING.copy_gain:
            flagged[follower] = ratio < FLAG_SHARE <= share[follower]
    return Copying(leader, share, flagged)


class _RepeatTally(Tally):
    """A tally in which an answer that equals the leader's may be a repeat. It learns how often."""

    def __init__(self, votes: Votes, leader: Codes) -> None:
        followed, is_repeat = votes.repeats(leader)
        super().__init__(votes, votes.weight * ~is_repeat)
        repeats = self.matrix(votes.weight * is_repeat)
        self._cells = np.flatnonzero(repeats.sum(axis=0))
        self._repeats = repeats[:, self._cells]
        self._n_followed = votes.answers.per_worker(votes.weight * followed)
        self._n_differed = votes.answers.per_worker(votes.weight * (followed & ~is_repeat))
        # Started low, EM would settle on the follower being perfect.
        self.share = 0.9 * (1 - self._n_differed / (self._n_followed + 1)) * (leader != NONE)
        self._own = np.empty((0, 0))  # (cells, states): P(given alone | a repeat)

    def scores(self, log_chances: Floats) -> Floats:
        share = self.share[self.rater[self._cells], None]
        alone = (1 - share) * np.exp(log_chances[self._cells])
        self._own = alone / (share + alone)
        scores: Floats = super().scores(log_chances) + self._repeats @ np.log(share + alone)
        return scores

    def counts(self, belief: Floats) -> Floats:
        counts, repeats = super().counts(belief), self._repeats.T @ belief
        counts[self._cells] += self._own * repeats
        copied = ((1 - self._own) * repeats).sum(axis=1)
        copied = np.bincount(self.rater[self._cells], copied, len(self.share))
        self.share = copied / (self._n_followed + 1)
        return counts

    def cost_of_differing(self) -> float:
        """Return the log-likelihood of not repeating, on the items where followers did not."""
        return float(self._n_differed @ np.log1p(-self.share))


def _as_classes(evidence: Evidence) -> Evidence:
    """Return people's answers as plain classes. Somebody who copies repeats whole answers."""
    answers = evidence.answers.take(evidence.team.people[evidence.answers.worker])
    classes = evidence.space.as_classes(np.bincount(answers.label, minlength=answers.n_classes))
    k, gold = int(classes.max(initial=0)) + 1, np.append(classes, NONE)[_telling_gold(evidence)]
    plain = replace(answers, label=classes[answers.label], n_classes=k, n_asked=None)
    return Evidence(LabelSpace(k), plain, gold, evidence.team)


def _telling_gold(evidence: Evidence) -> Codes:
    """Leave out the gold that three or more workers all missed. That is a trap, and no copying."""
    if (evidence.gold == NONE).all():
        return evidence.gold
    votes = Votes(evidence)
    gold, answers = votes.test_gold, evidence.answers
    n_right = votes.per_item(votes.weight * (answers.label == gold[answers.item]))
    return np.where((votes.n_votes > 2) & (n_right == 0), NONE, gold)


def _sample(evidence: Evidence, followers: list[int]) -> Evidence:
    """Cut a large project down to the followers' items that have gold or the most answers."""
    answers, size = evidence.answers, evidence.answers.per_item()
    if len(answers) * answers.n_classes <= SAMPLE:
        return evidence.on(size > 0)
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
    if np.count_nonzero(gold != NONE) < TUNING.copy_items:
        close &= _beyond_one_other(answers.per_worker(), ends) >= TUNING.copy_items
    if not close.any():
        return leaders, ratios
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


def _beyond_one_other(n_labels: Codes, ends: Codes) -> Codes:
    """Count for each pair the answers of everybody else, but for the busiest of them.

    Beside just one other person, two copies look the same as two experts beside a guesser.
    """
    n_labels = np.append(n_labels, 0)  # the extra worker is the gold
    busiest = np.argsort(-n_labels, kind="stable")[:3]
    other = busiest[(busiest[:, None, None] != ends).all(axis=1).argmax(axis=0)]
    rest: Codes = n_labels.sum() - n_labels[ends].sum(axis=0) - n_labels[other]
    return rest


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
    """Rank workers, busiest first. A checksum of their answers settles ties, and never a name."""
    _, vote, n_alike = np.unique(
        answers.item * answers.n_classes + answers.label, return_inverse=True, return_counts=True
    )
    checksum = answers.per_worker((answers.item + 1.0) * n_alike[vote])
    return np.argsort(np.lexsort((checksum, -answers.per_worker())))
