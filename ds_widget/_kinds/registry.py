"""The list of the kinds, and what users' `classes=` and `questions=` stand for."""

from collections.abc import Iterable, Mapping

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.messages import message_of
from ds_widget._base.questions import MAX_QUESTIONS, Names
from ds_widget._kinds.classes.kind import Classes
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.pair.kind import Pair
from ds_widget._kinds.scale.kind import Scale
from ds_widget._kinds.spans.kind import Spans
from ds_widget._kinds.tags.kind import Tags

KINDS: dict[str, type[Kind]] = {each.name: each for each in (Classes, Scale, Tags, Pair, Spans)}


def as_kind(classes: Names) -> Kind:
    """Read what a user gave as `classes=`."""
    return classes if isinstance(classes, Kind) else Classes(classes)


def undeclared(labels: Iterable[Id]) -> Kind:
    """Return the question whose classes are the labels that occur, however few."""
    return Classes.restore(dict.fromkeys(labels, ""), {})


def as_questions(questions: Mapping[str, Names]) -> dict[str, Kind]:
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
            read[str(name)] = as_kind(classes)
        except InputError as error:
            raise InputError(f"Question {name!r}: " + message_of(error)) from None
    return read
