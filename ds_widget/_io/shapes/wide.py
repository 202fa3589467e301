"""A wide table: a row an item, a column a worker."""

import numpy as np
import pandas as pd

from ds_widget._base import marks
from ds_widget._base.errors import InputError, listing
from ds_widget._base.messages import fix, term, worded
from ds_widget._io import forms, vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, filled_cells, no_annotations, other_columns
from ds_widget._io.shapes import answer_columns, computed_columns
from ds_widget._io.shapes.answer_columns import is_number, never_repeats, value_counts
from ds_widget._io.table import Table, is_unnamed

_SCALE = 11  # the most points that a numeric scale commonly has


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether each item has one row, and two or more columns draw on the same classes."""
    if options.worker is not None or options.label is not None:
        return False
    workers, labels = table.fitting(vocabulary.WORKER), table.fitting(vocabulary.LABEL)
    if workers and labels and not _share_words(table.frame[workers[0]], table.frame[labels[0]]):
        return False
    item = _item_column(table, options)
    if not workers and sum(map(vocabulary.is_numbered_worker, table.columns)) > 1:
        return True
    if item is not None and not never_repeats(table.frame[item]):
        return False
    if _names_models(table, options) or (
        not (workers or labels) and _is_own_export(table, options)
    ):
        return True
    if workers and labels:
        if item is None:
            return False
        raise InputError(
            f"In {table.name}, columns {workers[0]!r} and {labels[0]!r} hold the same values, "
            "so they may be two workers."
            + fix("Say which it is: {format} or {}.", term("format", "long"), format="wide")
        )
    found = answer_columns.find(table, [item], options.question)
    if (item is None or not table.has_header) and not _is_plainly_wide(table, found):
        return False
    if any(name not in found.likely() for name in workers):
        return False
    # Beside columns that are still empty, the first worker to answer has nobody to share with.
    first = len(found.alone) == 1 and bool(found.empty) and not (labels or workers)
    return (
        bool(found.groups)
        or first
        or (len(_with_gaps(table, found, found.alone)) > 1 and not labels)
    )


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read a row for each filled cell, and one for each item that has none."""
    item = _item_column(table, options)
    if options.worker_columns is None:
        workers = _guess_workers(table, item, options)
    else:
        workers = [table.named("worker", column) for column in options.worker_columns]
        item = None if item in workers and options.item is None else item
    if not workers:
        raise InputError(
            worded("{worker} lists no column.", worker=[]) + " Name the columns that are workers."
        )
    if table.frame.empty:
        raise no_annotations(table)
    _tell_of_columns(table, item, workers, options)
    gold = table.fitting(vocabulary.GOLD, workers)
    content = other_columns(table, [item, *workers, *gold])
    rows, columns, labels = filled_cells(table.frame[workers])
    ids = table.row_numbers() if item is None else table.frame[item]
    return RawAnnotations(
        item=ids.iloc[rows],
        worker=pd.Series(np.array(workers, dtype=object)[columns], labels.index, dtype=object),
        label=labels,
        gold=table.frame[gold[0]].iloc[rows] if len(gold) == 1 else None,
        content={name: column.iloc[rows] for name, column in content.items()},
        lists_unanswered=True,
        numbered=item is None or table.is_numbered,
    )


def _item_column(table: Table, options: ReadOptions) -> str | None:
    if options.item is not None:
        return table.named("item", options.item)
    fits, first = table.fitting(vocabulary.ITEM), table.columns[:1]
    if first and first[0] in fits:
        return first[0]  # so a worker may be called "task"
    if fits:
        return table.find("item", vocabulary.ITEM)
    if not first or vocabulary.is_numbered_worker(first[0]):
        return None
    if is_unnamed(first[0]) and table.has_header:
        return first[0]
    # Under any other name, the first column holds the ids if it repeats nothing.
    top = table.frame.iloc[: answer_columns.SAMPLE]
    own, *others = (value_counts(top[name]) for name in table.columns)
    counts = any(list(own) == list(map(str, range(n, n + len(top)))) for n in (0, 1))
    is_apart = own.keys() - set().union(*others) or (counts and table.has_header and len(top) > 2)
    return first[0] if len(own) == len(top) and is_apart else None


def _is_own_export(table: Table, options: ReadOptions) -> bool:
    """Whether all columns but `item_id` hold the project's labels, as its own wide table does."""
    first, *others = table.columns or [""]
    is_named = any(vocabulary.is_result(name) or vocabulary.is_label(name) for name in others)
    return first == "item_id" and not (options.workers or is_named) and _all_answer(table, options)


def _names_models(table: Table, options: ReadOptions) -> bool:
    """Whether this is a project's own wide table, in which some workers are marked as models."""
    is_marked = any(marks.split_heading(name)[1] for name in table.columns)
    return is_marked and table.columns[0] == "item_id" and _all_answer(table, options)


def _all_answer(table: Table, options: ReadOptions) -> bool:
    others = table.columns[1:]
    filled = [
        name for name in others if value_counts(table.frame[name].iloc[: answer_columns.SAMPLE])
    ]
    return bool(filled) and all(
        options.question.cells.share_in(table.frame[n]) == 1 for n in filled
    )


def _is_plainly_wide(table: Table, found: answer_columns.AnswerColumns) -> bool:
    """Whether a table that lacks a header or ids cannot be a long one whose ids are numbers."""
    group = found.groups[0] if found.groups else []
    values = {value for name in group for value in found.values[name]}
    if not group or (found.alone and all(map(is_number, values))):
        return False
    if _with_gaps(table, found, group) or not all(map(is_number, values)):
        return True
    return len(table.columns) != 3 and len(values) <= _SCALE


def _with_gaps(table: Table, found: answer_columns.AnswerColumns, names: list[str]) -> list[str]:
    return [name for name in names if found.values[name].total() < len(table.frame)]


def _guess_workers(table: Table, item: str | None, options: ReadOptions) -> list[str]:
    """Return the columns that hold workers' answers, or refuse where that is in doubt."""
    found = answer_columns.find(table, [item], options.question)
    # In a project's own export, some workers may share no class with the others.
    if _names_models(table, options) or (len(found.groups) > 1 and _is_own_export(table, options)):
        return table.columns[1:]
    numbered = list(filter(vocabulary.is_numbered_worker, table.columns))
    answers = [name for name in numbered if vocabulary.is_numbered_label(name)]
    if len(numbered) == 2 * len(answers) > 2:
        raise InputError(
            f"{table.name} seems to name a worker beside each of {listing(answers)}. Reshape "
            "it to a row for each answer."
            + fix("If each column is always the same person's, give {worker}.", worker=answers)
        )
    named = [name for name in table.fitting(vocabulary.WORKER) if name not in found.likely()]
    if named and item and not never_repeats(table.frame[item]):
        raise InputError(
            f"{table.name} is no wide table: its items repeat, and column {named[0]!r} names "
            "the workers." + fix("Leave out {format}, and name the column of answers with {label}.")
        )
    if not (table.has_header or found.groups or _with_gaps(table, found, found.alone)):
        raise InputError(
            f"The columns of {table.name} share no values, so they are not each a worker."
            + fix(
                "If each row is one answer, leave out {format} and give positions: {item}, "
                "{worker}, {label}.",
                item=0,
                worker=1,
                label=2,
            )
        )
    if len(found.groups) > 1:
        first, second = found.groups[:2]
        raise InputError(
            f"In {table.name}, columns {listing(second)} share no values with "
            f"{listing(first)}, so they answer different questions."
            + fix("List the workers of one: {worker} or {}.", term("worker", second), worker=first)
        )
    if found.groups:
        # A column with classes of its own is a worker's too, if it has gaps as workers' columns do.
        alike = found.resembling(found.groups[0])
        chosen = {*found.groups[0], *_with_gaps(table, found, alike), *set(alike) & {*numbered}}
    else:
        chosen = set(found.alone) & {*numbered} or set(found.alone)
        if options.format is None and len(gapped := _with_gaps(table, found, found.alone)) > 1:
            chosen = set(gapped)
    # Beside several workers, a column that is called just `label` is their result. In a project's
    # own export it is a worker of that name, who has gaps as the others do.
    usual = frozenset().union(*vocabulary.LABEL, *vocabulary.OF_KINDS)
    results = [name for name in chosen if vocabulary.key(name) in usual]
    is_own = item == "item_id" and _with_gaps(table, found, results)
    if len(chosen) - len(results) > 1 and not is_own:
        chosen -= set(results)
    workers = [name for name in table.columns if name in chosen]
    workers = computed_columns.without(table, workers)
    if not workers and (found.empty or table.frame.empty):
        raise no_annotations(table)
    if not workers:
        raise InputError(
            f"No column of {table.name} looks like a worker's answers."
            + fix("List those that are with {worker}.", worker=[...])
            + f" The columns are: {listing(table.columns, 30)}."
        )
    _refuse_other_shapes(table, item, workers, options)
    return workers


def _refuse_other_shapes(
    table: Table, item: str | None, workers: list[str], options: ReadOptions
) -> None:
    if all(map(vocabulary.is_numbered_worker, workers)):
        return
    listed = (
        term("worker", workers) if len(workers) <= 30 else "their list as " + term("worker", [...])
    )
    tags = [name for name in workers if options.question.cells.find(name) is not None]
    if options.question.cells.takes_ticks and tags:
        raise InputError(
            f"Columns {listing(tags)} of {table.name} are named as tags."
            + fix("If each is one, leave out {format} and give {label}.", label=tags)
            + fix("If they are workers, give {}.", listed)
        )
    if _are_vote_counts(table, workers):
        raise InputError(
            f"Columns {listing(workers)} of {table.name} add up to each row's total, so they seem "
            "to count the votes for each class, and do not say who voted. Export a row for each "
            "answer." + fix("If they are workers after all, give {}.", listed)
        )
    # In any language, a form starts with a time, or with a number and two times.
    stamps = [bool(forms.MOMENT.match(str(cell))) for cell in table.frame.iloc[0, :3]]
    is_form = stamps[1:] == [True, True] or forms.is_export(table.columns)
    timed = options.item is None and (
        (item and forms.MOMENT.match(str(table.frame[item].iloc[0])))
        or (is_form and not table.fitting((*vocabulary.ITEM[:-1], vocabulary.CONTENT)))
    )
    if options.format is None and (timed or vocabulary.are_questions(workers)):
        raise InputError(
            f"Columns {listing(workers)} of {table.name} may be questions, not workers."
            + fix(
                "If each row is a worker and each column an item, give {format}.",
                format="worker-rows",
            )
            + fix("If each column is a worker, give {}.", listed)
        )


def _are_vote_counts(table: Table, workers: list[str]) -> bool:
    numbers = table.frame.iloc[: answer_columns.SAMPLE].apply(pd.to_numeric, errors="coerce")
    votes = numbers[workers].to_numpy(float, na_value=np.nan)
    if len(votes) < 3 or len(workers) < 2 or np.isnan(votes).any() or votes.min() < 0:
        return False
    sums = votes.sum(axis=1)
    # A few ratings may have equal sums by chance, but counts have zeros and shares add up to 1.
    if votes.min() > 0 and len(votes) < 8 and not np.allclose(sums, 1, atol=0.02):
        return False
    # Workers who answer 0 or 1 may have a total beside them too.
    totals = numbers.drop(columns=workers).to_numpy(float, na_value=np.nan).T
    stated = votes.max() > 1 and any(np.array_equal(sums, total) for total in totals)
    return sums[0] > 0 and (stated or bool(np.allclose(sums, sums[0], atol=0.02)))


def _share_words(first: pd.Series, second: pd.Series) -> bool:
    shared = value_counts(first.iloc[:200]).keys() & value_counts(second.iloc[:200]).keys()
    return len(shared) > 1 and not any(map(is_number, shared))


def _tell_of_columns(
    table: Table, item: str | None, workers: list[str], options: ReadOptions
) -> None:
    """Say what became of the columns. Of listed workers, speak only if answers were left out."""
    others = list(other_columns(table, [item, *workers]))
    if not table.has_header:
        table.notes.append(f"{table.name} has no header, so its columns are named by position.")
    if item is None:
        table.notes.append(f"{table.name} has no column of ids, so its rows number the items.")
    if options.worker_columns is not None:
        classes = set().union(*(value_counts(table.frame[name]) for name in workers))
        if all(classes.isdisjoint(value_counts(table.frame[name])) for name in others):
            return
    rest = (
        f"Left out of the workers: {listing(others, 50)}." if others else "No column was left out."
    )
    advice = (
        fix("To choose them yourself, give {worker}.", worker=[...])
        if options.worker is None
        else ""
    )
    if advice and item and not is_unnamed(item) and item not in table.fitting(vocabulary.ITEM):
        advice += fix("If the rows are the workers, give {format}.", format="worker-rows")
    table.notes.append(
        f"These columns of {table.name} were read as workers: {listing(workers, 50)}. "
        + rest
        + advice
    )
