"""Renames, describes and adds the classes of any questions at once: all of it, or nothing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count as numbers_from

from ds_widget._base.cells import name_key
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.messages import message_of
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.session import Session


@dataclass(frozen=True)
class ClassEdits:
    """The changes to one question. `names` and `descriptions` go by the classes' present names."""

    names: dict[Id, Id] = field(default_factory=dict)
    descriptions: dict[Id, str] = field(default_factory=dict)
    new: dict[Id, str] = field(default_factory=dict)  # with their descriptions


class ClassEditError(InputError):
    """Says which edit is wrong: that of the class `name`, or with None the new classes."""

    def __init__(self, message: str, question: str, name: Id | None) -> None:
        super().__init__(message)
        self.question, self.name = question, name


def edit_classes(session: Session, edits: Mapping[str, ClassEdits]) -> None:
    """Save the edits, which are by question. Classes may take each other's names."""
    with session.writing() as batch:
        for name, own in edits.items():
            _stage(batch.about(batch.state.question(name)), own)


def _stage(batch: Batch, edits: ClassEdits) -> None:
    question = batch.question
    names = {question.classes.name(old): new for old, new in edits.names.items() if old != new}
    kept = [names.get(old, old) for old in question.classes.ids]
    uses = Counter(map(name_key, [*kept, *edits.new]))
    for old, new in [*((None, new) for new in edits.new), *names.items()]:
        if uses[name_key(new)] > 1:
            twins = [name for name in (*kept, *edits.new) if name_key(name) == name_key(new)]
            twins.remove(new)
            advice = "" if old is None else " To join them, merge one into the other."
            message = f"There is a {question.classes.what} {twins[0]!r} already.{advice}"
            raise ClassEditError(message, question.name, old)
    kind, places = question.kind, {}
    for added in (None, *edits.new):
        if added is not None:
            places[added] = kind.place_of(added)
            kept.insert(places[added], added)
        kind = kind.restore(dict.fromkeys(kept, ""), kind.settings)
        try:
            kind.check_classes(kept)
        except InputError as error:
            blamed = next(iter(names), None) if added is None else None
            raise ClassEditError(message_of(error), question.name, blamed) from None

    _stage_renames(batch, names)
    for n_before, (name, place) in enumerate(places.items(), len(question.classes)):
        batch.add(events.AddClass(name, None if place == n_before else place))
    for old, text in edits.descriptions.items():
        if text != question.descriptions.get(question.classes.name(old), ""):
            batch.add(events.DescribeClass(names.get(old, old), text))
    for name, text in edits.new.items():
        if text:
            batch.add(events.DescribeClass(name, text))


def _stage_renames(batch: Batch, names: Mapping[Id, Id]) -> None:
    """Rename each class once its new name is free. In a ring, one steps aside under a spare."""
    waiting = dict(names)
    while waiting:
        old = next((old for old, new in waiting.items() if new not in waiting), None)
        if old is not None:
            batch.add(events.RenameClass(old, waiting.pop(old)))
            continue
        old = next(iter(waiting))
        spares = (f"{old} (swap {n})" for n in numbers_from(1))
        taken = {*names.values(), *batch.question.classes.codes}
        spare = next(name for name in spares if name not in taken)
        batch.add(events.RenameClass(old, spare))
        waiting[spare] = waiting.pop(old)
