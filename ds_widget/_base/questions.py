"""The words and limits that all kinds of question share."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from ds_widget._base.ids import Id

Names = Iterable[Id] | Mapping[Any, str]
Label = Id | tuple[Any, ...]  # an answer: one class, or nested tuples of classes and plain values
Given = Id | Iterable[Any] | Mapping[str, Any]  # an answer as users give it, perhaps by question

MAX_QUESTIONS = 30
LONE_QUESTION = "label"  # the name of the question that `classes=` declares


def frozen(value: Any) -> Any:
    """Return a label that has been through JSON, with its tuples back."""
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def step_numbers(steps: Iterable[Id]) -> list[float] | None:
    """Return some classes as numbers, or None if any of them is a word."""
    names = list(steps)
    numbers = [float(n) for n in names if isinstance(n, Real) and not isinstance(n, bool)]
    return numbers if len(numbers) == len(names) else None
