"""Comparisons as arenas publish them: a row a vote, with both systems and the winner."""

import pandas as pd

from ds_widget._base import cells
from ds_widget._io import vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, ids_from_content, other_columns
from ds_widget._io.table import Table

ANONYMOUS = "anonymous"

_SYSTEMS = (("model_a", "model_b"), ("system_a", "system_b"), ("left", "right"))
_TICKS = {"left": "winner_model_a", "right": "winner_model_b", "tie": "winner_tie"}
_ROLES = {"model_a": "left", "a": "left", "model_b": "right", "b": "right"}
_ABOUT_THE_VOTE = vocabulary.names("tstamp anony id vote_id")


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether two columns name the sides, and the winner has no column of item ids beside it."""
    if options.label is not None or not any(table.has(*names) for names in _SYSTEMS):
        return False
    if table.has("winner") or table.has(_TICKS["left"], _TICKS["right"]):
        return True
    has_ids = options.item is not None or table.fitting(vocabulary.ITEM)
    return table.has("left", "right", "label") and not has_ids


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read the votes. Rows that show the same are one item, unless a column `item_id` says."""
    names = next((own for own in _SYSTEMS if table.has(*own)), _SYSTEMS[0])
    left, right = (table.frame[table.named("item", name)] for name in names)
    ticks = {side: table.get(name) for side, name in _TICKS.items()}
    said = table.get("winner", "label")
    label = _ticked(table, ticks) if said is None else _sides(said, left, right)
    if options.worker_column is not None:
        voter = table.named("worker", options.worker_column)
    else:
        voter = next(iter(table.fitting(vocabulary.WORKER)), "")
    if voter:
        worker = table.frame[voter]
    else:
        worker = table.blank() if options.workers else table.blank().fillna(ANONYMOUS)
    ids = (
        table.get("item_id", "item") if options.item is None else table.chosen("item", options.item)
    )
    taken = [voter, *(each.name for each in (said, ids, *ticks.values()) if each is not None)]
    taken += [n for n in table.columns if vocabulary.key(n) in _ABOUT_THE_VOTE]
    content = other_columns(table, [*taken, *table.fitting(vocabulary.TIME)])
    if ids is None:
        ids = ids_from_content(table, content)
        # A vote that names only the systems is on outputs of its own, and never a change of mind.
        repeat = ids.groupby([ids, worker.astype(str)]).cumcount()
        ids = ids.where(repeat.eq(0), ids + "-" + (repeat + 1).astype(str))
    time = table.get("tstamp", "timestamp", "time")
    return RawAnnotations(item=ids, worker=worker, label=label, content=content, time=time)


def _sides(winner: pd.Series, left: pd.Series, right: pd.Series) -> pd.Series:
    """Return "left", "right" or "tie", where the winner is given by name or by its column."""

    def side(cell: object, one: object, other: object) -> object:
        word = cells.word(cell)
        if word not in ("left", "right") and str(one) != str(other):
            word = {str(one): "left", str(other): "right"}.get(str(cell), word)
        if word.startswith("tie") or word in ("draw", "both_bad"):
            return "tie"
        return _ROLES.get(word, word if word in _TICKS else cell)

    return pd.Series(list(map(side, winner, left, right)), winner.index, object)


def _ticked(table: Table, ticks: dict[str, pd.Series | None]) -> pd.Series:
    label = table.blank()
    for side, column in ticks.items():
        if column is not None:
            label[[cells.is_true(cell) for cell in column]] = side
    return label
