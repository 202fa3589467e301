"""Builds the states that a table is sent: one page of a list that holds still."""

import secrets
from collections.abc import Sequence

import numpy as np

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, sort_order
from ds_widget._state.session import Session
from ds_widget._views.card.questions import describe_question
from ds_widget._views.table.columns import ItemColumns
from ds_widget._views.table.facts import Facts
from ds_widget._views.table.filters import Filter, check_values, followed
from ds_widget._views.table.listing import Listing, Query
from ds_widget._views.table.protocol import Selected, TablePage, TableRow, TableSetup
from ds_widget._views.table.rows import RowMaker
from ds_widget._views.table.selection import TableSelection
from ds_widget._work.items.hiding import hidden_columns
from ds_widget._work.labelling.schema import LabelSchema, schema_of

PAGE = 50  # rows


class Pager:
    """Cells follow the project, but rows keep their places until the list is asked for again."""

    def __init__(
        self, session: Session, columns: Sequence[str] | None, selection: TableSelection
    ) -> None:
        self.query = Query()
        self.keys = np.empty(0, np.intp)  # the list, in its order
        self.offered: set[int] = set()  # the keys that a page has been sent
        self.schemas: dict[str, LabelSchema] = {}  # by the id of their setup
        self._session, self._selection = session, selection
        self._items = ItemColumns(columns)
        self._has_own_columns = columns is not None
        self._start = 0
        self._setup_id = ""
        self._found: tuple[object, np.ndarray] | None = None  # the last search, and what it saw

    def find(self, query: Query) -> None:
        with self._session.reading():
            listing = self._listing(query)
            check_values(listing.filters, followed(listing.facts, query.filters))
            if query.sort != listing.query.sort:
                raise InputError(f"The table has no column {query.sort!r} to sort by.")
            self.query, self.keys, self._start = query, self._matches(listing), 0

    def relist(self) -> None:
        with self._session.reading():
            self.keys = self._matches(self._listing(self.query))
        self.turn(self._start)

    def turn(self, start: int) -> None:
        """Go to the page that holds that place in the list, or to the last."""
        self._start = min(start, max(len(self.keys) - 1, 0)) // PAGE * PAGE

    def between(self, first: int, last: int) -> list[int]:
        """Return the listed keys from one to another, in the list's order."""
        if not np.isin([first, last], self.keys).all():
            raise InputError("The list has just changed. Please select again.")
        places = np.flatnonzero(np.isin(self.keys, [first, last]))
        return list(self.keys[places[0] : places[-1] + 1].tolist())

    def matching(self) -> list[int]:
        """Return the listed keys that still match."""
        with self._session.reading():
            still = np.isin(self.keys, self._matches(self._listing(self.query)))
        return list(self.keys[still].tolist())

    def look(self, worker: Id | None) -> tuple[TableSetup, TablePage, Selected]:
        """Return what the table shows now."""
        with self._session.reading():
            listing = self._listing(self.query)
            self.query, matches = listing.query, self._matches(listing)
            if np.array_equal(matches[: len(self.keys)], self.keys):
                self.keys = matches  # rows that come at the end move nothing
            return self._setup(listing, worker), self._page(listing, matches), self._counts(listing)

    def _listing(self, query: Query) -> Listing:
        return Listing(Facts(self._session, self._items), query, self._selection)

    def _matches(self, listing: Listing) -> np.ndarray:
        selected = "selection" in listing.query.filters and self._selection.version
        moment = listing.query, self._session.revision(), selected
        if self._found is None or self._found[0] != moment:
            self._found = moment, listing.keys()
        return self._found[1]

    def _page(self, listing: Listing, matches: np.ndarray) -> TablePage:
        keys = self.keys[self._start : self._start + PAGE].tolist()
        maker, matching = RowMaker(listing, keys), np.isin(keys, matches).tolist()
        rows = [
            TableRow(key, maker.cells(key), self._picture(key), key in self._selection, still)
            for key, still in zip(keys, matching, strict=True)
        ]
        self.offered.update(keys)
        return TablePage(
            rows, self._start, PAGE, len(self.keys), not np.array_equal(matches, self.keys)
        )

    def _picture(self, key: int) -> str | None:
        """Return a name for the item's picture, which changes with it."""
        picture = self._items.picture_of(key)
        return None if picture is None else f"{key} {hash(picture)}"

    def _counts(self, listing: Listing) -> Selected:
        facts, state = listing.facts, listing.facts.state
        chosen = facts.among(self._selection)
        among = self.keys, list(state.items.removed), list(state.contents.erased), [*state.priority]
        gold = list({key for question in facts.questions for key in question.state.gold})
        counts = (int(chosen[keys].sum()) for keys in (*among, gold))
        return Selected(self._selection.version, len(self._selection), *counts)

    def _setup(self, listing: Listing, worker: Id | None) -> TableSetup:
        schema, state = schema_of(self._session), listing.facts.state
        if schema != self.schemas.get(self._setup_id):
            self._setup_id = secrets.token_hex(8)
            self.schemas[self._setup_id] = schema
        awaited = {name for team in set(state.assigned.values()) for name in team}
        workers = list({*state.workers.ids, *awaited})
        return TableSetup(
            id=self._setup_id,
            worker=None if worker is None else str(worker),
            workers=[str(workers[at]) for at in sort_order(workers)],
            questions=[describe_question(each, {}) for each in schema.questions],
            one_by_one=[each.name for each in schema.questions if each.kind.reads_content],
            columns=[
                {"id": id, "title": column.title, "role": column.role}
                for id, column in listing.columns.items()
            ],
            filters=[_described(id, each) for id, each in listing.filters.items()],
            pictures=any(column.has_pictures for column in self._items.columns.values()),
            hidden=[] if self._has_own_columns else list(hidden_columns(state)),
            advice=self._session.advice,
        )


def _described(id: str, filter: Filter) -> dict[str, object]:
    options = [[value, each.title, each.group] for value, each in filter.options.items()]
    return {"id": id, "title": filter.title, "control": filter.control, "options": options}
