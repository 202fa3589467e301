"""The messages between a table and its controller. js/table/protocol.d.ts explains each field."""

from typing import Annotated

from msgspec import Meta, Struct

from ds_widget._base.advice import Advice
from ds_widget._views.card.protocol import Index, Media
from ds_widget._views.table.listing import Query
from ds_widget._views.table.rows import Cell

Name = Annotated[str, Meta(max_length=100)]


class Command(Struct, tag_field="op", tag=str.lower):
    """A request that is carried out once, in order. Its `op` is its class's name in lower case."""


class Open(Command):
    """Asks for the whole state."""


class Find(Command):
    """Lists the items afresh, from the first page."""

    query: Query


class Relist(Command):
    """Lists them afresh, and stays on the page."""


class Turn(Command):
    start: Index


class Select(Command):
    """Selects or deselects the listed items from one key to another."""

    first: Index
    last: Index
    on: bool


class SelectAll(Command):
    on: bool


class Undo(Command):
    target: Index


class Back(Command):
    """Closes the card."""


class Change(Struct):
    column: str | None
    was: str
    text: str


class Edit(Command):
    """Changes some cells of one item."""

    key: Index
    changes: list[Change]


class Action(Command):
    """Something to do to the selection, which the page last saw at the version `seen`."""

    seen: Index


class Answers(Action):
    setup: str
    choices: list[object]  # each a coded label, or None


class Label(Answers):
    name: Name | None = None


class Gold(Answers):
    pass


class ClearGold(Action):
    questions: list[str]


class Card(Action):
    name: Name | None = None


class Prioritize(Action):
    first: bool


class Assign(Action):
    names: Annotated[list[Name], Meta(max_length=1000)]


class Relabel(Action):
    pass


class Remove(Action):
    pass


class Restore(Action):
    pass


class Erase(Action):
    count: Index  # as the question on screen had it


class Read(Struct, tag_field="op", tag=str.lower):
    """A request that changes nothing, and so does not wait in line."""


class Thumbnail(Read):
    key: Index


class Detail(Read):
    key: Index


class Fields(Read):
    """Asks for the cells of an item as text to edit."""

    key: Index


class Download(Read):
    pass


AnyAction = (
    Label | Gold | ClearGold | Card | Prioritize | Assign | Relabel | Remove | Restore | Erase
)
AnyCommand = Open | Find | Relist | Turn | Select | SelectAll | Undo | Back | Edit | AnyAction
AnyRead = Thumbnail | Detail | Fields | Download | Media


class Row(Struct):
    key: int
    cells: list[Cell]
    picture: str | None
    selected: bool
    matches: bool


class Page(Struct):
    rows: list[Row]
    start: int
    size: int
    total: int
    stale: bool


class Selected(Struct):
    version: int
    count: int
    listed: int
    removed: int
    erased: int
    first: int
    gold: int


class Setup(Struct):
    id: str
    worker: str | None
    workers: list[str]
    questions: list[dict[str, object]]
    columns: list[dict[str, object]]
    filters: list[dict[str, object]]
    pictures: bool
    hidden: list[str]
    advice: Advice


class State(Struct):
    setup: Setup | None
    query: Query
    page: Page
    selection: Selected
    undo: int | None
    card: str | None
