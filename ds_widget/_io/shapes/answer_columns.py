"""Which columns of a table hold answers, going by their names and by the values they share."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.ids import is_missing
from ds_widget._io import forms, vocabulary
from ds_widget._io.question import FileQuestion
from ds_widget._io.table import Table, is_unnamed

SAMPLE = 2000  # the distinct values of a column that are compared

_WORDY = 30  # the mean length from which values are sentences


@dataclass(frozen=True)
class AnswerColumns:
    """The columns that may hold answers. Names keep the table's order."""

    groups: list[list[str]]  # columns that shared values link, the largest group first
    alone: list[str]  # columns of short values that no other column has
    empty: list[str]
    values: dict[str, Counter[str]]

    def likely(self) -> list[str]:
        """Return the best guess, for an error to suggest."""
        return self.groups[0] if self.groups else self.alone

    def resembling(self, group: list[str]) -> list[str]:
        """Return the lone columns whose values have the same look as a group's."""
        looks = {_look(value) for name in group for value in self.values[name]}
        return [name for name in self.alone if set(map(_look, self.values[name])) <= looks]

    def is_larger(self, name: str, group: list[str]) -> bool:
        """Whether a column's numbers are all far past a group's, as ages are past ratings."""
        own, theirs = list(self.values[name]), [v for other in group for v in self.values[other]]
        if not all(map(is_number, [*own, *theirs])):
            return False
        return min(map(float, own)) > 2 * max(5, *map(float, theirs))


def find(
    table: Table, taken: Iterable[str | None], question: FileQuestion | None = None
) -> AnswerColumns:
    """Sort the columns, but for those `taken` and those that are named as something else."""
    used = set(taken)
    values = {
        name: _answer_counts(table.frame[name], question)
        for name in table.columns
        if name not in used
        and not (vocabulary.is_result(name) or vocabulary.is_detail(name))
        and not (is_unnamed(name) and table.has_header)
    }
    n_columns = Counter(value for counts in values.values() for value in counts)
    sharing, alone, empty = {}, [], []
    for name, counts in values.items():
        total = counts.total()
        shared = sum(n for value, n in counts.items() if n_columns[value] > 1)
        scattered = total >= 5 and len(counts) > 0.8 * total and shared < 0.6 * total
        # A worker may be called `note`, and then has nothing but classes.
        may_be_worker = 0 < total == shared and len(vocabulary.words(name)) == 1
        is_time = any(forms.MOMENT.match(value) for value in islice(counts, 1))
        if scattered or is_time or (vocabulary.is_text(name) and not may_be_worker):
            continue
        if shared:
            sharing[name] = set(counts)
        elif not total:
            empty.append(name)
        elif sum(map(len, counts)) <= _WORDY * len(counts):
            alone.append(name)
    groups = _linked(sharing)
    alone += [group[0] for group in groups if len(group) == 1]
    groups = sorted((group for group in groups if len(group) > 1), key=len, reverse=True)
    return AnswerColumns(groups, alone, empty, values)


def _answer_counts(column: pd.Series, question: FileQuestion | None) -> Counter[str]:
    """Count a column's values. Ratings and tags have many spellings, so those all count as one."""
    counts = value_counts(column)
    # A column that is partly off the scale is a worker's too, and must raise, not vanish.
    if question is None or not question.cells.pooled_as or question.cells.share_in(column) < 0.2:
        return counts
    return Counter({question.cells.pooled_as: counts.total()})


def value_counts(column: pd.Series) -> Counter[str]:
    """Count a column's most common values, with 1 and 1.0, or Bug and bug, as one."""
    filled = (cell for cell in column.dropna().tolist() if not is_missing(cell))
    counts: Counter[str] = Counter()
    for text, n in Counter(map(str, filled)).most_common(SAMPLE):
        key = cells.name_key(text)
        with suppress(ValueError):
            key = f"{float(key):.15g}"
        counts[key] += n
    return counts


def is_number(value: str) -> bool:
    """Whether one of the values that `value_counts` gives is a number."""
    return value.lstrip("-").replace(".", "", 1).isdecimal() and "--" not in value


def never_repeats(column: pd.Series) -> bool:
    """Whether no two filled cells of a column are the same."""
    filled = [str(cell) for cell in column.tolist() if not is_missing(cell)]
    return len(set(filled)) == len(filled)


def _look(value: str) -> str:
    return "number" if is_number(value) else "phrase" if " " in value else "word"


def _linked(classes: dict[str, set[str]]) -> list[list[str]]:
    """Group the columns that a chain of shared values links."""
    left, groups = dict(classes), []
    while left:
        before, reached = list(left), left.pop(next(iter(left)))
        while linked := [name for name, own in left.items() if own & reached]:
            reached = reached.union(*map(left.pop, linked))
        groups.append([name for name in before if name not in left])
    return groups
