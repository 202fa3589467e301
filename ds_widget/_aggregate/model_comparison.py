"""Whether a model agrees with people as well as another person does, on a fair sample of items.

On each item, every person is left out in turn and compared with the rest, and the model is compared
with the same people. The verdict rests on the paired difference between the two agreements.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.workers.ratings import Z, wilson

AS_GOOD, WORSE, TOO_EARLY = "as good as a person", "worse", "too early to say"
MARGIN = 0.10  # of accuracy: "as good" rules out a model that is this much worse
LEAST_ITEMS = 30
USUAL_SPREAD = 0.35  # of an item's difference, for a forecast before there are that many
LEAST_OF_CLASS = 5  # items

Similarity = Callable[[Codes, Codes], Floats]  # of two labels, from 0 to 1


@dataclass(frozen=True)
class ClassFigures:
    """How often the model, and another person, gave a class that a person gave."""

    code: int
    n_items: int
    model: float
    people: float


@dataclass(frozen=True)
class Comparison:
    n_compared: int  # items
    agreement: float
    low: float
    high: float
    people_agreement: float
    verdict: str
    more_items: int  # with two people each, until a verdict is likely
    weak_classes: list[ClassFigures]  # the worst first


def compare(
    model: Codes, item: Codes, label: Codes, similarity: Similarity, holds: Mask
) -> Comparison:
    """Compare a `model`'s label on each item with people's answers, of which each has two or more.

    `item` is sorted, and `holds` (labels, classes) says which classes each label holds.
    """
    n = len(model)
    if not n:
        needed = _items_needed(USUAL_SPREAD, 0.8 * MARGIN)
        return Comparison(0, math.nan, math.nan, math.nan, math.nan, TOO_EARLY, needed, [])
    size = np.bincount(item)
    first, second = _pairs(item, size)
    own = np.bincount(item, similarity(model[item], label)) / size
    people = np.bincount(item[first], similarity(label[first], label[second])) / (size * (size - 1))

    # Ten points of accuracy cost less agreement the noisier the people, or the commoner a class.
    chance, k = _chance(label, similarity), max(holds.shape[1], 2)
    knows = math.sqrt(np.clip((people.mean() - chance) / max(1 - chance, 1e-9), 0, 1))
    margin = MARGIN * knows * min((1 - chance) / (1 - 1 / k), 1)
    gap = float((own - people).mean())
    # Two items' worth of spread is added, since a short run without a difference proves little.
    spread = math.sqrt((((own - people - gap) ** 2).sum() + 2) / n)
    is_close = gap > -margin / 2
    room = gap + margin if is_close else -gap  # by which the interval must not reach lower, or 0
    if n >= LEAST_ITEMS and Z * spread / math.sqrt(n) < room:
        verdict, more = AS_GOOD if is_close else WORSE, 0
    else:
        forecast = (spread, room) if n >= LEAST_ITEMS else (USUAL_SPREAD, 0.8 * MARGIN)
        verdict, more = TOO_EARLY, max(_items_needed(*forecast) - n, 10)
    weak = _weak_classes(holds[model[item]], holds[label], item, first, second)
    mean = float(own.mean())
    low, high = (float(wilson(np.array(mean), np.array(n), z)) for z in (-Z, Z))
    return Comparison(n, mean, low, high, float(people.mean()), verdict, more, weak)


def _pairs(item: Codes, size: Codes) -> tuple[Codes, Codes]:
    """Return every ordered pair of two answers on one item."""
    first = np.arange(len(item)).repeat(size[item])
    within = np.arange(len(first)) - (np.cumsum(size[item]) - size[item])[first]
    second = (np.cumsum(size) - size)[item[first]] + within
    return first[first != second], second[first != second]


def _chance(label: Codes, similarity: Similarity) -> float:
    """Return the agreement of answers on different items."""
    shifts = np.unique(np.linspace(0, len(label), 22).astype(int)[1:-1])
    return float(np.mean([similarity(label, np.roll(label, by)).mean() for by in shifts]))


def _items_needed(spread: float, room: float) -> int:
    """Return the items at which the interval would just fit, if the difference stays as it is."""
    return 10 * math.ceil((Z * spread / max(room, 0.01)) ** 2 / 10)


def _weak_classes(
    by_model: Mask, by_person: Mask, item: Codes, first: Codes, second: Codes
) -> list[ClassFigures]:
    """Return the classes that the model finds clearly less often than a second person does."""
    weak = []
    for code in range(by_person.shape[1]):
        given = by_person[first, code]
        items, place = np.unique(item[first[given]], return_inverse=True)
        if len(items) < LEAST_OF_CLASS:
            continue
        n_pairs = np.bincount(place)
        model = np.bincount(place, by_model[first[given], code])
        people = np.bincount(place, by_person[second[given], code])
        gap = (model - people).sum() / n_pairs.sum()
        error = math.sqrt(((model - people - gap * n_pairs) ** 2).sum()) / n_pairs.sum()
        if gap < -max(MARGIN, Z * error):
            shares = (float(found.sum() / n_pairs.sum()) for found in (model, people))
            weak.append(ClassFigures(code, len(items), *shares))
    return sorted(weak, key=lambda each: each.model - each.people)
