"""Ways to bring answers into the live model."""

import numpy as np

from ds_widget import Policy
from ds_widget._model.answers import Answers
from ds_widget._model.live import LiveModel
from ds_widget._model.status import done_by_models
from ds_widget._model.workers.confusion import ConfusionCounts
from tests.model.teams import fit

POLICY = Policy()


def loaded(answers, *declared, policy=POLICY, **more):
    """Return a live model that is level with a fit."""
    return LiveModel(fit(answers, *declared, **more), policy)


def empty(n_items, n_workers, n_classes, **options):
    nothing = np.empty(0, np.intp)
    return loaded(Answers(nothing, nothing, nothing, n_items, n_workers, n_classes), **options)


def feed(model, answers):
    for row in np.column_stack([answers.item, answers.worker, answers.label]).tolist():
        model.answer(*row)
    return model


def streamed(answers, **options):
    """Return a live model that has taken every answer as a step, with no fit."""
    return feed(empty(answers.n_items, answers.n_workers, answers.n_classes, **options), answers)


def discrepancy(model):
    """Return how far the running counts are from a recount of the items."""
    scorer = model._scorer
    rows, answers = model.index.answers_on(np.arange(model.index.n_items))
    recount = ConfusionCounts(answers, scorer.weight[rows], scorer.belief[: answers.n_items])
    cells = np.indices((answers.n_workers, answers.n_classes)).reshape(2, -1)
    running, fresh = (
        counts.likelihoods(scorer.parameters.workers, *cells) for counts in (scorer.counts, recount)
    )
    return np.abs(running - fresh).max(initial=0)


def shuffled(answers, seed=0):
    return answers.take(np.random.default_rng(seed).permutation(len(answers)))


def unseen(model):
    return done_by_models(model.status, model.votes)


def flag_names(reliability):
    return [[flag.name for flag in flags] for flags in reliability.flags]
