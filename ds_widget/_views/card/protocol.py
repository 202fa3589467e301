"""The messages between a page and its controller. js/card/protocol.d.ts explains each field."""

from typing import Annotated

from msgspec import Meta, Struct

from ds_widget._base.advice import Advice
from ds_widget._work.labelling.card_backend import OwnAnswer, QueueState, WorkerAnswer

Message = dict[str, object]  # as JSON
Part = dict[str, str]
Index = Annotated[int, Meta(ge=0, le=2**53)]
Number = Annotated[int, Meta(ge=1, le=2**53)]
View = Annotated[str, Meta(pattern=r"^[ -~]{0,100}$")]
Seconds = Annotated[float, Meta(ge=0, le=1e12)]

LONGEST_NOTE = 10_000  # characters


class Address(Struct):
    """What every request says of itself: its page, and its number as a command or as a read."""

    view: View
    seq: Number | None = None
    oldest: Number = 1  # of the page's commands that have had no reply
    read: Number | None = None
    origin: tuple[View, Number] | None = None  # of a command that a closed page left unsaved
    given: tuple[Index, Seconds] | None = None  # the moment of its key
    waited: Seconds = 0  # at least, between that and its sending


class Command(Struct, kw_only=True, tag_field="op", tag=str.lower):
    """A request that is carried out once, in order. Its `op` is its class's name in lower case."""

    setup: str | None
    showing: Index | None
    away: bool = False


class Open(Command):
    """Asks for the whole state."""


class Refresh(Command):
    """Asks for a new ranking, which also renews the claims."""


class More(Command):
    """Takes what the queue's ending offers."""


class Name(Command):
    name: Annotated[str, Meta(max_length=100)]


class Pick(Command):
    """Goes to another question in review."""

    question: Index


class List(Command):
    start: Index


class Get(Command):
    """Asks for an item as it is now."""

    key: Index
    draft: bool = False  # an earlier page left a draft on it


class Change(Command, kw_only=True):
    key: Index
    note: str = ""
    edition: str = ""


class Answer(Change):
    choices: list[object]  # each a coded label, which its kind checks
    seconds: Annotated[float, Meta(ge=0, le=1e9)]


class Skip(Change):
    pass


class Note(Change):
    """Changes only the note of an earlier answer or skip."""


class Settle(Change):
    """Changes a settled item's gold to the worker's answer."""


class Undo(Command):
    target: Number | None  # a command; None is the worker's latest, on any page


class Media(Struct, tag_field="op", tag=str.lower):
    key: Index
    column: str | None
    start: Index
    thumbnail: bool = False


class Render(Struct, tag_field="op", tag=str.lower):
    key: Index
    keep: set[int]


AnyCommand = Open | Refresh | More | Name | Pick | List | Get | Answer | Skip | Note | Settle | Undo


class MarkedCell(Struct):
    column: str | None
    signature: str


class Item(Struct, omit_defaults=True):
    key: int
    parts: list[Part]
    edition: str = ""
    marked: dict[str, MarkedCell] = {}
    answers: list[WorkerAnswer] | None = None
    explanation: str | None = None
    summary: str | None = None
    status: str | None = None
    given: OwnAnswer | None = None
    note: str | None = None
    settled: str | None = None


class Class(Struct, omit_defaults=True):
    name: str
    description: str
    key: str | None
    formerly: list[str] = []


class Question(Struct, rename="camel"):
    name: str
    kind: str
    classes: list[Class]
    settings: dict[str, object]
    title: str
    noun: str
    one_class: bool
    ordered: bool


class Setup(Struct, rename="camel"):
    id: str
    review: bool
    audit: bool
    worker: str | None
    may_rename: bool
    questions: list[Question]
    guidelines: str
    columns: list[str] | None
    selection: bool
    in_memory: bool
    drafts_name: str
    advice: Advice


class State(Struct):
    version: int
    setup: Setup | None
    queue: QueueState
    items: list[Item]
    contents: str
    removed: bool
