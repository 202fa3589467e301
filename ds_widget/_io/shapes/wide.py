"""A wide table: a row an item, a column a worker."""

from collections import Counter
from contextlib import suppress

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import is_missing
from ds_widget._io import cells, vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, other_columns
from ds_widget._io.table import Table, is_unnamed

_SAMPLE = 2000
_NO_WORKERS = vocabulary.CONTENT | vocabulary.REMARKS


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether each item has one row, and two or more columns draw on the same classes."""
    if options.worker_columns is not None:
        return True
    if options.worker is not None or options.label is not None:
        return False
    workers, labels = table.fitting(vocabulary.WORKER), table.fitting(vocabulary.LABEL)
    if workers and labels and not _share_words(table.frame[workers[0]], table.frame[labels[0]]):
        return False
    item = _item_column(table, options)
    if item is None:
        return False
    ids = [str(cell) for cell in table.frame[item].tolist() if not is_missing(cell)]
    if len(set(ids)) < len(ids):
        return False
    if workers and labels:
        raise InputError(
            f"In {table.name}, columns {workers[0]!r} and {labels[0]!r} hold the same values, so "
            "they may be two workers. Say which it is: format='wide' or format='long'."
        )
    found, _ = _worker_columns(table, item, sure=False)
    return len(found) > (1 if labels or workers else 0) and {*workers, *labels} <= set(found)


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read a row for each filled cell, and one for each item that has none."""
    item = _item_column(table, options)
    unsure = False
    if options.worker_columns is not None:
        workers = [table.named("worker", column) for column in options.worker_columns]
    else:
        workers, unshared = _worker_columns(table, item, sure=options.format is not None)
        familiar = (vocabulary.KNOWN | _NO_WORKERS) & set(map(vocabulary.key, workers))
        unsure = options.format is None and bool(unshared or familiar)
    if not workers:
        raise InputError(
            f"No column of {table.name} looks like a worker's answers. List them, as in "
            f"worker=['ann', 'bob']. The columns are: {listing(table.columns, 30)}."
        )
    gold = table.fitting(vocabulary.GOLD, workers)
    content = other_columns(table, [item, *workers, *gold])
    if options.worker_columns is None:
        _tell_of_guesses(table, workers, list(content), unsure)
    answers = table.frame[workers].to_numpy(dtype=object)
    filled = pd.notna(answers)
    filled[filled] = answers[filled] != ""
    filled[~filled.any(axis=1), 0] = True
    rows, columns = np.nonzero(filled)
    index = table.frame.index[rows]
    if item is None:
        table.notes.append(f"{table.name} has no column of ids, so its rows number the items.")
    ids = table.frame.index.to_series() - (not table.typed) * table.frame.index.min()
    return RawAnnotations(
        item=(ids if item is None else table.frame[item]).iloc[rows],
        worker=pd.Series(np.array(workers, dtype=object)[columns], index=index, dtype=object),
        label=pd.Series(answers[filled], index=index, dtype=object),
        gold=table.frame[gold[0]].iloc[rows] if len(gold) == 1 else None,
        content={
            name: column.iloc[rows]
            for name, column in content.items()
            if vocabulary.key(name) not in vocabulary.RESULTS
        },
    )


def _item_column(table: Table, options: ReadOptions) -> str | None:
    if options.item is not None:
        return table.named("item", options.item)
    fits, first = table.fitting(vocabulary.ITEM), table.columns[:1]
    if first and first[0] in fits:
        return first[0]  # so a worker may be called "task"
    if fits:
        return table.find("item", vocabulary.ITEM)
    if not first or is_unnamed(first[0]):
        return first[0] if first else None
    # Under any other name, the first column holds the ids if it repeats nothing.
    own, *others = (_values(table.frame[name].iloc[:_SAMPLE]) for name in table.columns)
    distinct = len(own) == min(len(table.frame), _SAMPLE)
    return first[0] if distinct and own.keys() - set().union(*others) else None


def _worker_columns(table: Table, item: str | None, sure: bool) -> tuple[list[str], bool]:
    """Return the columns that hold classes, and whether any shares none with the others.

    `sure` says that the table is known to be wide.
    """
    taken = {item, *table.fitting(vocabulary.GOLD)}
    values = {
        name: _values(table.frame[name])
        for name in table.columns
        if name not in taken
        and vocabulary.key(name) not in vocabulary.RESULTS
        and not (is_unnamed(name) and table.has_header)
    }
    n_columns = Counter(value for counts in values.values() for value in counts)
    sharing, apart = [], []
    for name, counts in values.items():
        total = counts.total()
        shared = sum(n for value, n in counts.items() if n_columns[value] > 1)
        scattered = total >= 5 and len(counts) > 0.8 * total and shared < 0.6 * total
        wordy = sum(map(len, counts)) > 30 * len(counts)
        if vocabulary.key(name) in _NO_WORKERS and shared < total:
            continue
        if shared and not scattered:
            sharing.append(name)
        elif total and not (scattered or wordy or vocabulary.key(name) in _NO_WORKERS):
            apart.append(name)
    if not sure and (strangers := _strangers({name: set(values[name]) for name in sharing})):
        raise InputError(
            f"In {table.name}, columns {listing(strangers)} share no values with {sharing[0]!r}, "
            "so some may be no workers. List the workers with worker=[...], or take them all "
            "with format='wide'."
        )
    # A column with classes of its own is a worker's too, if it has gaps as workers' columns do.
    apart_workers = [name for name in apart if sure or values[name].total() < len(table.frame)]
    if sharing or len(apart_workers) > 1:
        return [name for name in values if name in sharing or name in apart_workers], bool(
            apart_workers
        )
    # Beside columns that are still empty, the first worker to answer has nobody to share with.
    waiting = [name for name, counts in values.items() if not counts]
    waiting = [name for name in waiting if vocabulary.key(name) not in _NO_WORKERS]
    return apart if sure or (waiting and len(apart) == 1) else [], True


def _strangers(classes: dict[str, set[str]]) -> list[str]:
    """Return the columns that no chain of shared values links to the first."""
    left, reached = dict(classes), next(iter(classes.values()), set())
    while linked := [name for name, own in left.items() if own & reached]:
        reached = reached.union(*map(left.pop, linked))
    return list(left)


def _values(column: pd.Series) -> Counter[str]:
    filled = (cell for cell in column.dropna().tolist() if not is_missing(cell))
    counts: Counter[str] = Counter()
    for text, n in Counter(map(str, filled)).most_common(_SAMPLE):
        key = cells.name_key(text)
        with suppress(ValueError):
            key = f"{float(key):.15g}"
        counts[key] += n
    return counts


def _share_words(first: pd.Series, second: pd.Series) -> bool:
    shared = _values(first.iloc[:200]).keys() & _values(second.iloc[:200]).keys()
    return len(shared) > 1 and not any(text.lstrip("-").isdigit() for text in shared)


def _tell_of_guesses(table: Table, workers: list[str], others: list[str], unsure: bool) -> None:
    doubtful = [
        name
        for name in others
        if vocabulary.key(name) not in _NO_WORKERS and not all(map(is_missing, table.frame[name]))
    ]
    if doubtful or unsure:
        rest = f", but not {listing(doubtful)}" if doubtful else ""
        table.notes.append(
            f"{table.name} was read as a wide table whose workers are {listing(workers)}{rest}. "
            "To choose them yourself, give worker=[...]."
        )
