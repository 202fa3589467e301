"""Finds the project's item for each row of a table, by what the row shows."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._state.content import Content, Packer, unpack
from ds_widget._state.session import Session

ItemRow = dict[str, Any]
Shape = tuple[str, ...] | None  # the columns that an item shares with the table; None if no row


def place_rows(
    session: Session, rows: Mapping[Id, ItemRow], labels: Collection[str]
) -> dict[Id, Id]:
    """Return the item of each row that is in no doubt. The columns `labels` may have changed."""
    packer = Packer(session.folders)
    given = {n: _without(unpack(packer.pack(row)), labels) for n, row in rows.items()}
    columns = list({name: None for row in given.values() for name in row})
    index: dict[Shape, dict[str, list[Id]]] = defaultdict(lambda: defaultdict(list))
    whole: dict[Id, str] = {}
    with session.reading() as state:
        held = dict(zip(state.items.ids, map(unpack, state.contents), strict=True))
    for item, content in held.items():
        if not isinstance(content, dict):
            index[None][whole.setdefault(item, repr(content))].append(item)
        elif shape := _shared(own := _without(content, labels), columns):
            whole[item] = repr(own)
            index[shape][_key(own, shape)].append(item)

    def alike(row: ItemRow) -> list[Id]:
        keys = ((s, k) for s in index for k in ([_key(row, s)] if s else map(repr, row.values())))
        return list(dict.fromkeys(item for s, key in keys for item in index[s].get(key, ())))

    found = {number: alike(row) for number, row in given.items()}
    if all(number in items for number, items in found.items()):  # the table that made the project
        return {number: number for number in found}
    places, used = {}, set[Id]()
    for number, items in found.items():
        if len({whole[item] for item in items}) == 1:  # twins take their rows in order
            places[number] = next((item for item in items if item not in used), items[-1])
            used.add(places[number])
    return places


def unchanged_rows(
    session: Session, rows: Mapping[Id, ItemRow], labels: Collection[str]
) -> dict[Id, Id]:
    """Return the ids of the rows that the project has, but for the columns `labels`."""
    packer = Packer(session.folders)
    with session.reading() as state:
        codes = state.items.codes
        held = {item: unpack(state.contents[codes[item]]) for item in rows if item in codes}

    def is_same(content: Content, row: ItemRow) -> bool:
        given = _without(unpack(packer.pack(row)), labels)
        if isinstance(content, dict):
            return _without(content, labels) == given
        return [content] == list(given.values())

    return {item: item for item, content in held.items() if is_same(content, rows[item])}


def _without(content: Content, names: Collection[str]) -> ItemRow:
    cells = content if isinstance(content, dict) else {}
    return {name: cell for name, cell in cells.items() if name not in names}


def _shared(own: ItemRow, columns: list[str]) -> tuple[str, ...]:
    """A shared `language` says nothing, so an item's longest cell must be among these."""
    longest = max(own, key=lambda name: len(str(own[name])), default=None)
    return tuple(name for name in columns if name in own) if longest in columns else ()


def _key(row: ItemRow, shape: tuple[str, ...]) -> str:
    return repr([row.get(name) for name in shape])
