"""Prodigy's `db-out`."""

from functools import partial
from typing import Any

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import is_missing
from ds_widget._io import vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import FileQuestion
from ds_widget._io.raw import (
    SKIPPED,
    RawAnnotations,
    by_kind,
    no_classification,
    other_columns,
    reasons,
    records_of,
    varies,
)
from ds_widget._io.table import Table

_OWN = vocabulary.names("answer accept options config spans tokens score meta versions sessions")


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the records have Prodigy's hashes."""
    return table.has("_input_hash", "answer")


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read the option chosen, or `accept` and `reject` where the question was yes or no."""
    is_choice = table.has("accept") or table.has("options")
    own = options.question.cells.of_tool("prodigy") if options.label is None else None
    if options.label is None and not (is_choice or own) and _is_other_task(table):
        raise no_classification(table)
    if options.label is None and not is_choice and options.question.cells.takes_ticks:
        raise InputError(
            f"{table.name} asks yes or no about one tag at a time, so it does not say which other "
            "tags an item has. Import it into a project with the classes accept and reject."
        )
    if table.has("versions"):
        table.notes.append(
            f"{table.name} comes from a review, so its answers are the reviewer's. For the "
            "workers' own, export the data sets that were reviewed."
        )
    label = table.chosen("label", options.label_column, "accept" if is_choice else "answer")
    if own:
        label = by_kind(own, records_of(table), other_columns(table, []), table.name)
    elif label.name == "accept" and table.has("options"):
        chosen = map(partial(_as_shown, options.question), label, table.cells("options"))
        label = pd.Series(list(chosen), label.index, object, label.name)
    void = {"ignore": SKIPPED} | ({"reject": "rejected"} if label.name != "answer" else {})
    worker = table.chosen("worker", options.worker_column, "_annotator_id")
    if options.worker is None:
        either = zip(worker, table.cells("_session_id"), strict=True)
        names = [session if is_missing(name) else name for name, session in either]
        worker = pd.Series(names, index=worker.index, dtype=object)
    # In a yes-or-no task, `label` is the question; in a choice task it would give the answer away.
    hidden = _OWN | {"label"} if is_choice or own else _OWN
    fields = [n for n in table.columns if vocabulary.key(n) not in hidden and n != label.name]
    return RawAnnotations(
        item=table.chosen("item", options.item, "_input_hash") if own else _items(table, options),
        worker=worker,
        label=label,
        content={name: table.frame[name] for name in fields},
        void=reasons(table.cells("answer"), void),
        time=table.get("_timestamp"),
        blank_is_no_tags=True,
    )


def _as_shown(question: FileQuestion, accepted: Any, options: Any) -> Any:
    """Return the chosen options' texts, where those are the classes and their ids are not."""
    ids, offered = cells.nested(accepted), cells.nested(options)
    if not (isinstance(ids, list) and isinstance(offered, list)):
        return accepted
    texts = {str(o.get("id")): str(o.get("text")) for o in offered if isinstance(o, dict)}
    by_id, by_text = (
        all(question.cells.one(n) is not None for n in names) for names in (texts, texts.values())
    )
    return [texts.get(str(each), each) for each in ids] if by_text and not by_id else accepted


def _is_other_task(table: Table) -> bool:
    """Whether `accept` only means that spans, boxes or text were handed in."""
    views = set(map(cells.word, table.cells("_view_id")))
    if views & {"blocks", "pages", "review", ""} and (table.has("tokens") or table.has("pages")):
        return True
    typed = "text_input" in views or table.has("user_input") or table.has("transcript")
    return (typed and not table.has("label")) or any(
        view.endswith("_manual") or view == "relations" for view in views
    )


def _items(table: Table, options: ReadOptions) -> pd.Series:
    inputs = table.chosen("item", options.item, "_input_hash")
    keys = list(map(cells.word, inputs))
    asks = any(varies(table.cells(name), keys) for name in ("label", "spans"))
    if options.item is None and asks and table.has("_task_hash"):
        table.notes.append(
            f"{table.name} asks several questions of one input, so each `_task_hash` is an item."
        )
        return table.cells("_task_hash")
    return inputs
