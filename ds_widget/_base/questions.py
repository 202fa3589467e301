"""What a question offers to choose from: plain classes, the steps of a scale, or tags."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import islice
from numbers import Real
from typing import Any, ClassVar, Literal

import numpy as np

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import MAX_CLASSES, Id, as_id, check_class_count, is_missing

Kind = Literal["classes", "scale", "tags"]
Names = Iterable[Id] | Mapping[Any, str]
Label = Id | tuple[Id, ...]  # an answer: one class, or tags in the order of the classes
Given = Id | Iterable[Id] | Mapping[str, Any]  # an answer as users give it, perhaps by question

MAX_STEPS = 101  # as in 0 to 100
MAX_TAGS = 100
MAX_QUESTIONS = 30
LONE_QUESTION = "label"  # the name of the question that `classes=` declares


class Classes:
    """Unordered classes, of which an item has one. This is what a plain list stands for."""

    kind: ClassVar[Kind] = "classes"
    least: ClassVar[int] = 2

    def __init__(self, classes: Names) -> None:
        if isinstance(classes, str | bytes) or not isinstance(classes, Iterable):
            raise InputError(f"classes is {classes!r}. Give a list, such as ['bug', 'other'].")
        if isinstance(classes, Sized) and len(classes) > MAX_CLASSES:
            self.check_count(len(classes))
        names = [as_id(name, "class") for name in islice(classes, 2 * MAX_CLASSES)]
        if isinstance(classes, set | frozenset):
            names.sort(key=str)
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"These classes are duplicates: {listing(repeated)}. List each once.")
        self.check_count(len(names), names)
        texts = classes.values() if isinstance(classes, Mapping) else [""] * len(names)
        for name, text in zip(names, texts, strict=True):
            if isinstance(text, Iterable) and not isinstance(text, str):
                raise InputError(
                    f"classes maps {name!r} to a {type(text).__name__}, where its description "
                    "belongs. To ask several questions about an item, give this as questions=."
                )
        self._described = {name: str(text or "") for name, text in zip(names, texts, strict=True)}

    @classmethod
    def check_count(cls, count: int, names: Iterable[Id] = ()) -> None:
        """Refuse too few or too many classes for this kind of question."""
        if count < cls.least:
            least = "two classes" if cls.least == 2 else "one tag"
            raise InputError(f"A project needs at least {least}, and got {list(names)}.")
        check_class_count(count)

    @property
    def names(self) -> list[Id]:
        """The classes, in order."""
        return list(self._described)

    @property
    def descriptions(self) -> dict[Id, str]:
        """The description of each class that has one."""
        return {name: text for name, text in self._described.items() if text}

    def __iter__(self) -> Iterator[Id]:
        return iter(self._described)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._described if self.descriptions else self.names!r})"


class Scale(Classes):
    """Ordered classes, such as one to five stars. A near miss counts for less than a far one.

    Args:
        classes: The steps from one end to the other, or a mapping from step to description.

    >>> Scale(range(1, 6))
    Scale([1, 2, 3, 4, 5])
    """

    kind = "scale"

    def __init__(self, classes: Names) -> None:
        if isinstance(classes, set | frozenset):
            raise InputError("A set has no order. Give the scale's steps as a list.")
        super().__init__(classes)
        numbers = step_numbers(self.names)
        if numbers and numbers not in (sorted(numbers), sorted(numbers, reverse=True)):
            raise InputError(f"The steps {listing(self.names, 20)} are out of order. Sort them.")

    @classmethod
    def check_count(cls, count: int, names: Iterable[Id] = ()) -> None:
        if count > MAX_STEPS:
            raise InputError(f"The scale has {count:,} steps, and the limit is {MAX_STEPS}.")
        super().check_count(count, names)


class Tags(Classes):
    """Classes of which an item has any number, perhaps none.

    An answer goes in as a list or a set, and comes out as a tuple in the order of the tags.

    Args:
        classes: The tags, or a mapping from tag to description.

    >>> Tags(["ui", "api"])
    Tags(['ui', 'api'])
    """

    kind = "tags"
    least = 1

    @classmethod
    def check_count(cls, count: int, names: Iterable[Id] = ()) -> None:
        if count > MAX_TAGS:
            raise InputError(f"There are {count:,} tags, and the limit is {MAX_TAGS}.")
        super().check_count(count, names)


KINDS: dict[Kind, type[Classes]] = {each.kind: each for each in (Classes, Scale, Tags)}


def as_classes(classes: Names) -> Classes:
    """Read what a user gave as `classes=`."""
    return classes if isinstance(classes, Classes) else Classes(classes)


def as_questions(questions: Mapping[str, Names]) -> dict[str, Classes]:
    """Read what a user gave as `questions=`."""
    if not isinstance(questions, Mapping) or not questions:
        raise InputError(
            f"questions is {questions!r}. Map each question's name to its classes, as in "
            "{'topic': ['bug', 'other'], 'stars': dsw.Scale([1, 2, 3])}."
        )
    if len(questions) > MAX_QUESTIONS:
        raise InputError(f"There are {len(questions):,} questions; the limit is {MAX_QUESTIONS}.")
    read = {}
    for name, classes in questions.items():
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"A question is called {name!r}. Name it with text, such as 'topic'.")
        try:
            read[str(name)] = as_classes(classes)
        except InputError as error:
            raise InputError(f"Question {name!r}: {error}") from None
    return read


def as_tags(value: object) -> list[object]:
    """Return the tags in an answer. One tag may stand without a list."""
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return list(value)
    if is_missing(value) or (isinstance(value, Iterable) and not isinstance(value, str)):
        raise InputError(f"The label is {value!r}. Give a list of tags, or [] for none.")
    return [value]


def step_numbers(steps: Iterable[Id]) -> list[float] | None:
    """Return a scale's steps as numbers, or None if any of them is a word."""
    names = list(steps)
    numbers = [float(n) for n in names if isinstance(n, Real) and not isinstance(n, bool)]
    return numbers if len(numbers) == len(names) else None
