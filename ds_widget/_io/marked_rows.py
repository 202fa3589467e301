"""Takes from a table's columns and headings who is a model, and which rows are no plain vote."""

from dataclasses import replace

import pandas as pd

from ds_widget._base import marks
from ds_widget._base.messages import fix
from ds_widget._base.model_names import names_a_model
from ds_widget._io import vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import SKIPPED, RawAnnotations, n_varying
from ds_widget._io.table import Table


def with_marks(
    table: Table, format: str, raw: RawAnnotations, options: ReadOptions
) -> RawAnnotations:
    """Return the rows with their marks, which are then no part of the items' content."""
    if format == "wide":
        return _from_headings(raw)
    if format != "long":
        return raw
    if _is_a_models_column(table, raw, options):
        return _by_its_column(table, raw)
    kinds, in_view = marks.kinds_in(raw.content), marks.in_view_in(raw.content)
    skipped = marks.truths(raw.content.get(marks.SKIPPED))
    found = {marks.KIND: kinds, marks.INFORMED: in_view, marks.IN_VIEW: in_view}
    found[marks.MIRRORED] = mirrored = marks.mirrored_in(raw.content)
    void = raw.void
    if skipped is not None and void is None:
        found[marks.SKIPPED] = skipped
        void = pd.Series(SKIPPED, skipped.index, object).where(skipped.to_numpy(), None)
    content = {name: column for name, column in raw.content.items() if found.get(name) is None}
    return replace(
        raw, content=content, void=void, worker_kind=kinds, in_view=in_view, mirrored=mirrored
    )


def _from_headings(raw: RawAnnotations) -> RawAnnotations:
    codes, headings = pd.factorize(raw.worker)
    parts = pd.DataFrame(list(map(marks.split_heading, headings)), dtype=object)
    if parts.empty or parts[1].isna().all():
        return raw
    # `a (person)` and `a (model)` are two workers, whom only the whole heading tells apart.
    parts[0] = parts[0].where(~parts[0].duplicated(keep=False), headings.to_numpy(object))
    rows = parts.reindex(codes).set_axis(raw.worker.index)
    return replace(raw, worker=rows[0], worker_kind=rows[1])


def _is_a_models_column(table: Table, raw: RawAnnotations, options: ReadOptions) -> bool:
    """Whether the labels are one model's, written beside the answers of each row's worker."""
    column = str(raw.label.name)
    is_a_question = options.other_questions or options.question.classes
    if options.worker is not None or options.workers or not names_a_model(column):
        return False
    if is_a_question and vocabulary.key(column) == vocabulary.key(options.question.name):
        return False
    if all(map(names_a_model, raw.worker.dropna().astype(str).unique())):
        return False
    differing, several = n_varying(raw.label, raw.item.astype(str).tolist())
    return not differing and bool(several or table.fitting(vocabulary.LABEL, [column]))


def _by_its_column(table: Table, raw: RawAnnotations) -> RawAnnotations:
    column = raw.label.name
    table.notes.append(
        f"Column {column!r} of {table.name} was read as the answers of one model of that name."
        + fix(
            "If each row's worker gave them, give {worker}.",
            worker=raw.worker.name,
            screen="If each row's worker gave them, choose the column of workers.",
        )
    )
    theirs = {*table.fitting(vocabulary.LABEL), marks.KIND, marks.INFORMED, marks.IN_VIEW}
    return RawAnnotations(
        item=raw.item,
        worker=pd.Series(column, raw.item.index, object),
        label=raw.label,
        content={name: cells for name, cells in raw.content.items() if name not in theirs},
        gold=raw.gold,
        lists_unanswered=True,
    )
