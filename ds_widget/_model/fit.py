"""The full fit: it finds who repeats whom (`copying`), runs EM (`em`), and scores every item."""

from dataclasses import dataclass, replace

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.calibration import blurred, shared_mistakes, stated
from ds_widget._model.content_prior import ContentPrior
from ds_widget._model.copying import Copying, find_copying
from ds_widget._model.em import OnRound, Tally, solve
from ds_widget._model.evidence import Evidence
from ds_widget._model.parameters import Parameters
from ds_widget._model.scoring import Scorer
from ds_widget._model.status import VoteCounts
from ds_widget._model.votes import Votes
from ds_widget._model.workers.marks import N_MARKS, AnswerStats

GOLD_FOLDS = 3
MANY_ANSWERS = 300  # of a worker, from which one more hardly moves their rating


@dataclass(frozen=True)
class Fit:
    """The model of some evidence. Nothing writes to its arrays."""

    evidence: Evidence
    parameters: Parameters
    belief: Floats  # (items, decisions * states): what the workers' counts are made of
    # (items, classes): how surely further answers would favour each. Gold is certain.
    probabilities: Floats
    votes: VoteCounts
    marks: AnswerStats
    held_out: Floats  # (gold items, classes): what would be stated of each without its gold
    complete: bool  # False for a quick fit, which is never exported
    content: ContentPrior | None = None

    def unaided(self) -> Floats:
        """Return the probabilities (items, classes) that would be stated of items without gold."""
        space = self.evidence.space
        probabilities = stated(self.probabilities.copy(), self.votes, space, self.parameters)
        probabilities[self.evidence.gold != NONE] = self.held_out
        return probabilities


def full_fit(
    evidence: Evidence,
    on_round: OnRound | None = None,
    *,
    quick: bool = False,
    items_only: bool = False,
) -> Fit:
    """Fit the model. `on_round` is called after each round of EM.

    A `quick` fit is a few rounds with no test for copying, for a live model to start from.
    With `items_only`, only its `probabilities` and `votes` may be read. They take the place of the
    belief, which saves an array of items by classes.
    """
    n_workers = evidence.answers.n_workers
    copying = Copying.none(n_workers) if quick else find_copying(evidence, on_round)
    parameters, belief = _learn(evidence, copying, on_round, quick=quick)
    scorer, space = Scorer(evidence, parameters, belief), evidence.space
    n_items = evidence.answers.n_items
    has_gold = bool((evidence.gold != NONE).any())
    reuse = items_only and not has_gold and belief.shape[1] == space.n_classes
    probabilities = belief if reuse else np.empty((n_items, space.n_classes))
    votes = VoteCounts.plain(np.zeros(n_items, np.intp))
    n_marked = 0 if items_only else len(evidence.answers)
    marks = np.empty((n_marked, N_MARKS + len(space.figures)), np.float32)
    for scores in scorer.scores(np.arange(n_items)):
        probabilities[scores.items] = part = scores.probabilities()
        for column, counts in zip(votes, scores.vote_counts(part), strict=True):
            column[scores.items] = counts
        if not items_only:
            marks[scores.rows] = scores.marks(part)
    fit = Fit(evidence, parameters, belief, probabilities, votes, marks, np.empty(0), not quick)
    if not has_gold:
        return replace(fit, held_out=probabilities[:0])
    held_out = space.by_option(_held_out(scorer, fit, on_round))
    truth = space.options(Votes(evidence).test_gold[evidence.gold != NONE])
    parameters = replace(parameters, shared_mistakes=shared_mistakes(held_out, truth))
    held_out = space.by_class(blurred(held_out, parameters.shared_mistakes))
    return replace(fit, parameters=parameters, held_out=held_out)


def _learn(
    evidence: Evidence, copying: Copying, on_round: OnRound | None, *, quick: bool = False
) -> tuple[Parameters, Floats]:
    """Return the parameters, and the beliefs (items, decisions * states)."""
    votes, is_gold = Votes(evidence), evidence.gold != NONE
    heard = (votes.n_people > 0) | is_gold
    part = votes if heard.all() else Votes(evidence.on(heard))
    solution = solve(Tally(part, copying.weight(part)), votes.use, quick=quick, on_round=on_round)
    width = evidence.space.n_decisions * solution.belief.shape[1]
    belief = solution.belief.reshape(part.answers.n_items, width)
    if part is not votes:
        belief, of_heard = np.zeros((len(heard), width)), belief
        belief[heard] = of_heard
    n_anchors = int(np.count_nonzero((votes.n_people > 1) | is_gold))
    parts = solution.workers, solution.prior, copying, n_anchors, part.agreement, part.discord
    return Parameters(*parts), belief


def _held_out(scorer: Scorer, fit: Fit, on_round: OnRound | None) -> Floats:
    """Score the gold items by their answers alone.

    A scorer leaves an item's own part out of its people's counts. It cannot do so for the trust in
    the models, or for the skill of a person with few answers. There gold would vouch for itself, so
    those items come from fits without their gold.
    """
    evidence, copying = fit.evidence, fit.parameters.copying
    pinned = np.flatnonzero(evidence.gold != NONE)

    def unaided(scorer: Scorer, items: Codes) -> Floats:
        parts = (each.unaided() for each in scorer.scores(items))
        return np.vstack([fit.probabilities[:0], *parts])

    answers = evidence.answers
    is_swayed = fit.votes.has_model.copy()
    is_swayed[answers.item[np.bincount(answers.worker)[answers.worker] < MANY_ANSWERS]] = True
    held_out, swayed = unaided(scorer, pinned), np.flatnonzero(is_swayed[pinned])
    for fold in range(min(GOLD_FOLDS, len(swayed)) * fit.complete):
        rows, rest = swayed[fold::GOLD_FOLDS], replace(evidence, gold=evidence.gold.copy())
        rest.gold[pinned[rows]] = NONE
        held_out[rows] = unaided(Scorer(rest, *_learn(rest, copying, on_round)), pinned[rows])
    return stated(held_out, fit.votes.take(pinned), evidence.space, fit.parameters)
