"""What the ranking and the workers' habits need to know of each pair."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.ids import id_index, is_missing, sort_order
from ds_widget._base.records import Media
from ds_widget._kinds.facts import Rows
from ds_widget._model.answers import NONE, Codes, Floats

_PROMPTS = (
    *("prompt", "question", "instruction", "query", "input", "task", "context"),
    *("prompt_id", "question_id", "query_id"),
)


class PairItems(NamedTuple):
    """All by item."""

    systems: pd.Index  # what the next two are codes in
    left: Codes  # NONE where the system is not named
    right: Codes
    prompt: Codes | None
    lengths: Floats  # (items, 2), in characters: 0 for an empty candidate, and NaN for media


def prompt_column(settings: Mapping[str, Any], names: Any) -> str | None:
    """Return the one of some columns that holds the prompt, if any does."""
    if settings["prompt"] is not None:
        return str(settings["prompt"])
    own = {
        n.casefold(): n for n in map(str, names) if n not in (settings["left"], settings["right"])
    }
    return next((own[name] for name in _PROMPTS if name in own), None)


def read_pairs(settings: Mapping[str, Any], rows: Rows) -> PairItems:
    systems: dict[Any, int] = {}
    prompts: dict[Hashable, int] = {}
    sides, prompt, lengths, column = [], [], [], None
    for at, row in enumerate(rows):
        names = [row.get(name) for name in settings["systems"] or ()] or [None, None]
        sides.append([systems.setdefault(n, len(systems)) if _is_name(n) else NONE for n in names])
        column = column or prompt_column(settings, row)
        asked = row.get(column) if column else None
        prompt.append(prompts.setdefault(at if is_missing(asked) else repr(asked), len(prompts)))
        lengths.append([_length(row.get(settings[side])) for side in ("left", "right")])
    # Sorted, so that the order of the items changes no figure.
    order = sort_order(list(systems))
    place = np.full(len(systems) + 1, NONE)
    place[order] = np.arange(len(systems))
    left, right = place[np.array(sides, np.intp).reshape(-1, 2)].T
    return PairItems(
        id_index(list(systems), "system").take(order),
        left,
        right,
        np.array(prompt, np.intp) if column else None,
        np.array(lengths, float).reshape(-1, 2),
    )


def _is_name(cell: object) -> bool:
    return isinstance(cell, str | int | float) and not is_missing(cell)


def _length(cell: object) -> float:
    if isinstance(cell, Media):
        return np.nan
    if isinstance(cell, list | tuple | dict):
        return sum(map(_length, cell.values() if isinstance(cell, dict) else cell))
    return 0 if is_missing(cell) else len(str(cell).strip())
