"""The set-up of a comparison."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._kinds.form import ColumnField, KindForm, Recipe
from ds_widget._kinds.pair.making import make_pairs

if TYPE_CHECKING:
    from ds_widget._kinds.kind import Kind

_MARKS = (("a", "b"), ("left", "right"), ("1", "2"), ("0", "1"))
_SYSTEM = re.compile("system|model", re.IGNORECASE)
_CANDIDATE = re.compile("response|answer|output|completion|text", re.IGNORECASE)
_PROMPT = re.compile("prompt|question|instruction|query|input", re.IGNORECASE)


def _guess_outputs(names: Sequence[str]) -> dict[str, str]:
    """A column of ids, such as `question_id`, counts only where no other fits."""
    guessed: dict[str, str] = {}
    ordered = sorted(names, key=lambda name: name.casefold().endswith("id"))
    for role, pattern in (("prompt", _PROMPT), ("output", _CANDIDATE), ("system", _SYSTEM)):
        free = (name for name in ordered if name not in guessed.values())
        if name := next(filter(pattern.search, free), None):
            guessed[role] = name
    return guessed


class PairForm(KindForm):
    summary = "Which is better"
    hint = "The two are shown side by side, in an order that is shuffled for each worker."
    asks_for_classes = False
    columns = (
        ColumnField("left", "One candidate"),
        ColumnField("right", "The other"),
        ColumnField("left_system", "System of the one", required=False),
        ColumnField("right_system", "System of the other", required=False),
    )
    recipe = Recipe(
        "Each row is one system's output. Pair those that share a prompt",
        (
            ColumnField("prompt", "Prompt"),
            ColumnField("system", "System"),
            ColumnField("output", "Output"),
        ),
        _guess_outputs,
        make_pairs,
    )

    def make(self, classes: Mapping[Id, str], columns: Mapping[str, str | None]) -> "Kind":
        systems = [name for side in ("left", "right") if (name := columns.get(f"{side}_system"))]
        if len(systems) == 1:
            raise InputError("Choose the system of both candidates, or of neither.")
        pair: Any = self.kind
        made: Kind = pair(columns.get("left"), columns.get("right"), systems=systems or None)
        return made

    def guess_columns(self, names: Sequence[str]) -> dict[str, str]:
        guessed: dict[str, str] = {}
        for left, right in _twins(names):
            role = "_system" if _SYSTEM.search(left) and not _CANDIDATE.search(left) else ""
            if f"left{role}" not in guessed:
                guessed |= {f"left{role}": left, f"right{role}": right}
        return guessed


def _twins(names: Sequence[str]) -> list[tuple[str, str]]:
    """Return the columns whose names differ only as `answer_a` and `answer_b` do."""
    by_words = {tuple(re.findall(r"[^\W\d_]+|\d+", name.casefold())): name for name in names}
    return [
        (name, by_words[other])
        for one, two in _MARKS
        for words, name in by_words.items()
        if one in words and (other := tuple(two if w == one else w for w in words)) in by_words
    ]
