"""What a card asks of a project. An item goes by its `key`: its position among the items."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.records import Annotation
from ds_widget._model.workers.ratings import Reliability
from ds_widget._state import events
from ds_widget._state.content import Content, unpack
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session

MOST_ANSWERS = 200  # shown with an item
UNKNOWN_WIDTH = 0.6  # an interval of accuracy this wide says nothing

Accuracies = dict[Id, tuple[float, float, float]]  # by worker: the estimate and its interval


@dataclass(frozen=True)
class LabelSchema:
    """The classes and the guidelines, as they were after event `seq`."""

    classes: tuple[Id, ...]
    descriptions: Mapping[Id, str]
    guidelines: str
    former: Mapping[Id, int]  # the position that each name of the past now stands for
    seq: int = field(compare=False)


class Choice(Struct):
    """A class, picked by its position in the schema that was on screen."""

    schema: LabelSchema
    position: int


class Ending(Struct, frozen=True):
    """What the card says when it has no item to show."""

    title: str
    lines: list[str]
    offer: str | None = None  # the text of a button that calls `offer_more`


CHECKING = Ending("", ["Checking whether any item is left…"])


class QueueState(Struct, rename="camel"):
    """The items to show, in order."""

    keys: list[int]
    progress: dict[str, int]
    ending: Ending | None  # why there are no keys
    answered_elsewhere: int | None = None  # the item on screen, if it needs no answer any more
    may_undo: bool = False
    needs_fit: bool = False  # it is empty, and `refit` may find more
    poll: bool = False  # it may change with no event in the project, as when a claim ends


class ListRow(Struct):
    """What was done to an item in the card's list."""

    status: str
    given: str | None = None
    note: str | None = None


class WorkerAnswer(Struct):
    """One worker's answer on an item, with how far they can be trusted, ready to be shown."""

    worker: str
    label: str
    reliability: str
    model: bool
    note: str | None


class Evidence(Struct):
    """The answers on an item, what the model makes of them, and its gold."""

    explanation: str
    answers: list[WorkerAnswer]
    given: str | None = None


class Receipt(Struct):
    """A saved action, with what is needed to undo it."""

    key: int
    event: int
    annotation: Annotation | None = None
    note: str | None = None  # only from `latest`, since a page remembers its own


class CardBackend:
    """The base of labelling and review. By itself, it is a card that waits for a worker's name."""

    worker: Id | None = None
    is_review = False

    def __init__(self, session: Session) -> None:
        self.session = session

    def schema(self) -> LabelSchema:
        with self.session.reading_question() as state:
            classes, described = state.classes, dict(state.descriptions)
            names, former = tuple(classes.ids), dict(classes.former)
            return LabelSchema(
                names, described, state.project.guidelines, former, state.project.seq
            )

    def contents(self, keys: Sequence[int]) -> list[Content]:
        with self.session.reading_question() as state:
            return [unpack(state.project.contents[key]) for key in keys]

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        return []

    def queue(self, showing: int | None, n: int) -> QueueState:
        """Return up to `n` items, starting with the one that is `showing`."""
        return QueueState([], {}, Ending("", []))

    def refit(self) -> None:
        """Run the full fit, for a queue that `needs_fit`. This can take seconds."""

    def offer_more(self) -> None:
        """Add to the queue what its ending offers."""

    def list_keys(self) -> list[int]:
        """Return the items that one may go to."""
        return []

    def list_row(self, key: int) -> ListRow | None:
        return None

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        raise InputError("Nobody is at this card yet. Give a name first.")

    def skip(self, key: int, note: str) -> Receipt:
        raise InputError("Nobody is at this card yet. Give a name first.")

    def set_note(self, key: int, note: str) -> Receipt:
        """Change the note of an earlier answer or skip, and nothing else."""
        raise InputError("This card takes no notes.")

    def latest(self) -> Receipt:
        """Return the action to undo when the card remembers none, as after a restart."""
        raise InputError("There is nothing to undo.")

    def undo(self, receipt: Receipt) -> None:
        """Take back an action."""

    def release(self) -> None:
        """Give up any claimed items."""

    def _chosen(self, state: QuestionState, choice: Choice) -> Id:
        """Return the class that was meant, through any renaming or merging since."""
        name = choice.schema.classes[choice.position]
        if tuple(state.classes.ids) != choice.schema.classes:
            # Two classes may have swapped names, so only the events can tell.
            for event in map(events.event_of, self.session.log.read(choice.schema.seq)):
                if isinstance(event, events.RenameClass) and event.label == name:
                    name = event.to
                elif isinstance(event, events.MergeClasses) and event.label == name:
                    name = event.into
        return name


def accuracies_of(workers: Sequence[Id], known: Reliability) -> Accuracies:
    figures = zip(known.accuracy.tolist(), known.low.tolist(), known.high.tolist(), strict=True)
    return dict(zip(workers, figures, strict=True))


def answers_on(state: QuestionState, key: int, accuracies: Accuracies) -> list[WorkerAnswer]:
    """Return the answers on an item by the workers in `accuracies`, the most reliable first."""
    table, names = state.answers, state.workers.ids
    rows = {code: own[key] for code, own in enumerate(table.current) if key in own}
    shown = [code for code in rows if names[code] in accuracies]
    shown.sort(key=lambda code: (code in state.project.excluded, -accuracies[names[code]][0]))
    return [
        WorkerAnswer(
            str(names[code]),
            str(state.classes.ids[table.label[rows[code]]]),
            _in_words(*accuracies[names[code]]) + ", excluded" * (code in state.project.excluded),
            code in state.project.models,
            table.notes.get(rows[code]),
        )
        for code in shown[:MOST_ANSWERS]
    ]


def _in_words(accuracy: float, low: float, high: float) -> str:
    unknown = math.isnan(accuracy + low + high) or high - low > UNKNOWN_WIDTH
    return "not known yet" if unknown else f"{accuracy:.0%} ({100 * low:.0f} to {high:.0%})"
