"""Joins the tables of several questions into one. A lone question's table stays as it is."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.exports import distinct_names
from ds_widget._aggregate.tables.progress import status_counts
from ds_widget._base.ids import id_index
from ds_widget._base.records import STATUS_NAMES, Status
from ds_widget._model.answers import Codes, Mask

Tables = Mapping[str, pd.DataFrame]  # by question
Join = Callable[[Tables], pd.DataFrame]

# From the least far to the furthest: an item waits for answers, for review, or for nothing.
STAGES = np.array(
    [Status.UNLABELLED, Status.OPEN, Status.CONTESTED, Status.DONE, Status.GOLD, Status.REMOVED]
)


class QuestionProgress(NamedTuple):
    """One question's `progress()`, and the arrays by item that its counts came from."""

    figures: pd.Series
    status: Codes
    done_by_models: Mask


def overall_status(by_question: Sequence[Codes]) -> Codes:
    """Return each item's status: that of its least advanced question, but open once begun."""
    if len(by_question) == 1:
        return by_question[0]
    stages = np.argsort(STAGES)[np.array(by_question)]
    return STAGES[np.maximum(stages.min(axis=0), stages.any(axis=0))]


def consensus(tables: Tables) -> pd.DataFrame:
    """Return each question's label under its name, the item's status, and then the details."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    statuses = [pd.Index(STATUS_NAMES).get_indexer(pd.Index(t["status"])) for t in tables.values()]
    columns = [table["label"].rename(name) for name, table in tables.items()]
    status = pd.Index(STATUS_NAMES).take(overall_status(statuses))
    columns.append(pd.Series(status, columns[0].index, name="status"))
    for name, table in tables.items():
        columns += [table[each].rename(f"{name}_{each}") for each in table.columns.drop("label")]
    joined = pd.concat(columns, axis=1)
    return joined.set_axis(id_index(distinct_names(joined.columns)), axis=1)


def side_by_side(tables: Tables) -> pd.DataFrame:
    """Return tables with the same rows, under a first level of columns for the question."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    exact = {name: t.set_axis(t.columns.astype(object), axis=1) for name, t in tables.items()}
    return pd.concat(exact, axis=1, names=["question", "class"])


def stacked(tables: Tables) -> pd.DataFrame:
    """Return tables one below the other, with a first column `question`."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    # As objects, so that the stars of one question do not become floats beside another's.
    labels = {"label": object, "crowd_label": object}
    parts = [t.astype({c: labels[c] for c in labels if c in t}) for t in tables.values()]
    joined = pd.concat(parts, ignore_index=parts[0].index.name is None)
    joined.insert(0, "question", pd.Index(list(tables)).repeat([len(part) for part in parts]))
    return joined


def annotations(tables: Tables) -> pd.DataFrame:
    """Return all questions' answers in the order of their arrival."""
    joined = stacked(tables)
    if len(tables) == 1:
        return joined
    joined.insert(2, "question", joined.pop("question"))
    return joined.sort_values("id", ignore_index=True)


def progress(questions: Sequence[QuestionProgress]) -> pd.Series:
    """Return `progress()`. Items count by their overall status, and answers by the question."""
    if len(questions) == 1:
        return questions[0].figures
    each = pd.DataFrame([question.figures for question in questions], dtype=object)
    status = overall_status([question.status for question in questions])
    unseen = np.all([question.done_by_models for question in questions], axis=0)
    figures = each.sum().to_dict() | {
        **status_counts(status),
        "expected_accuracy": float(np.mean(each["expected_accuracy"].tolist())),
        "done_by_models": int(unseen.sum()),
    }
    return pd.Series(figures, dtype=object, name="progress")
