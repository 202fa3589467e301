"""Adds items to a project that has some, so that nothing comes twice and nothing is in the way."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ds_widget._base.ids import Id
from ds_widget._state.content import Stored
from ds_widget._state.item_contents import fingerprint
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._work.items.hiding import telling_of_hidden_columns
from ds_widget._work.items.preparing import Items, ItemSource, prepare_for


def add_items(session: Session, items: ItemSource) -> int:
    """Add items, and count the new ones."""
    return place_items(session, items)[1]


def place_items(session: Session, items: ItemSource) -> tuple[dict[Id, Id], int]:
    """Add items. Return the project's id for each one that was given, and how many are new."""
    given = prepare_for(session, items)
    with telling_of_hidden_columns(session), session.writing() as batch:
        ids = list(given.contents)
        if given.by_position:
            ids = _numbered_on(given, batch.state)
        elif given.folder:
            ids = _beside_other_folders(given, given.folder, batch.state)
        placed = dict(zip(ids, given.contents.values(), strict=True))
        if given.by_position:  # the known ones may be spelt otherwise here
            placed = {id: text for id, text in placed.items() if id not in batch.state.items.codes}
        n_new = replace(given, contents=placed).stage(batch)
    return dict(zip(given.contents, ids, strict=True)), n_new


def _numbered_on(given: Items, state: ProjectState) -> list[Id]:
    """Give what the project has its id there, wherever it stands, and the rest the next numbers."""
    contents, known = state.contents, defaultdict[str, list[int]](list)
    for item, stored in enumerate(contents):
        versions = contents.versions(item) if item in contents.earlier else [stored]
        for mark in contents.erased.get(item) or set(map(_values, versions)):
            known[mark].append(item)
    for items in known.values():
        items.reverse()
    number = max((id for id in state.items.ids if type(id) is int), default=-1)
    ids: list[Id] = []
    for text in given.contents.values():
        stored = json.loads(text)
        # An item stands for one copy only: a text that is given twice and held once is added.
        same = known.get(_values(stored)) or (contents.erased and known.get(fingerprint(stored)))
        ids.append(state.items.ids[same.pop()] if same else (number := number + 1))
    return ids


def _values(stored: Stored) -> str:
    """Return what an item holds, whatever the order of its columns, or the name of its only one."""
    cells = {n: cell for n, cell in stored.get("row", {"": stored}).items() if any(cell.values())}
    return json.dumps(cells if len(cells) > 1 else [*cells.values()] or stored, sort_keys=True)


def _beside_other_folders(given: Items, folder: Path, state: ProjectState) -> list[Id]:
    """Put the folder's name before the files' names, if another folder has taken those."""
    parts = folder.resolve().parts[1:]
    for depth in range(len(parts) + 1):
        prefix = "".join(f"{part}/" for part in parts[len(parts) - depth :])
        ids: list[Id] = [f"{prefix}{name}" for name in given.contents]
        held = [
            state.contents.holds(state.items.codes[id], text)
            for id, text in zip(ids, given.contents.values(), strict=True)
            if id in state.items.codes
        ]
        if any(held) or not held:
            return ids
    return list(given.contents)
