"""A model's own probabilities for the classes."""

from collections.abc import Mapping
from enum import Enum

from ds_widget._base.checks import is_number
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, as_id
from ds_widget._base.questions import Label
from ds_widget._io.question import Question
from ds_widget._operations.label_with.kinds import kind_of


def is_about_classes(given: object, question: Question) -> bool:
    """Whether this maps a question's classes to numbers, and is not the fields of an answer."""
    if not isinstance(given, Mapping) or not given or not all(map(is_number, given.values())):
        return False
    return all(question.one(as_id(_named(key), "class")) is not None for key in given)


def probabilities_of(given: object, question: Question) -> dict[Id, float]:
    """Return each class's probability. Unless they are tags, they are made to sum to 1."""
    if not isinstance(given, Mapping) or not given:
        raise InputError(f"The probabilities are {given!r:.80}. Map each class to its own.")
    found: dict[Id, float] = {}
    for key, value in given.items():
        if (name := question.one(as_id(_named(key), "class"))) is None:
            raise InputError(f"In the probabilities, {question.lacks(key)}")
        if not is_number(value) or not 0 <= value <= 1 + 1e-6:
            raise InputError(f"The probability of {key!r} is {value!r}. Give one from 0 to 1.")
        found[name] = found.get(name, 0.0) + float(value)
    if not kind_of(question).takes_many:
        rest = [name for name in question.classes if name not in found]
        left = max(1 - sum(found.values()), 0)
        found |= dict.fromkeys(rest, left / max(len(rest), 1))
        if not (total := sum(found.values())):
            raise InputError("The probabilities are all 0.")
        found = {name: value / total for name, value in found.items()}
    return {name: round(min(value, 1), 6) for name, value in found.items() if value >= 5e-7}


def likeliest(probabilities: dict[Id, float], question: Question) -> Label:
    if kind_of(question).takes_many:
        return question.in_order(tag for tag, value in probabilities.items() if value > 0.5)
    best = [name for name, value in probabilities.items() if value == max(probabilities.values())]
    if len(best) > 1:
        raise InputError(f"The probabilities are tied between {listing(best)}.")
    return best[0]


def _named(key: object) -> object:
    return key.value if isinstance(key, Enum) else key
