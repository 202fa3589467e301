"""Whose answers a column of labels holds: a person's, a model's, gold, or none to import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.marks import split_heading
from ds_widget._base.model_names import names_a_model
from ds_widget._io import vocabulary
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import FileQuestion
from ds_widget._io.raw import emptied
from ds_widget._io.reading import read
from ds_widget._io.table import Table

Role = Literal["person", "model", "gold", "left out"]

VOTERS: tuple[Role, ...] = ("person", "model")
NO_COLUMN = ""  # no table has a column of this name
_GOLD = frozenset().union(*vocabulary.GOLD)


class Author(NamedTuple):
    column: str  # `NO_COLUMN` stands for all of a file's answers, where they name no worker
    name: str
    role: Role


@dataclass(frozen=True)
class AuthorChoices:
    """What the user said of each column, and what the project knows of its workers."""

    roles: Mapping[str, Role] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    known: Mapping[str, Role] = field(default_factory=dict)  # by a worker's `name_key`

    def author(self, column: str, usual_name: str, *, wanted: bool = True) -> Author:
        """Return a column's author. What the user has not said is guessed from the names."""
        usual, stated = split_heading(usual_name)
        name = " ".join(self.names.get(column, "").split()) or str(usual)
        is_model = any(names_a_model(each) or _names_predictions(each) for each in (name, column))
        guess: Role = "model" if (stated == "model" if stated else is_model) else "person"
        guess = self.known.get(cells.name_key(name), guess)
        guess = "gold" if vocabulary.key(column) in _GOLD else guess
        return Author(column, name, self.roles.get(column, guess if wanted else "left out"))


def _names_predictions(name: str) -> bool:
    return not {"pred", "prediction", "predicted"}.isdisjoint(vocabulary.words(name))


def read_columns(
    table: Table,
    rows: Mapping[Id, Mapping[str, Any]],
    authors: Sequence[Author],
    asked: tuple[FileQuestion, ...],
) -> list[CleanAnnotations]:
    """Read the columns of a table that has a row an item. Each answers one of the questions."""
    by_question: dict[str | None, list[Author]] = {}
    for author in authors:
        by_question.setdefault(_asked_by(author.column, asked), []).append(author)
    index, readings = table.frame.index, []
    ids = pd.Series(list(rows), index, dtype=object)
    for question, own in by_question.items():
        questions = tuple(q for q in asked if question in (None, q.name))
        parts = []
        for column, name, role in own:
            labels = pd.Series([row.get(column) for row in rows.values()], index, dtype=object)
            gold = {"gold": labels} if role == "gold" else {}
            parts.append(pd.DataFrame({"item_id": ids, "worker": name, "label": labels, **gold}))
        [reading] = read(pd.concat(parts), ReadOptions(format="long", questions=questions))
        reading.name = table.name
        _take_votes(reading, pd.Series([a.role == "gold" for a in own]).repeat(len(index)))
        readings.append(reading)
    return readings


def take_gold(reading: CleanAnnotations, columns: Sequence[str]) -> None:
    """Make gold of these columns of a wide table, and of no other. They were read as workers."""
    is_gold = reading.raw.worker.isin([split_heading(name)[0] for name in columns])
    reading.raw.gold = emptied(reading.raw.label, ~is_gold.to_numpy()) if columns else None
    _take_votes(reading, is_gold)


def _take_votes(reading: CleanAnnotations, is_gold: "pd.Series[bool]") -> None:
    """Gold is spelt as the labels are, so its rows keep theirs until the classes are declared."""
    if reading.options.question.classes:
        reading.label = reading.label.without(is_gold.to_numpy())


def _asked_by(column: str, asked: tuple[FileQuestion, ...]) -> str | None:
    """Among several questions, `topic` and `gpt_topic` answer the one that is called topic."""
    if len(asked) < 2:
        return None
    exact = [q for q in asked if vocabulary.key(q.name) == vocabulary.key(column)]
    fits = exact or [q for q in asked if vocabulary.beside(column, q.name)]
    if len(fits) != 1:
        raise InputError(f"There are several questions, and none is called {column!r}.")
    return fits[0].name
