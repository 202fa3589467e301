"""What a card asks of a project. An item goes by its `key`: its position among the items."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from msgspec import Struct

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._base.records import Annotation
from ds_widget._model.workers.ratings import Reliability
from ds_widget._state.content import Content, unpack
from ds_widget._state.mirroring import mirror_of
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.labelling.moments import Request
from ds_widget._work.labelling.schema import Choice, LabelSchema, schema_at, schema_of

MOST_ANSWERS = 200  # shown with an item
UNKNOWN_WIDTH = 0.6  # an interval of accuracy this wide says nothing

OwnAnswer = list[Label | None]  # for each question, an item's coded label
Accuracies = dict[Id, tuple[float, float, float]]  # by worker: the estimate and its interval


class Ending(Struct, frozen=True):
    """What the card says when it has no item to show."""

    title: str
    lines: list[str]
    offer: str | None = None  # the text of a button that calls `offer_more`
    question: int | None = None  # or that goes to this question instead
    onward: list[tuple[str, str]] = []  # places that the host can show, with their buttons' texts


CHECKING = Ending("", ["Checking whether any item is left…"])


class Tab(Struct):
    """A question in review's picker."""

    name: str
    waiting: int
    open: bool


class QueueState(Struct, rename="camel"):
    """The items to show, in order."""

    keys: list[int]
    progress: dict[str, int]
    ending: Ending | None  # why there are no keys
    answered_elsewhere: int | None = None  # the item on screen, if it needs no answer any more
    may_undo: bool = False
    needs_fit: bool = False  # it is empty, and `refit` may find more
    poll: bool = False  # it may change with no event in the project, as when a claim ends
    tabs: list[Tab] = []


class ListRow(Struct):
    """What was done to an item in the card's list."""

    status: str
    given: OwnAnswer | None = None
    note: str | None = None
    settled: str | None = None  # says that the item's label no longer follows this answer


class WorkerAnswer(Struct, omit_defaults=True):
    """One worker's answer on an item, with how far they can be trusted, ready to be shown."""

    worker: str
    label: str
    reliability: str
    model: bool
    note: str | None
    question: str | None = None  # where the card asks several
    value: object = None  # the coded label, where it points into the item


class OthersAnswers(Struct):
    """The answers on an item, what the model makes of them, and its gold."""

    explanation: str
    answers: list[WorkerAnswer]
    given: OwnAnswer | None = None


class Receipt(Struct):
    """A saved action, with what is needed to undo it."""

    key: int
    event: int
    annotation: Annotation | None = None
    note: str | None = None  # only from `latest`, since a page remembers its own
    notice: str | None = None  # what the worker should know of it; it follows the item's summary
    offer: str | None = None  # the text of a button that calls `settle`


class Outdated(Receipt):
    """An action that was not saved, since something later stands in its place."""


class CardBackend:
    """The base of labelling, review and audit. By itself, it waits for a worker's name."""

    worker: Id | None = None
    is_review = False
    is_audit = False
    shows_answers = False  # others', beside each item
    is_rendered = False  # by the user's own function, which gets the row as it is stored
    request: Request | None = None  # the one that is being carried out

    def __init__(self, session: Session) -> None:
        self.session = session

    def contents(self, keys: Sequence[int]) -> list[Content]:
        with self.session.reading() as state:
            return [unpack(state.contents[key]) for key in keys]

    def editions(self, keys: Sequence[int]) -> list[int]:
        with self.session.reading() as state:
            return list(map(state.contents.edition, keys))

    def is_removed(self, key: int) -> bool:
        return key in self.session.project.state.items.removed

    def sign(self, *parts: object) -> str:
        """Return a name that is the same on every card of this worker, and on no other."""
        return hashlib.blake2b(ascii((self._identity, parts)).encode(), digest_size=10).hexdigest()

    @cached_property
    def _identity(self) -> object:
        session = self.session
        with session.reading() as state:
            asked = [question.name for question in session.question_states()]
            # A kept key must not be saved by a card that shows more, or the sides in other places.
            informed = self.shows_answers or bool(
                session.selection and session.selection.from_table
            )
            unshuffled = self.is_rendered and bool(mirror_of(session.question_states()))
            role = self.worker, self.is_review, self.is_audit, informed, unshuffled
            # A copy of a project has its time of making, but not its place.
            return state.created, session.location, role, asked

    def name_schema(self, schema: LabelSchema) -> str:
        """Return the id under which a page is sent a schema. It outlives this process."""
        classes = self._classes(schema)
        return f"{schema.seq}.{self.sign('schema', schema.seq, classes)}.{classes}"

    def earlier_schema(self, name: str) -> LabelSchema | None:
        """Return a schema that another controller sent this worker, if it is one."""
        match name.split("."):
            case [seq, proof, classes] if seq.isdecimal() and len(name) < 64:
                if proof == self.sign("schema", int(seq), classes):
                    schema = schema_of(self.session)
                    if self._classes(schema) != classes:
                        schema = schema_at(self.session, int(seq))
                    # The project may have been restored from a backup, and gone another way.
                    return schema if self._classes(schema) == classes else None
        return None

    def _classes(self, schema: LabelSchema) -> str:
        return self.sign("classes", [each.classes for each in schema.questions])

    @contextmanager
    def handling(self, request: Request) -> Iterator[None]:
        """Save whatever follows under a request's name, and date it by its key."""
        self.request = request
        try:
            yield
        finally:
            self.request = None

    def receipt_of(self, name: str) -> Receipt | None:
        """Return what a request has saved or undone, in this process or another."""
        saved = self.session.project.state.requests.get(name)
        return None if saved is None else Receipt(saved.item, saved.action)

    def may_resume(self, key: int) -> bool:
        """Whether a page may come with an item that it had before this controller was made."""
        return key < len(self.session.project.state.items)

    def dealt_earlier(self, key: int) -> bool:
        """Whether another controller is known to have sent this worker an item."""
        return False

    def begun(self, keys: Sequence[int]) -> dict[int, ListRow]:
        """Return the served items on which some of the questions have their answer already."""
        return {}

    def evidence(self, keys: Sequence[int]) -> list[OthersAnswers]:
        return []

    def queue(self, showing: int | None, n: int) -> QueueState:
        """Return up to `n` items, starting with the one that is `showing`."""
        return QueueState([], {}, Ending("", []))

    def attend(self, attended: bool) -> None:
        """Hear whether anybody is looking at the card. One that nobody sees claims no item."""

    def refit(self) -> None:
        """Run the full fit, for a queue that `needs_fit`. This can take seconds."""

    def offer_more(self) -> None:
        """Add to the queue what its ending offers."""

    def pick(self, question: int) -> "CardBackend":
        """Return the backend of another question."""
        raise InputError("This card has no other question to go to.")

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

    def settle(self, key: int) -> Receipt:
        """Change a settled item's gold to the worker's answer."""
        raise InputError("This card cannot settle an item.")

    def latest(self) -> Receipt:
        """Return the action to undo when the card remembers none, as after a restart."""
        raise InputError("There is nothing to undo.")

    def undo(self, receipt: Receipt) -> None:
        """Take back an action."""

    def release(self) -> None:
        """Give up any claimed items."""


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
            state.in_words(table.label[rows[code]], key),
            _in_words(*accuracies[names[code]])
            + ", excluded" * (code in state.project.excluded)
            + ", had others' answers in view" * (rows[code] in table.saw),
            code in state.project.models,
            table.notes.get(rows[code]),
            value=state.book.coded[table.label[rows[code]]] if state.kind.reads_content else None,
        )
        for code in shown[:MOST_ANSWERS]
    ]


def _in_words(accuracy: float, low: float, high: float) -> str:
    unknown = math.isnan(accuracy + low + high) or high - low > UNKNOWN_WIDTH
    return "not known yet" if unknown else f"{accuracy:.0%} ({100 * low:.0f} to {high:.0%})"
