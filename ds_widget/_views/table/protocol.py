"""The messages between a table and its controller. js/table/protocol.d.ts explains each field."""

from typing import Annotated

from msgspec import Meta, Struct

from ds_widget._base.advice import Advice
from ds_widget._views.card.protocol import Index, Media, Question
from ds_widget._views.table.listing import Query
from ds_widget._views.table.rows import Cell

Name = Annotated[str, Meta(max_length=100)]


def _op(class_name: str) -> str:
    return class_name.removesuffix("Request").lower()


class TableCommand(Struct, tag_field="op", tag=_op):
    """A request that is carried out once, in order. The `op` of a `FindRequest` is "find"."""


class OpenRequest(TableCommand):
    """Asks for the whole state."""


class FindRequest(TableCommand):
    """Lists the items afresh, from the first page."""

    query: Query


class RelistRequest(TableCommand):
    """Lists them afresh, and stays on the page."""


class TurnRequest(TableCommand):
    start: Index


class SelectRequest(TableCommand):
    """Selects or deselects the listed items from one key to another."""

    first: Index
    last: Index
    on: bool


class SelectAllRequest(TableCommand):
    on: bool


class UndoRequest(TableCommand):
    target: Index


class BackRequest(TableCommand):
    """Closes the card."""


class CellChange(Struct):
    column: str | None
    was: str
    text: str


class EditRequest(TableCommand):
    """Changes some cells of one item."""

    key: Index
    changes: list[CellChange]


class Action(TableCommand):
    """Something to do to the selection, which the page last saw at the version `seen`."""

    seen: Index


class AnsweringAction(Action):
    setup: str
    choices: list[object]  # each a coded label, or None


class LabelRequest(AnsweringAction):
    name: Name | None = None


class GoldRequest(AnsweringAction):
    pass


class ClearGoldRequest(Action):
    questions: list[str]


class CardRequest(Action):
    name: Name | None = None


class PrioritizeRequest(Action):
    first: bool


class AssignRequest(Action):
    names: Annotated[list[Name], Meta(max_length=1000)]


class RelabelRequest(Action):
    pass


class RemoveRequest(Action):
    pass


class RestoreRequest(Action):
    pass


class EraseRequest(Action):
    count: Index  # as the question on screen had it


class Read(Struct, tag_field="op", tag=_op):
    """A request that changes nothing, and so does not wait in line."""


class ThumbnailRequest(Read):
    key: Index


class DetailRequest(Read):
    key: Index


class FieldsRequest(Read):
    """Asks for the cells of an item as text to edit."""

    key: Index


class DownloadRequest(Read):
    pass


AnyAction = (
    LabelRequest
    | GoldRequest
    | ClearGoldRequest
    | CardRequest
    | PrioritizeRequest
    | AssignRequest
    | RelabelRequest
    | RemoveRequest
    | RestoreRequest
    | EraseRequest
)
AnyCommand = (
    OpenRequest
    | FindRequest
    | RelistRequest
    | TurnRequest
    | SelectRequest
    | SelectAllRequest
    | UndoRequest
    | BackRequest
    | EditRequest
    | AnyAction
)
AnyRead = ThumbnailRequest | DetailRequest | FieldsRequest | DownloadRequest | Media


class TableRow(Struct):
    key: int
    cells: list[Cell]
    picture: str | None
    selected: bool
    matches: bool


class TablePage(Struct):
    rows: list[TableRow]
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


class TableSetup(Struct, rename="camel"):
    id: str
    worker: str | None
    workers: list[str]
    questions: list[Question]
    one_by_one: list[str]
    columns: list[dict[str, object]]
    filters: list[dict[str, object]]
    pictures: bool
    hidden: list[str]
    advice: Advice


class TableState(Struct):
    setup: TableSetup | None
    query: Query
    page: TablePage
    selection: Selected
    undo: int | None
    card: str | None
