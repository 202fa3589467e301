"""What a card asks of a project. An item goes by its `key`: its place among the items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.records import Annotation, Media
from ds_widget._state import events
from ds_widget._state.content import Content, unpack
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session


@dataclass(frozen=True)
class LabelSchema:
    """The classes and the guidelines, as they were after event `seq`."""

    classes: tuple[Id, ...]
    descriptions: Mapping[Id, str]
    guidelines: str
    former: Mapping[Id, int]  # the position that each name of the past now stands for
    seq: int = field(compare=False)


@dataclass(frozen=True)
class Choice:
    """A class, picked by its position in the scheme that was on screen."""

    scheme: LabelSchema
    position: int


@dataclass(frozen=True)
class QueueState:
    """The items to show, in order."""

    keys: list[int] = field(default_factory=list)
    progress: dict[str, int] = field(default_factory=dict)
    ending: str = "done"  # why no more follow
    stale: int | None = None  # the item on screen, if it was dealt with somewhere else
    may_undo: bool = False
    unchecked: bool = False  # it is empty, and `look_further` may find more
    watchful: bool = False  # it may change with no event in the project, as when a claim ends


@dataclass(frozen=True)
class Standing:
    """How an item stands in a list."""

    key: int
    text: str
    given: Id | None = None
    note: str | None = None


@dataclass(frozen=True)
class Opinion:
    """One worker's answer on an item, with how far they can be trusted."""

    worker: Id
    label: Id
    note: str | None
    is_model: bool
    excluded: bool
    accuracy: tuple[float, float, float]  # the estimate and its interval


@dataclass(frozen=True)
class Evidence:
    """What is known of an item."""

    verdict: str
    opinions: list[Opinion]
    given: Id | None = None


@dataclass(frozen=True)
class Receipt:
    """A saved action, with what is needed to undo it."""

    key: int
    event: int
    annotation: Annotation | None = None


class CardBackend:
    """A place at which nobody sits yet: it can read, and deals nothing."""

    worker: Id | None = None

    def __init__(self, session: Session) -> None:
        self.session = session

    def scheme(self) -> LabelSchema:
        with self.session.reading() as state:
            classes, described = state.classes, dict(state.descriptions)
            names, former = tuple(classes.ids), dict(classes.former)
            return LabelSchema(names, described, state.guidelines, former, state.seq)

    def columns(self) -> list[str] | None:
        """Return the columns of the items that are rows, or None while there is no item."""
        with self.session.reading() as state:
            names = {name: None for stored in state.contents for name in stored.get("row", ())}
            return list(names) if state.contents else None

    def workers(self) -> list[Id]:
        with self.session.reading() as state:
            return list(state.workers.ids)

    def contents(self, keys: Sequence[int]) -> list[Content]:
        with self.session.reading() as state:
            return [unpack(state.contents[key]) for key in keys]

    def plain_content(self, key: int) -> Any:
        """Return an item as users' functions get it."""
        return self.session.plain_content(key)

    def locate(self, media: Media) -> Path | bytes | str:
        return self.session.locate(media)

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        return [Evidence("", []) for _ in keys]

    def deal(self, showing: int | None, n: int) -> QueueState:
        """Return up to `n` items, starting with the one that is `showing`."""
        return QueueState()

    def look_further(self) -> None:
        """Do the slow search that an unchecked hand calls for."""

    def standings(self, start: int, n: int) -> tuple[list[Standing], int]:
        """Return a page of the items that one may go to, and how many there are in all."""
        return [], 0

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        raise InputError("Nobody is at this card yet. Give a name first.")

    def skip(self, key: int, note: str) -> Receipt:
        raise InputError("Nobody is at this card yet. Give a name first.")

    def latest(self) -> Receipt:
        """Return the action to undo when the card remembers none, as after a restart."""
        raise InputError("There is nothing to undo.")

    def undo(self, receipt: Receipt) -> None:
        """Take back an action."""

    def release(self) -> None:
        """Give up whatever is held."""

    def _chosen(self, state: ProjectState, choice: Choice) -> Id:
        """Return the class that was meant, through any renaming or merging since."""
        name = choice.scheme.classes[choice.position]
        if tuple(state.classes.ids) != choice.scheme.classes:
            # Two classes may have swapped names, so only the events can tell.
            for event in map(events.event_of, self.session.log.read(choice.scheme.seq)):
                if isinstance(event, events.RenameClass) and event.label == name:
                    name = event.to
                elif isinstance(event, events.MergeClasses) and event.label == name:
                    name = event.into
        return name


def opinions_on(
    state: ProjectState, key: int, accuracy: Mapping[Id, tuple[float, float, float]]
) -> list[Opinion]:
    """Return the answers on an item by the workers in `accuracy`, the most reliable first."""
    table, names = state.answers, state.workers.ids
    found = [
        Opinion(
            names[code],
            state.classes.ids[table.label[own[key]]],
            table.notes.get(own[key]),
            code in state.models,
            code in state.excluded,
            accuracy[names[code]],
        )
        for code, own in enumerate(table.current)
        if key in own and names[code] in accuracy
    ]
    return sorted(found, key=lambda opinion: (opinion.excluded, -opinion.accuracy[0]))
