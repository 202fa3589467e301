"""How many of the labels that nobody audited are right, from a random sample of their like.

The real log-odds of a label being right are a line in the stated ones. Its offset and slope get a
posterior on a grid, and each draw from it gives a number of right labels. So the interval is narrow
where the model knows which labels are wrong, and it closes as the sample nears the whole.
"""

import numpy as np
from scipy.special import expit, logit, softmax

from ds_widget._model.answers import Floats, Mask
from ds_widget._model.audit.tuning import AUDIT

DRAWS = 4000
OFFSETS, SLOPES = np.linspace(-9, 7, 161), np.linspace(-0.2, 2.2, 13)
BINS = 40  # of labels with about the same stated chance
LEAST, MOST = 0.02, 0.995  # beyond these, a stated chance says nothing more


def predict_right(
    sampled: Floats, right: Mask, rest: Floats, rng: np.random.Generator, *, alike: bool = True
) -> Floats:
    """Return draws of the number of right labels in the `rest`.

    `sampled` and `rest` are the stated chances that labels are right, and `right` is what the
    audit found of the sampled ones. With `alike`, every item was as likely to be drawn.
    """
    if not len(rest):
        return np.zeros(DRAWS)
    seen, unseen = (logit(chance.clip(LEAST, MOST)) for chance in (sampled, rest))
    centre = np.average(unseen, weights=expit(unseen) * expit(-unseen))
    offset, slope = _draw_lines(seen - centre, centre, right, rng)
    offset += rng.normal(*AUDIT.drift, DRAWS) * _drift(seen, unseen) * alike
    bins = np.array_split(np.sort(unseen), min(BINS, len(unseen)))
    stated = np.array([part.mean() for part in bins]) - centre
    real = expit(centre + offset[:, None] + slope[:, None] * stated)
    counts: Floats = rng.binomial(list(map(len, bins)), real).sum(axis=1, dtype=np.float64)
    return counts


def _draw_lines(
    stated: Floats, centre: float, right: Mask, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return draws of the offset and of the slope. `stated` is measured from the `centre`."""
    offset, slope = (grid.ravel() for grid in np.meshgrid(OFFSETS, SLOPES))
    score = -np.log1p((offset / AUDIT.offset_spread) ** 2)
    score -= ((slope - 1) / AUDIT.slope_spread) ** 2 / 2
    for sign, part in (1, stated[right]), (-1, stated[~right]):
        values, counts = np.unique(part.round(2), return_counts=True)
        real = centre + offset[:, None] + slope[:, None] * values
        score -= np.logaddexp(0, -sign * real) @ counts
    drawn = rng.choice(len(score), DRAWS, p=softmax(score))
    within = rng.uniform(-0.5, 0.5, DRAWS) * (OFFSETS[1] - OFFSETS[0])
    return offset[drawn] + within, slope[drawn]


def _drift(seen: Floats, unseen: Floats) -> float:
    """Return how far the rest's log-odds are above the sample's, beyond what chance explains.

    An audited item is pinned, so further answers go to the others. That their labels gained what
    the model says they did is something that the sample cannot show.
    """
    if not len(seen):
        return 0.0
    gain = unseen.mean() - seen.mean()
    return float(np.sign(gain) * np.sqrt(max(gain**2 - 4 * unseen.var() / len(seen), 0)))
