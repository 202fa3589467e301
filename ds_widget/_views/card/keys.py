"""Which key chooses which class."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id
from ds_widget._state.session import Session
from ds_widget._work.labelling.schema import QuestionSchema, schema_of

DIGITS = "123456789"
Keys = Mapping[Any, Any] | Iterable[str]
ChosenKeys = dict[Id, str]  # by class

# A step is a number, or starts with one digit, as in "0 = never".
_STEP = re.compile(r"\+?(-?\d+(?:\.\d+)??)(?:\.0+)?$|\+?(-?\d)(?![.,]?\d)", re.ASCII)


def keys_for(question: QuestionSchema, given: ChosenKeys) -> list[str | None]:
    """Return each class's key, if any. A chosen key follows its class through a renaming."""
    position = {name: at for at, name in enumerate(question.classes)}
    chosen = {question.former[c]: key for c, key in given.items() if c in question.former}
    chosen |= {position[c]: key for c, key in given.items() if c in position}
    rest = [at for at in position.values() if at not in chosen]
    numbers = _step_numbers(question)
    if numbers and not any(numbers[at][0] in chosen.values() for at in rest):
        return [chosen.get(at, number) for at, number in enumerate(numbers)]
    chosen |= _digits_for(question.classes, rest, set(chosen.values()))
    return [chosen.get(at) for at in position.values()]


def _digits_for(classes: Sequence[Id], rest: list[int], taken: set[str]) -> dict[int, str]:
    """Give the classes at `rest` a digit: the one that names them, or else a free one."""
    named: dict[str, int] = {}
    # "1" comes before "1 or more".
    for at in sorted(range(len(classes)), key=lambda at: len(str(classes[at]))):
        if (number := _number_of(classes[at])) and len(number) == 1:
            named.setdefault(number, at)
    own = {at: digit for digit, at in named.items() if at in rest and digit not in taken}
    others = [at for at in rest if at not in own]
    free = [digit for digit in DIGITS if digit not in taken and digit not in named]
    typed = _typed_digits(classes) if len(others) > len(free) else set()
    by_position = taken.isdisjoint(DIGITS) and bool(typed or not named)
    pairs = enumerate(DIGITS) if by_position else zip(others, free, strict=False)
    keys = {at: digit for at, digit in pairs if at in others} | own
    return {at: digit for at, digit in keys.items() if digit not in typed}


def _step_numbers(question: QuestionSchema) -> list[str] | None:
    """Return what is typed for each class, if each has its own number: any step's, or -9 to 9."""
    numbers = [number for name in question.classes if (number := _number_of(name))]
    if not question.kind.ordered and any(len(number.lstrip("-")) > 1 for number in numbers):
        return None
    return numbers if len(set(numbers)) == len(question.classes) else None


def _number_of(name: Id) -> str | None:
    match = _STEP.match(str(name).strip().replace("\N{MINUS SIGN}", "-"))
    return (match[1] or match[2]) if match else None


def _typed_digits(classes: Sequence[Id]) -> set[str]:
    """Return the digits that are no keys where classes are found by name: 12 is not 1, then 2."""
    digits = [first for name in classes if (first := str(name).strip()[:1]).isdigit()]
    return set(f"0{DIGITS}" if len(digits) > len(classes) / 2 else digits)


def read_keys(keys: Keys, session: Session) -> dict[str, ChosenKeys]:
    """Check the option `keys`, and return the chosen keys by question."""
    asked = schema_of(session).questions
    every = {question.name: question for question in schema_of(session.whole()).questions}
    if isinstance(keys, Mapping) and keys and all(name in every for name in keys):
        by_class = all(
            isinstance(key, str) and len(key) == 1 and any(_has(q, name) for q in asked)
            for name, key in keys.items()
        )
        if not by_class:
            return {name: _read(own, every[name]) for name, own in keys.items()}
    if len(asked) == 1:
        return {asked[0].name: _read(keys, asked[0])}
    if not isinstance(keys, Mapping):
        raise InputError(
            f"keys is {keys!r}, and there are several questions. Give each its own keys, as in "
            f"{{{asked[0].name!r}: {keys!r}}}."
        )
    for name in keys:
        if not any(_has(question, name) for question in asked):
            raise InputError(
                f"keys names {name!r}, which is no class. It maps either classes to their keys, or "
                f"the questions {listing(every)} to theirs.{did_you_mean(name, list(every))}"
            )
    return {q.name: _read({c: key for c, key in keys.items() if _has(q, c)}, q) for q in asked}


def _has(question: QuestionSchema, name: object) -> bool:
    return name in question.classes or name in question.former


def _read(keys: Keys, question: QuestionSchema) -> ChosenKeys:
    classes = question.classes
    if not isinstance(keys, Mapping):
        keys = list(keys) if isinstance(keys, Iterable) else []
        if not 0 < len(keys) <= len(classes):
            raise InputError(
                f"There are {len(keys)} keys for {len(classes)} classes. Give a mapping such as "
                f"{{{classes[0]!r}: 'a'}}, or keys in the order of the classes."
            )
        keys = dict(zip(classes, keys, strict=False))
    chosen: ChosenKeys = {}
    for name, given in keys.items():
        if not _has(question, name):
            raise InputError(
                f"keys names {name!r}, which is no class. It maps each class to its key; the "
                f"classes are {listing(classes)}.{did_you_mean(name, classes)}"
            )
        key = str(given).lower()
        if len(key) != 1 or key in " ?/" or not key.isprintable():
            raise InputError(f"The key of {name!r} is {given!r}. Give one character, not ? or /.")
        if key in chosen.values():
            raise InputError(f"Two classes have the key {given!r}. Give each its own.")
        chosen[name] = key
    return chosen
