"""The items' own columns, laid out for searching, filtering and sorting.

They hold one copy of the text, folded for the search. A long cell is decoded again to be shown.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np

from ds_widget._base.chats import plain_text
from ds_widget._base.ids import Id
from ds_widget._base.lazy import lazy
from ds_widget._base.records import Media
from ds_widget._model.answers import Floats, Mask
from ds_widget._state.content import Content, Stored, first_picture, unpack
from ds_widget._state.item_contents import ItemContents
from ds_widget._state.project_state import ProjectState
from ds_widget._views.table.search import matching, one_line, searchable

MOST_COLUMNS = 30  # unless the user names them
MOST_CHOICES = 50  # a column with more values than this is filtered by a range or by words
_SHORT = 40  # characters, up to which a value is a name and not a text
_KEPT = 200  # characters of a cell that are kept as they are written
_SORTED_BY = 5000  # bytes at the start of a text


def words_of(cell: Content) -> str:
    """Return a cell as one line of text. A file goes by its name."""
    if isinstance(cell, Media):
        return "" if cell.source == "blob" else PurePosixPath(cell.location).name
    return one_line(plain_text(cell, system_last=True))


class ItemColumn:
    """The start of each item's cell as words. `line` is its place in the searched text."""

    def __init__(self, searched: list[bytes], line: int) -> None:
        self.cells: list[Content] = []  # a text or a nested value stands as its `words`
        self.words: list[str] = []
        self.lengths: list[int] = []  # of all of a cell's words
        self._searched, self._line = searched, line

    def grown(self, n_items: int) -> "ItemColumn":
        """Return a copy with room for so many items, and with none of what was worked out."""
        new, added = ItemColumn(self._searched, self._line), n_items - len(self.cells)
        new.cells = self.cells + [None] * added
        new.words, new.lengths = self.words + [""] * added, self.lengths + [0] * added
        return new

    def put(self, key: int, cell: Content) -> str:
        """Take an item's cell, and return all of its words."""
        words, is_text = words_of(cell), isinstance(cell, str | list | dict)
        self.words[key] = kept = words[:_KEPT] if is_text and self._line else words  # an id whole
        self.cells[key], self.lengths[key] = kept if is_text else cell, len(words)
        return words

    def matches(self, terms: Sequence[str]) -> Mask:
        """Return whether each cell holds all the terms."""
        found = matching(self._searched, terms)
        for key in np.flatnonzero(found).tolist() if terms else ():
            own = self._folded(key)
            found[key] = all(searchable(term) in own for term in terms)
        return found

    def _folded(self, key: int) -> bytes:
        return self._searched[key].split(b"\n", self._line + 1)[self._line]

    @lazy
    def has_pictures(self) -> bool:
        return first_picture(self.cells) is not None

    @lazy
    def length(self) -> float:
        """The mean length of the cells that hold something."""
        return sum(self.lengths) / max(len(self.lengths) - self.lengths.count(0), 1)

    @property
    def is_content(self) -> bool:
        """Whether it holds what is being labelled, rather than a fact about that."""
        return self.length > _SHORT or self.has_pictures

    @lazy
    def numbers(self) -> Floats | None:
        """The cells, with NaN for an empty one, or None unless they are numbers."""
        if not set(map(type, self.cells)) <= {int, float, type(None)}:
            return None
        return np.array([float(words or "nan") for words in self.words])  # a huge integer is inf

    @lazy
    def choices(self) -> list[str] | None:
        """The values in order, or None unless they are few, short and not all different."""
        counts = Counter(self.words)
        if len(counts) > min(MOST_CHOICES, len(self.words) - 1) or self.is_content:
            return None
        return sorted(counts, key=lambda value: (not value, self.ranks[self.words.index(value)]))

    @lazy
    def ranks(self) -> Floats:
        """Each cell's place in order: numbers, then text. An empty one is NaN."""
        keys = [
            cell if type(cell) in (int, float) else self._folded(key)[:_SORTED_BY]
            for key, cell in enumerate(self.cells)
        ]
        distinct = set(keys) - {b""}
        texts = {key for key in distinct if isinstance(key, bytes)}
        order = [*sorted(distinct - texts), *sorted(texts)]  # type: ignore[type-var]
        place = dict(zip(order, range(len(order)), strict=True))
        return np.array([place.get(key, np.nan) for key in keys], float)


class ItemColumns:
    """The ids and the shown columns. An item that is no row has its content in the column None.

    The columns are those `chosen` for this table, or else those that the project shows.
    """

    def __init__(self, chosen: Sequence[str] | None) -> None:
        self.searched: list[bytes] = []  # each item's id and cells, folded, a line each
        self.ids = ItemColumn(self.searched, 0)
        self.columns: dict[str | None, ItemColumn] = {}
        self._chosen = chosen
        self._names: Sequence[str] = ()
        self._contents = ItemContents()  # as they were read

    def follow(self, state: ProjectState) -> None:
        """Read the items that are new or have changed. Only while the project's lock is held."""
        names = self._chosen or (state.shown_columns or [])[:MOST_COLUMNS]
        if names != self._names:
            self._names, self._contents, self.columns = names, ItemContents(), {}
        texts, known = state.contents.texts, self._contents.texts
        if texts == known:
            return
        keys = [key for key, text in enumerate(known) if text != texts[key]]
        keys += range(len(known), len(texts))
        changed = ItemContents()
        changed.texts = [texts[key] for key in keys]
        self._update(state.items.ids, keys, changed)
        self._contents.texts = list(texts)

    def picture_of(self, key: int) -> Media | None:
        return first_picture(column.cells[key] for column in self.columns.values())

    def all_words(self, name: str | None, key: int) -> str:
        """Return the whole of a cell as one line."""
        column = self.columns[name]
        if column.lengths[key] == len(column.words[key]):
            return column.words[key]
        return words_of(_row_of(self._contents[key]).get(name))

    def _update(self, ids: list[Id], keys: list[int], changed: ItemContents) -> None:
        self.ids = self.ids.grown(len(ids))
        columns = {
            name: self.columns.get(name, ItemColumn(self.searched, line)).grown(len(ids))
            for line, name in enumerate([None, *self._names], 1)
        }
        self.searched += [b""] * (len(ids) - len(self.searched))
        for key, row in zip(keys, map(_row_of, changed), strict=True):
            lines = [column.put(key, row.get(name)) for name, column in columns.items()]
            self.searched[key] = searchable("\n".join([self.ids.put(key, ids[key]), *lines]))
        # An erased item is no row, and must not bring a column into being.
        if all(cell is None for cell in columns[None].cells):
            del columns[None]
        self.columns = columns


def _row_of(stored: Stored) -> dict[str | None, Content]:
    return unpack(stored) if "row" in stored else {None: unpack(stored)}  # type: ignore[return-value]
