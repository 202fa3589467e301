"""A long table: a row an annotation."""

import re
from typing import Any

from ds_widget._base import cells
from ds_widget._base.errors import InputError, listing
from ds_widget._base.messages import fix, joined, term, worded
from ds_widget._io import forms, vocabulary
from ds_widget._io.options import ColumnName, ReadOptions
from ds_widget._io.raw import (
    RawAnnotations,
    n_varying,
    no_annotations,
    other_columns,
    reasons,
    varies,
)
from ds_widget._io.shapes import answer_columns, tag_columns
from ds_widget._io.table import Table, is_unnamed

_ID = re.compile(r"[_ ](?i:id)$|[a-z]I[dD]$")
_MOMENT = re.compile(r"\d:\d\d|\d{10}")  # `start` and `end` may be when the work was done
_SAMPLE = 2000  # rows
_FEW = 30  # distinct values
_ROLES = {"item": vocabulary.ITEM, "worker": vocabulary.WORKER, "label": vocabulary.LABEL}
_EXTRAS = {
    "gold": vocabulary.GOLD,
    "time": vocabulary.TIME,
    "seconds": vocabulary.SECONDS,
    "note": vocabulary.NOTE,
}


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the three columns are there."""
    asked = {"item": options.item, "worker": options.worker_column, "label": options.label_column}
    return all(has_column(table, column, _ROLES[role]) for role, column in asked.items())


def has_column(table: Table, asked: ColumnName | None, usual: vocabulary.Tiers) -> bool:
    """Whether the table has the column that was asked for, or else one under a usual name."""
    if asked is None:
        return bool(table.fitting(usual))
    return isinstance(asked, int) or table.has(asked)


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read the three columns, with gold, times and notes where one column plainly has them."""
    names = columns(table, options)
    drop_unknown_header(table, names)
    if options.label is None:
        _check_rival_labels(table, names)
    _refuse_regions(table, names)
    for role, tiers in _EXTRAS.items():
        if len(fits := table.fitting(tiers, names.values())) == 1:
            names[role] = fits[0]
    own_gold = table.gold_of(names["label"]) or table.gold_of(options.question.name)
    if len(own_gold) == 1 and own_gold[0] not in names.values():
        names["gold"] = own_gold[0]
    taken = [*names.values(), *table.fitting(vocabulary.GOLD), "id"]
    found: dict[str, Any] = {role: table.frame[name] for role, name in names.items()}
    if (status := table.get("AssignmentStatus")) is not None:  # what is left of an MTurk file
        found["void"] = reasons(status, {"rejected": "rejected"})
    if "worker" not in found:
        found["worker"] = table.blank()
    return RawAnnotations(content=other_columns(table, taken), numbered=table.is_numbered, **found)


def columns(table: Table, options: ReadOptions) -> dict[str, str]:
    """Return the column of each role. Only the worker's may lack, if the user gave a name."""
    asked = {"item": options.item, "worker": options.worker_column, "label": options.label_column}
    names = {role: table.named(role, name) for role, name in asked.items() if name is not None}
    if len(set(names.values())) < len(names):
        raise InputError(
            worded("{item}, {worker} and {label} must name different columns, not {}.", names)
        )
    for role, tiers in _ROLES.items():
        if role not in names and (name := table.find(role, tiers, names.values())):
            names[role] = name
    ids = [n for n in table.columns if _ID.search(n) and n not in names.values()]
    if names.keys() == {"worker", "label"} and len(ids) == 1 and not table.has("AssignmentId"):
        names["item"] = ids[0]
        table.notes.append(f"Column {ids[0]!r} of {table.name} was read as the items' ids.")
    anonymous = None in (options.workers or {})
    lacking = [role for role in _ROLES if role not in names and (role != "worker" or not anonymous)]
    if lacking:
        raise no_annotations(table) if table.frame.empty else _lacks(table, lacking, names)
    return names


def drop_unknown_header(table: Table, names: dict[str, str]) -> None:
    """Where columns are given by position, drop a first row that is unlike all the others."""
    if table.has_header or len(table.frame) < 3:
        return
    unlike = []
    for name in names.values():
        first, *rest = map(str, table.frame[name].iloc[:5000])
        numeric = [cells.number(text.strip(), "cell") is not None for text in (first, *rest[:50])]
        if first in rest or numeric[0]:
            return
        unlike.append(all(numeric[1:]) or len(rest) >= 10 * len(set(rest)))
    if any(unlike):
        row = table.frame.iloc[0]
        table.notes.append(f"Row {row.name} of {table.name} was read as a header: {listing(row)}.")
        table.frame = table.frame.iloc[1:]


def _check_rival_labels(table: Table, names: dict[str, str]) -> None:
    """Refuse a `label` that describes the item, beside a column in which the workers differ."""
    others = [name for name in table.columns if name not in names.values() and _may_answer(name)]
    label, ids = table.frame[names["label"]], table.frame[names["item"]]
    if not others or varies(label.iloc[:_SAMPLE], ids.iloc[:_SAMPLE].astype(str).tolist()):
        return
    items = ids.astype(str).tolist()
    differing, several = n_varying(label, items)
    if differing:
        return
    workers = table.frame[names["worker"]].astype(str).tolist() if "worker" in names else items
    usual = frozenset().union(*vocabulary.LABEL)
    is_usual = {
        name: any(vocabulary.key(name) in t for t in vocabulary.OF_KINDS) for name in others
    }
    rivals = [
        name
        for name in others
        if (vocabulary.key(name) in usual or is_usual[name] or _holds_classes(table, name, workers))
        and varies(table.frame[name], items)
    ]
    is_vague = vocabulary.key(names["label"]) in vocabulary.LABEL[-1]
    if rivals and (is_vague or not usual.isdisjoint(map(vocabulary.key, rivals))):
        raise table.ambiguous("label", [*rivals, names["label"]])
    doubted = rivals if several > 1 else []
    if doubted := doubted or [name for name in others if is_vague and is_usual[name]]:
        table.notes.append(
            f"Column {names['label']!r} of {table.name} was read as the label, though no item "
            "has two values in it."
            + fix(
                "If the answers are in {}, give that as {label}.",
                listing(doubted),
                screen="If that is wrong, choose the column of labels.",
            )
        )


def _may_answer(name: str) -> bool:
    checks = (vocabulary.is_detail, vocabulary.is_text, vocabulary.is_statistic, is_unnamed)
    return not any(check(name) for check in checks)


def _holds_classes(table: Table, name: str, workers: list[str]) -> bool:
    """Whether a column has a few values, and says more than who the worker is."""
    column = table.frame[name]
    counts = answer_columns.value_counts(column)
    return len(counts) <= _FEW and len(counts) < counts.total() and varies(column, workers)


def _refuse_regions(table: Table, names: dict[str, str]) -> None:
    """Refuse a row for each span or box that a worker drew. One that the item gives is content."""
    regions = [name for name in vocabulary.regions(table.columns) if name not in names.values()]
    if not regions or any(_MOMENT.search(str(cell)) for cell in table.frame[regions[0]].iloc[:20]):
        return
    items = table.frame[names["item"]].astype(str).tolist()
    if any(varies(table.frame[name], items) for name in regions):
        raise InputError(
            f"Columns {listing(regions)} of {table.name} differ within an item, so its rows "
            "mark spans or boxes."
            + cells.ONLY_CLASSES
            + fix(
                "If each region is an item, name its id with {item}.",
                screen="If each region is an item, choose the column of its ids.",
            )
        )


def _lacks(table: Table, roles: list[str], names: dict[str, str]) -> InputError:
    what = {"item": "no item ids", "worker": "no worker ids", "label": "no labels"}
    keywords = joined(", ", map(term, roles))
    advice = fix("Name the column with {}.", keywords, screen="Choose the columns by hand.")
    if len(roles) == len(_ROLES) and len(table.columns) >= len(_ROLES):
        advice += fix(
            "If the file has no header, give positions: {item}, {worker}, {label}.",
            item=0,
            worker=1,
            label=2,
        )
    if "worker" in roles and "label" in roles:
        found = answer_columns.find(table, [names.get("item")])
        if found.empty and not found.likely():
            return no_annotations(table)
        if columns := found.likely()[:30] if found.groups or "item" in names else []:
            listed = columns if table.has_header else list(map(table.columns.index, columns))
            advice += fix("If these columns are each a worker, give {worker}.", worker=listed)
        else:
            advice += fix(
                "If some columns are each a worker, list them with {worker}.", worker=[...]
            )
    if roles == ["label"]:
        others = [name for name in table.columns if name not in names.values()]
        if len(ticks := [n for n in others if tag_columns.is_ticks(table.frame[n])][:30]) > 1:
            advice += fix(
                "If these columns are each a tag, {as_tags}.",
                as_tags=ticks,
                screen="If some columns are each a tag, make the question one of tags.",
            )
        elif len(others) > 1:
            advice += fix(
                "If several columns are each a question, list them with {label}.", label=[...]
            )
    if roles == ["item", "label"] or forms.is_export(table.columns):
        advice += fix(
            "If each row is a worker and each column an item, give {format}.", format="worker-rows"
        )
    if "worker" in roles:
        advice += fix(
            "If one person gave all the answers, name them with {workers}.", workers={None: "name"}
        )
    return InputError(
        f"{table.name} has {' and '.join(what[role] for role in roles)} under a known name. Its "
        f"columns are: {listing(table.columns, 30)}." + advice
    )
