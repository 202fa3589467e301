"""An estimate of the labels that a project still needs."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, logit, softmax

from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.calibration import temperature
from ds_widget._model.live import LiveModel
from ds_widget._questions.scale import Steps
from ds_widget._questions.tags import TagsModel
from ds_widget._routing.model_checks import checks_wanted
from ds_widget._routing.ranking import lacking

TRIALS = 1000  # items whose future is simulated
HORIZON = 50  # further answers on one item
RATERS = 30  # who are drawn to stand for the people on a scale
USUAL_SKILL = 0.7  # the share of items that a person is taken to know, until they are rated

# Adds one answer to each of some trials, and returns their confidence at some temperatures.
Ask = Callable[[Codes, Floats], Floats]


def labels_needed(model: LiveModel) -> float:
    """Return the expected number of answers until every item is done or contested.

    Future answers come from people like the present ones, who each answer an item once. The team
    is taken to stay as it is, but to grow to `min_labels` if it is smaller.
    """
    unfinished, policy = model.status <= Status.OPEN, model.policy
    n_checks = np.count_nonzero(checks_wanted(model) & ~unfinished)
    waiting = np.flatnonzero(unfinished)
    if not len(waiting):
        return float(n_checks)
    n_labels = model.reliability().n_labels * model.team.people
    team = max(int(np.count_nonzero(n_labels)) or policy.max_labels, policy.min_labels)
    # An open item needs one more answer at least, even if a new worker has to give it.
    least = np.maximum(lacking(model, waiting), 1)
    order = np.argsort(model.n_labels[waiting] + model.confidence[waiting], kind="stable")
    trials = order[((np.arange(TRIALS) + 0.5) * len(order) / TRIALS).astype(np.intp)]
    votes = model.votes.take(waiting[trials])
    most = np.minimum(policy.max_labels - votes.has_model, team) - votes.n_people
    spent = _simulate(model, waiting[trials], least[trials], most)
    return float(n_checks + least.sum() + len(waiting) * (spent - least[trials]).clip(0).mean())


def _future_people(model: LiveModel) -> tuple[Floats, Floats]:
    """Return accuracies, and each one's share of the answers to come.

    The busy will give more, unless they have answered nearly everything.
    """
    reliability, usual = model.reliability(), USUAL_SKILL + (1 - USUAL_SKILL) / model.n_classes
    given = reliability.n_labels * model.team.people
    if not given.any():
        return np.array([usual]), np.ones(1)
    weight = given * (1 - given / np.count_nonzero(model.status != Status.REMOVED) + 1e-6)
    return np.nan_to_num(reliability.accuracy, nan=usual), weight / weight.sum()


def _simulate(model: LiveModel, items: Codes, least: Codes, most: Codes) -> Codes:
    """Answer each item until it is done or has `most` more answers, and count what that took."""
    before = (model.votes.n_people[items] + model.votes.has_model[items]).astype(float)
    start = model.probabilities()[items], temperature(model.parameters, before.clip(1))[:, None]
    if isinstance(model, TagsModel):
        ask = _tag_answers(model, *start)
    else:
        ask = (_ratings if isinstance(model.parameters.nearness, Steps) else _answers)(
            model, *start
        )
    count, rows = np.zeros(len(items), np.intp), np.flatnonzero(most > 0)
    for _ in range(HORIZON):
        if not len(rows):
            break
        count[rows] += 1
        sure = ask(rows, temperature(model.parameters, before[rows] + count[rows])[:, None])
        done = (sure >= model.policy.target) & (count[rows] >= least[rows])
        rows = rows[~done & (count[rows] < most[rows])]
    return count


def _answers(model: LiveModel, probabilities: Floats, heat: Floats) -> Ask:
    """Draw each item's class, and return the way to have it answered."""
    rng, k = np.random.default_rng(0), model.n_classes
    accuracies, shares = _future_people(model)
    truth, scores = _draw(rng, probabilities), np.log(probabilities + 1e-12) * heat

    def ask(rows: Codes, heat: Floats) -> Floats:
        accuracy = rng.choice(accuracies, len(rows), p=shares).clip(1e-3, 1 - 1e-3)
        slip = np.where(rng.random(len(rows)) < accuracy, 0, rng.integers(1, max(k, 2), len(rows)))
        scores[rows, (truth[rows] + slip) % k] += np.log(accuracy / (1 - accuracy) * max(k - 1, 1))
        sure: Floats = softmax(scores[rows] / heat, axis=1).max(axis=1)
        return sure

    return ask


def _ratings(model: LiveModel, probabilities: Floats, heat: Floats) -> Ask:
    """Draw each item's step, and return the way to have it rated by people with their habits."""
    rng, shares, k = np.random.default_rng(0), _future_people(model)[1], model.n_classes
    people = rng.choice(len(shares), RATERS, p=shares) if model.index.n_workers else [NONE]
    habits = model.parameters.workers.of_workers(np.asarray(people))
    confusion = habits.pseudo_counts(*np.divmod(np.arange(len(people) * k), k)).reshape(-1, k, k)
    confusion /= confusion.sum(axis=1, keepdims=True)  # (people, given, true)
    truth, scores = _draw(rng, probabilities), np.log(probabilities + 1e-12) * heat

    def ask(rows: Codes, heat: Floats) -> Floats:
        who = rng.integers(len(people), size=len(rows))
        scores[rows] += np.log(confusion[who, _draw(rng, confusion[who, :, truth[rows]])])
        now = softmax(scores[rows] / heat, axis=1)
        return model.parameters.nearness.sureness(now, now.max(axis=1), model.policy.tolerance)

    return ask


def _draw(rng: np.random.Generator, probabilities: Floats) -> Codes:
    """Draw a class for each row."""
    below = probabilities.cumsum(axis=1) < rng.random((len(probabilities), 1))
    drawn: Codes = below[:, :-1].sum(axis=1)
    return drawn


def _tag_answers(model: TagsModel, probabilities: Floats, heat: Floats) -> Ask:
    """Draw each item's tags, and return the way to have it answered."""
    rng, shares = np.random.default_rng(0), _future_people(model)[1]
    chances = model.tick_chances(np.arange(len(shares)))
    truth, scores = rng.random(probabilities.shape) < probabilities, logit(probabilities) * heat

    def ask(rows: Codes, heat: Floats) -> Floats:
        absent, present = rng.choice(chances, len(rows), p=shares).swapaxes(0, 1)
        ticked = rng.random(absent.shape) < np.where(truth[rows], present, absent)
        scores[rows] += np.log(np.where(ticked, present / absent, (1 - present) / (1 - absent)))
        sure: Floats = expit(np.abs(scores[rows]) / heat).min(axis=1)
        return sure

    return ask
