"""An estimate of the labels that a project still needs."""

import numpy as np

from ds_widget._base.records import Status
from ds_widget._model.answers import Codes
from ds_widget._model.estimate import Estimate
from ds_widget._model.routing.model_checks import checks_wanted
from ds_widget._model.routing.ranking import lacking

TRIALS = 1000  # items whose future is simulated


def labels_needed(model: Estimate, skipped: Codes | int = 0) -> float:
    """Return the expected number of answers until every item is finished or waits for review.

    Future answers come from people like the present ones, who each answer an item once. The team
    is taken to stay as it is, but to grow to `min_labels` if it is smaller. `skipped` counts the
    people who have passed over each item.
    """
    policy, votes = model.policy, model.votes
    given = model.reliability().n_labels * model.team.people
    team = len(np.unique(model.team.group[given > 0])) or policy.max_labels
    free = max(team, policy.min_labels) - votes.n_people - skipped
    unfinished = (model.status <= Status.OPEN) & (free > 0)
    needed = float(np.count_nonzero(checks_wanted(model) & ~unfinished & (free > 0)))
    if len(waiting := np.flatnonzero(unfinished)):
        spent = votes.n_people + (votes.has_model & (not policy.unanimous))
        most = np.minimum(policy.max_labels - spent, free).clip(1)
        least = lacking(model, waiting).clip(1, most[waiting])
        order = np.argsort(model.n_labels[waiting] + model.sureness[waiting], kind="stable")
        trials = order[((np.arange(TRIALS) + 0.5) * len(order) / TRIALS).astype(np.intp)]
        more = model.answers_to_finish(waiting[trials], least[trials], most[waiting[trials]])
        needed += least.sum() + len(waiting) * (more - least[trials]).clip(0).mean()
    return (
        needed if policy.budget is None else min(needed, max(policy.budget - len(model.index), 0))
    )
