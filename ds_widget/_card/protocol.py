"""The messages between a page and its controller. js/card/protocol.d.ts explains each field."""

from typing import Annotated

from msgspec import Meta, Struct

from ds_widget._serving.backend import QueueState, WorkerAnswer

Message = dict[str, object]  # as JSON
Part = dict[str, str]
Index = Annotated[int, Meta(ge=0)]


class Command(Struct, tag_field="op", tag=str.lower):
    """A request that is carried out once, in order. Its `op` is its class's name in lower case."""

    setup: str | None
    showing: Index | None


class Open(Command):
    """Asks for the whole state."""


class Refresh(Command):
    """Asks for a new ranking, which also renews the claims."""


class Name(Command):
    name: str


class List(Command):
    start: Index


class Answer(Command):
    key: Index
    position: Index
    seconds: Annotated[float, Meta(ge=0)]
    note: str = ""


class Skip(Command):
    key: Index
    note: str = ""


class Undo(Command):
    target: int | None  # the number of a command; None is the worker's latest, on any page


class Media(Struct, tag_field="op", tag=str.lower):
    key: Index
    column: str | None
    start: Index


class Render(Struct, tag_field="op", tag=str.lower):
    key: Index
    keep: set[int]


AnyCommand = Open | Refresh | Name | List | Answer | Skip | Undo


class Item(Struct, omit_defaults=True):
    key: int
    parts: list[Part]
    answers: list[WorkerAnswer] | None = None
    explanation: str | None = None
    summary: str | None = None
    status: str | None = None
    given: str | None = None
    note: str | None = None


class Setup(Struct, rename="camel"):
    id: str
    review: bool
    worker: str | None
    may_rename: bool
    classes: list[dict[str, str | None]]
    guidelines: str
    in_memory: bool


class State(Struct):
    version: int
    setup: Setup | None
    queue: QueueState
    items: list[Item]
