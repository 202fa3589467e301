"""Makes the probabilities mean what they say on an audit's sample, and changes no label.

The sharpness and the noise of the `Correction` are posterior means on a grid.
"""

import numpy as np
from scipy.special import softmax

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.audit.sample import Sample
from ds_widget._model.audit.tuning import AUDIT
from ds_widget._model.calibration import Correction
from ds_widget._model.fit import Fit
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.marks import RIGHT, SIZE

LOG_SHARPNESSES = np.linspace(-2, 2, 21)
# Even the least is above 0, since an auditor errs too, and one answer must not decide.
NOISES = np.array([0.002, 0.005, 0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.35, 0.55])


def correction_of(fit: Fit, sample: Sample) -> Correction | None:
    """Return what a sample calls for, unless it is so small that one surprise would decide."""
    sample, space = sample.answered_in(fit), fit.evidence.space
    if (n := len(sample.items)) < TUNING.enough_overlap:
        return None
    stated = space.by_option(fit.unaided()[sample.items])
    numbers = *_fitted(stated, space.options(sample.truth)), n / (n + TUNING.known_answers)
    expected = space.by_class(Correction(*numbers, np.zeros(0)).apply(stated))
    return Correction(*numbers, _credit(fit, sample, expected))


def _fitted(stated: Floats, truth: Codes) -> tuple[float, float]:
    """Return the sharpness and the noise, from probabilities by option and the true options."""
    logs, rows, k = np.log(stated + 1e-300), np.arange(len(truth)), stated.shape[1]
    # Student's t, since one careful person alone is far surer than the model can know.
    prior = -2 * np.log1p((LOG_SHARPNESSES / AUDIT.sharpness_spread) ** 2 / 3)
    score = prior[:, None].repeat(len(NOISES), axis=1)
    for row, sharpness in enumerate(np.exp(LOG_SHARPNESSES)):
        right = softmax(sharpness * logs, axis=1)[rows, truth, None]
        score[row] += np.log((1 - NOISES) * right + NOISES / k).sum(axis=0)
    weights = softmax(score)
    return float(np.exp(weights.sum(axis=1) @ LOG_SHARPNESSES)), float(weights.sum(axis=0) @ NOISES)


def _credit(fit: Fit, sample: Sample, expected: Floats) -> Floats:
    """Return what each worker's answers earn beyond what the probabilities expect of them."""
    space = fit.evidence.space
    votes = Votes(fit.evidence.on(np.isin(np.arange(len(fit.probabilities)), sample.items)))
    answers, team = votes.answers, fit.evidence.team
    real, foreseen = (
        space.marks(answers, each[answers.item], each[answers.item], expected[0])
        for each in (space.holds(sample.truth).astype(np.float64), expected)
    )
    share = foreseen[RIGHT].sum() / max(foreseen[SIZE].sum(), 1e-9)
    excess = real[RIGHT] - foreseen[RIGHT] - share * (real[SIZE] - foreseen[SIZE])
    size, shared = real[SIZE], np.zeros(answers.n_workers)
    for rows, who in (votes.by_person, team.people), (votes.by_model, team.models):
        # Answers on one item stand or fall together, so it is the items that count.
        n = len(np.unique(answers.item[rows]))
        shared[who] = excess[rows].sum() / max(size[rows].sum(), 1) * n / (n + TUNING.known_answers)
    own = answers.per_worker(excess - size * shared[answers.worker])
    credit: Floats = shared + own / (answers.per_worker(size) + AUDIT.own_answers)
    return credit
