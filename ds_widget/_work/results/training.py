"""The finished items with their content and labels, ready for a classifier."""

import warnings
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from ds_widget._aggregate.tables.exports import with_items
from ds_widget._aggregate.tables.items import content_table
from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.records import Media
from ds_widget._kinds.kind import Kind
from ds_widget._state.content import unpack
from ds_widget._state.estimates import results_of
from ds_widget._state.session import Session
from ds_widget._work.audit.quality import quality_of
from ds_widget._work.results.estimate_tables import EstimateTables

FINISHED = ("done", "gold")


def training_data(session: Session, *, soft: bool, include_unfinished: bool | None) -> pd.DataFrame:
    """Return `Project.training_data`'s table."""
    sessions = session.questions()
    tables = {name: EstimateTables(each) for name, each in sessions.items()}
    results = {name: each.consensus() for name, each in tables.items()}
    status = pd.concat([result["status"] for result in results.values()], axis=1, join="inner")
    if include_unfinished is None and all(map(_is_shown_right, sessions.values())):
        include_unfinished = True
    wanted = (status != "unlabelled" if include_unfinished else status.isin(FINISHED)).all(axis=1)
    ids, labels = status.index[wanted], {}
    contents = content_table(ids, usable_contents(session, ids))
    if len(results) == 1 and not soft:
        with session.reading_question() as question:
            own, [result] = results_of(question), results.values()
        if (table := own.training_table(contents, result["label"].loc[ids])) is not None:
            return table
    for name, result in results.items():
        whose = f" of {name!r}" * (len(results) > 1)
        with sessions[name].reading_question() as question:
            kind = question.kind
        _check_classes(kind, result, ids, whose, may_lack=include_unfinished is not None)
        column = result["label"].loc[ids]
        if soft:
            column = pd.Series(
                tables[name].probabilities().loc[ids].to_numpy().tolist(), ids, object
            )
        else:  # there are no gaps now, so whole numbers need no nullable type
            column = column.astype(getattr(column.dtype, "numpy_dtype", column.dtype))
        labels[name if len(results) > 1 else "label"] = column
    return with_items(pd.DataFrame(labels, ids), contents)


def _is_shown_right(session: Session) -> bool:
    with session.reading_question() as state:
        has_goal = state.audits.by_goal
    return bool(has_goal) and quality_of(session).needs_no_more


def usable_contents(session: Session, ids: pd.Index) -> list[Any]:
    """Return some items' content, with each picture, sound or film as a path or as bytes."""

    def usable(media: Media) -> str | bytes:
        found = session.locate(media)
        return str(found) if isinstance(found, Path) else found

    with session.reading() as state:
        codes = state.items.codes_of(ids.tolist()).tolist()
        return [unpack(state.contents[item], usable) for item in codes]


def _check_classes(
    kind: Kind, result: pd.DataFrame, kept: pd.Index, whose: str, *, may_lack: bool
) -> None:
    """Easy classes finish first, so the finished items may be no fair sample."""

    def by_class(labels: pd.Series) -> Counter[object]:
        return Counter(chain.from_iterable(map(kind.classes_in, labels.dropna().tolist())))

    total, taken = by_class(result["label"]), by_class(result["label"].loc[kept])
    if not may_lack and (lacking := [name for name in total if not taken[name]]):
        raise InputError(
            f"No item of the classes {listing(lacking)}{whose} is finished, so a classifier would "
            "never learn them. Label or review those items first; or pass include_unfinished=True "
            "for every labelled item, or False for the finished ones all the same."
        )
    short = [name for name, n in total.most_common() if 2 * taken[name] < n]
    if short:
        counts = ", ".join(f"{name!r} ({taken[name]:,} of {total[name]:,})" for name in short[:10])
        warnings.warn(
            f"Most items of these classes{whose} are unfinished, and are left out: {counts}"
            f"{', ...' * (len(short) > 10)}. Label or review them first, or pass "
            "include_unfinished=True.",
            Notice,
            stacklevel=4,
        )
