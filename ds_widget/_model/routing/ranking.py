"""Which items need an answer most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ds_widget._base.records import Status
from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.content_prior import ContentPrior
from ds_widget._model.estimate import Estimate
from ds_widget._model.routing.model_checks import check_order, checks_wanted

OVERLAP_FIRST = 30  # a person's first answers go to items that other people have answered
OVERLAP_SHARE = 0.25  # and so does this share of the later ones
ECHO = 0.1  # what an answer is worth where the worker's own group has answered
TURNS = 0.001  # of an unlabelled item's gain: it orders them, and keeps their place among others
SAMPLE = 2000  # scores
WIDE_OPEN = 0.7  # a best class below this is hardly a lean

# The gain is below 1, so each of these tiers lies above all lower ones.
SHORT, OVERLAP, DISPUTE, CHECK = np.uint8(1), np.uint8(2), np.uint8(4), np.uint8(5)

# pandas cuts a cell of 50 characters short.
UNLABELLED = "Nobody has labelled it yet."
BY_LOT = "It is unlabelled, and was drawn at random."
UNCLEAR = "It is unlabelled, and its content is unclear."
SPOT_CHECK = "It is in the sample that checks the models."
NO_PERSON = "Only models have labelled it."
NEW_CLASS = "The question has grown since its answers."
SECOND_OPINION = "A second opinion shows who is reliable."
TOO_FEW = "It has fewer labels than the minimum."
PUT_FIRST = "It was put first."
DONE = "It is done, so another label would add little."
CONTESTED = "It is still unsure at the maximum of labels."
FAR_APART = "Its ratings are far apart."
UNDECIDED = "The answers so far leave it undecided."
LEANING = "The answers lean one way, but not surely enough."


@dataclass(frozen=True)
class Ranking:
    """Items, best first."""

    items: Codes
    scores: Floats
    reasons: list[str]


def wants_a_person(model: Estimate) -> Mask:
    """Return whether each item is unfinished, or waits in the sample that checks the models."""
    return (model.status <= Status.OPEN) | checks_wanted(model)


def lacking(model: Estimate, items: Codes | slice = slice(None)) -> Codes:
    """Return the votes that items lack of the minimum. Models alone always lack a person's."""
    votes = model.votes.take(items)
    given = votes.n_people if model.policy.unanimous else votes.n_votes
    missing = np.maximum(model.policy.min_labels - given, votes.n_people == 0)
    return missing * (model.status[items] <= Status.OPEN)


def rank(
    model: Estimate, n: int, *, worker: int | None, barred: Codes, include_done: bool = False
) -> Ranking:
    """Return the `n` items that most need an answer to one question. See `Need`."""
    return rank_together({"": Need(model, worker, barred, include_done)}, n)


def rank_together(needs: "Mapping[str, Need]", n: int, first: Sequence[int] = ()) -> Ranking:
    """Return the `n` items whose questions, which `needs` names, need an answer most in all.

    Those of the items `first` that need any answer come before all others, in their order.
    """
    names, each = list(needs), list(needs.values())
    total = each[0].scores
    if len(each) > 1:
        scores = np.array([need.scores for need in each])
        total = np.where(scores.max(axis=0) < 0, -1, scores.clip(0).sum(axis=0))
    top = 2.0 * CHECK * len(each)  # above every score
    if len(first):
        total, ahead = total.copy(), np.array(first, np.intp)
        total[ahead] = np.where(total[ahead] < 0, -1, top + np.arange(len(ahead), 0, -1))
    items, reasons = _best(total, min(n, max(need.room for need in each))), []
    neediest = np.argmax([need.scores[items] for need in each], axis=0).tolist()
    for at, own in enumerate(zip(*(need.reasons(items) for need in each), strict=True)):
        named = f"{names[neediest[at]]}: " * (len(set(own)) > 1)
        reasons.append(PUT_FIRST if total[items[at]] > top else named + own[neediest[at]])
    return Ranking(items, total[items], reasons)


class Need:
    """How much each item needs an answer to one question, from `worker` or from any person.

    A code past the model's workers is a newcomer. `barred`, gold and removed items score -1, as do
    the finished ones unless `include_done`. `turns` order the unlabelled items.
    """

    def __init__(
        self,
        model: Estimate,
        worker: int | None,
        barred: Codes,
        include_done: bool,
        turns: Floats | None = None,
    ) -> None:
        votes, status, budget = model.votes, model.status, model.policy.budget
        unfinished, short = status <= Status.OPEN, lacking(model) > 0
        checks = np.zeros(len(status), bool) if _is_model(model, worker) else checks_wanted(model)
        eligible = status < Status.GOLD if include_done else unfinished | checks
        eligible[barred] = False
        # The most items that may still be served.
        self.room = len(status) if budget is None or include_done else budget - len(model.index)

        scores = _gain(model, worker)
        if turns is not None:
            scores *= 1 + TURNS * turns * (votes.n_labels == 0)
        scores += short * SHORT
        buying = _lacks_overlap(model, worker)
        if buying:
            beside = votes.n_people == 1 if worker is None else votes.n_people > 0
            scores += (unfinished & beside) * OVERLAP
        # Until a third person has answered, nothing says which of two is wrong.
        disputed = unfinished & (votes.n_people == 2) & (votes.dissent > model.policy.tolerance)
        scores[disputed] = DISPUTE + scores[disputed] % 1
        # A check that one person has begun is finished first, so that the pairs come early.
        if checks.any():
            drawn = check_order(model, checks)
            scores[drawn] = CHECK + (votes.n_people[drawn] + np.linspace(0.5, 0, len(drawn))) / 2
        if worker is not None:
            scores[_answered_by_partners(model, worker)] *= ECHO
        np.copyto(scores, -1, where=~eligible)
        self.scores = scores
        self._model, self._checks, self._short, self._buying = model, checks, short, buying

    def reasons(self, items: Codes) -> list[str]:
        """Say why each of some items needs an answer."""
        model, found = self._model, self._model.votes.take(items)
        by_lot, unclear = np.zeros((2, len(items)), bool)
        if learnt := _teaching(model):
            waiting = np.flatnonzero((found.n_labels == 0) & (items < len(learnt.queue_rank)))
            by_lot[waiting] = learnt.at_random[items[waiting]]
            unclear[waiting] = learnt.probabilities[items[waiting]].max(axis=1) < WIDE_OPEN
        cases = {
            BY_LOT: by_lot,
            UNCLEAR: unclear,
            UNLABELLED: found.n_labels == 0,
            SPOT_CHECK: self._checks[items],
            DONE: model.status[items] == Status.DONE,
            CONTESTED: model.status[items] == Status.CONTESTED,
            NEW_CLASS: (found.n_people == 0) & ~found.has_model,
            NO_PERSON: found.n_people == 0,
            SECOND_OPINION: self._buying & (found.n_people == 1),
            TOO_FEW: self._short[items],
            FAR_APART: model.far_apart(items),
            UNDECIDED: model.sureness[items] < WIDE_OPEN,
            LEANING: np.ones(len(items), bool),
        }
        return np.array(list(cases), object)[np.argmax(list(cases.values()), axis=0)].tolist()


def _is_model(model: Estimate, worker: int | None) -> bool:
    return worker is not None and bool(model.team.is_model[worker : worker + 1].any())


def _lacks_overlap(model: Estimate, worker: int | None) -> bool:
    """Whether too few of a worker's answers, or of all people's, can be checked by a person."""
    if worker is not None and (worker >= model.index.n_workers or model.is_suspect(worker)):
        return True
    answered, checked = model.overlap(model.team.people if worker is None else worker)
    return checked < OVERLAP_FIRST + OVERLAP_SHARE * max(answered - OVERLAP_FIRST, 0)


def _answered_by_partners(model: Estimate, worker: int) -> Codes:
    """Return the items that others in a worker's group, or in their copying pair, have answered."""
    if worker >= model.index.n_workers:
        return np.empty(0, np.intp)
    return model.index.item[model.index.by_worker.gather(model.partners(worker))[0]]


def _gain(model: Estimate, worker: int | None) -> Floats:
    """Estimate the error that one more answer removes from each item.

    An item that is still in doubt after many answers is hard for everyone.
    """
    votes, gain = model.votes, model.gain(worker)
    if learnt := _teaching(model):
        known = slice(len(learnt.queue_rank))
        gain[known] *= 1 + TURNS * learnt.queue_rank * (votes.n_labels[known] == 0)
    gain /= np.maximum(votes.n_people, 1) + 1
    return gain


def _teaching(model: Estimate) -> ContentPrior | None:
    """Return what the content has taught, if that orders the unlabelled items."""
    return model.content if model.content and model.content.tells else None


def _best(scores: Floats, n: int) -> Codes:
    """Return the places of the `n` highest scores that are not negative; the first of equals."""
    if n <= 0:
        return np.empty(0, np.intp)
    # A sample's nth best is no better than the true one, and rules out most places cheaply.
    sample = scores[:: 1 + len(scores) // SAMPLE]
    cut = max(np.sort(sample)[-n], 0) if n <= len(sample) else 0
    above = np.flatnonzero(scores > cut)
    best = above[np.argsort(-scores[above], kind="stable")[:n]]
    if len(best) < n:
        best = np.append(best, np.flatnonzero(scores == cut)[: n - len(best)])
    return best
