"""The items' own columns, laid out for searching, filtering and sorting."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np

from ds_widget._base.chats import plain_text
from ds_widget._base.ids import Id
from ds_widget._base.lazy import lazy
from ds_widget._base.records import Media
from ds_widget._model.answers import Floats
from ds_widget._state.content import Content, first_picture, unpack
from ds_widget._state.item_contents import ItemContents
from ds_widget._state.project_state import ProjectState
from ds_widget._views.table.search import fold, one_line

MOST_COLUMNS = 30  # unless the user names them
MOST_CHOICES = 50  # a column with more values than this is filtered by a range or by words
_SHORT = 40  # characters, up to which a value is a name and not a text


def words_of(cell: Content) -> str:
    """Return a cell as one line of text. A file goes by its name."""
    if isinstance(cell, Media):
        return "" if cell.source == "blob" else PurePosixPath(cell.location).name
    return one_line(plain_text(cell, system_last=True))


class ItemColumn:
    """One cell for each item, and the same as a line of words, plain and folded."""

    def __init__(self) -> None:
        self.cells: list[Content] = []
        self.words: list[str] = []
        self.folded: list[str] = []

    def changed(self, n_items: int, cells: Mapping[int, Content]) -> "ItemColumn":
        """Return a copy with some cells replaced or added."""
        new, added = ItemColumn(), n_items - len(self.cells)
        new.cells = self.cells + [None] * added
        new.words, new.folded = self.words + [""] * added, self.folded + [""] * added
        for key, cell in cells.items():
            words = words_of(cell)
            new.cells[key] = words if words == cell else cell  # so that a text is kept once
            new.words[key], new.folded[key] = words, fold(words)
        return new

    @lazy
    def has_pictures(self) -> bool:
        return first_picture(self.cells) is not None

    @lazy
    def length(self) -> float:
        """The mean length of the cells that hold something."""
        return sum(map(len, self.words)) / max(len(self.words) - self.words.count(""), 1)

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
            cell if type(cell) in (int, float) else text
            for cell, text in zip(self.cells, self.folded, strict=True)
        ]
        distinct = set(keys) - {""}
        texts = {key for key in distinct if isinstance(key, str)}
        order = [*sorted(distinct - texts), *sorted(texts)]  # type: ignore[type-var]
        place = dict(zip(order, range(len(order)), strict=True))
        return np.array([place.get(key, np.nan) for key in keys], float)


class ItemColumns:
    """The ids and the shown columns. An item that is no row has its content in the column None.

    The columns are those `chosen` for this table, or else those that the project shows.
    """

    def __init__(self, chosen: Sequence[str] | None) -> None:
        self.ids = ItemColumn()
        self.columns: dict[str | None, ItemColumn] = {}
        self.searched: list[str] = []  # each item's id and cells, folded
        self._chosen = chosen
        self._names: Sequence[str] = ()
        self._texts: list[str] = []

    def follow(self, state: ProjectState) -> None:
        """Read the items that are new or have changed. Only while the project's lock is held."""
        names = self._chosen or (state.shown_columns or [])[:MOST_COLUMNS]
        if names != self._names:
            self._names, self._texts, self.columns = names, [], {}
        texts, known = state.contents.texts, self._texts
        if texts == known:
            return
        keys = [key for key, text in enumerate(known) if text != texts[key]]
        keys += range(len(known), len(texts))
        changed = ItemContents()
        changed.texts = [texts[key] for key in keys]
        rows: list[dict[str | None, Content]] = [
            unpack(stored) if "row" in stored else {None: unpack(stored)}  # type: ignore[misc]
            for stored in changed
        ]
        self._update(state.items.ids, keys, rows)
        self._texts = list(texts)

    def picture_of(self, key: int) -> Media | None:
        return first_picture(column.cells[key] for column in self.columns.values())

    def _update(
        self, ids: list[Id], keys: list[int], rows: list[dict[str | None, Content]]
    ) -> None:
        columns = {}
        for name in [None, *self._names]:
            cells = {key: row.get(name) for key, row in zip(keys, rows, strict=True)}
            column = self.columns.get(name, ItemColumn()).changed(len(ids), cells)
            # An erased item is no row, and must not bring a column into being.
            if name is not None or any(cell is not None for cell in column.cells):
                columns[name] = column
        self.ids, self.columns = self.ids.changed(len(ids), {k: ids[k] for k in keys}), columns
        lines = [column.folded for column in (self.ids, *columns.values())]
        self.searched += [""] * (len(ids) - len(self.searched))
        for key in keys:
            self.searched[key] = "\n".join([line[key] for line in lines])
