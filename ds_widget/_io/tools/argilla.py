"""Argilla 2's records, flat (`to_datasets`, `to_list(flatten=True)`) or nested (`to_json`)."""

from numbers import Integral, Real
from typing import Any

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import is_missing
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import SKIPPED, RawAnnotations, by_kind, pick_question
from ds_widget._io.table import Table

_USERS = ".responses.users"
_SHORT = 16  # a list of more whole numbers than this is no metadata
_OWN = ("id", "status", "inserted_at", "updated_at", "vectors", "metadata")


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the records have Argilla's responses."""
    flat = any(name.casefold().endswith(_USERS) for name in table.columns)
    return flat or table.has("fields", "responses")


def questions(table: Table, options: ReadOptions) -> list[str]:
    """Return the names of the questions that have responses."""
    if not table.has("fields", "responses"):
        return [name[: -len(_USERS)] for name in table.columns if name.casefold().endswith(_USERS)]
    answers = (_as_dict(table, row, cell) for row, cell in table.cells("responses").items())
    return list({str(name): None for answer in answers for name in answer})


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read the submitted responses. Suggestions are no votes."""
    tasks = _nested(table, options) if table.has("fields", "responses") else _flat(table, options)
    ids = table.chosen("item", options.item, "id")
    records = []
    for (row, item), (content, responses) in zip(ids.items(), tasks, strict=True):
        task = {"row": row, "item": item, "content": content}
        records += [task | response for response in responses or [{}]]
    if any(record.get("status") == "" for record in records):
        table.notes.append(
            f"{table.name} does not say which responses were submitted, so drafts and discarded "
            "ones count too. Export with to_datasets() or to_list(flatten=True) to leave them out."
        )
    raw = RawAnnotations.from_records(records)
    if own := options.question.cells.of_tool("argilla"):
        raw.label = by_kind(own, raw.label, raw.content, table.name)
    return raw


def _flat(table: Table, options: ReadOptions) -> list[tuple[Any, list[dict[str, Any]]]]:
    label = (
        options.label_column.removesuffix(".responses")
        if isinstance(options.label_column, str)
        else None
    )
    name = f"{pick_question(table, questions(table, options), label)}.responses"
    fields = [
        field
        for field in table.columns
        if field not in _OWN and ".responses" not in field and ".suggestion" not in field
    ]
    fields = [field for field in fields if not _holds_vectors(table.frame[field])]
    columns = [table.cells(name + end).tolist() for end in ("", ".users", ".status")]
    contents = table.frame[fields].to_dict("records") or [{}] * len(table.frame)
    tasks = []
    for row, content, *parts in zip(table.frame.index, contents, *columns, strict=True):
        values, users, statuses = (_as_list(table, row, part) for part in parts)
        statuses = statuses or [None] * len(values)
        if not len(values) == len(users) == len(statuses):
            raise InputError(
                f"Row {row} of {table.name} has {len(values)} responses, {len(users)} users and "
                f"{len(statuses)} statuses, so they cannot be paired. Export the records again."
            )
        tasks.append((content, list(map(_response, values, users, statuses))))
    return tasks


def _nested(table: Table, options: ReadOptions) -> list[tuple[Any, list[dict[str, Any]]]]:
    answers = [_as_dict(table, row, cell) for row, cell in table.cells("responses").items()]
    question = pick_question(table, questions(table, options), options.label_column)
    tasks = []
    for (row, fields), answer in zip(table.cells("fields").items(), answers, strict=True):
        given = [_as_dict(table, row, each) for each in _as_list(table, row, answer.get(question))]
        responses = [_response(r.get("value"), r.get("user_id"), r.get("status")) for r in given]
        tasks.append((_as_dict(table, row, fields), responses))
    return tasks


def _holds_vectors(column: pd.Series) -> bool:
    """Flattening leaves each vector under its own name, among the fields."""
    first = next((cell for cell in column if not is_missing(cell)), None)
    value = cells.nested(first)
    is_numbers = isinstance(value, list) and all(isinstance(n, Real) for n in value)
    return is_numbers and (len(value) > _SHORT or not all(isinstance(n, Integral) for n in value))


def _response(value: Any, user: Any, status: Any) -> dict[str, Any]:
    void = {"submitted": None, "": None, "discarded": SKIPPED}.get(
        cells.word(status), "not submitted"
    )
    user = None if isinstance(user, str) and user == "None" else user  # flattened with str()
    return {"worker": user, "label": value, "void": void, "status": cells.word(status)}


def _as_list(table: Table, row: Any, cell: Any) -> Any:
    return _expect(list, table, row, cell)


def _as_dict(table: Table, row: Any, cell: Any) -> Any:
    return _expect(dict, table, row, cell)


def _expect(shape: type, table: Table, row: Any, cell: Any) -> Any:
    value = shape() if is_missing(cell) else cells.nested(cell)
    # A CSV file spells an array as ['a' 'b'], which Python would read as one joined text.
    if not isinstance(value, shape) or (isinstance(cell, str) and "' '" in " ".join(cell.split())):
        raise InputError(
            f"Row {row} of {table.name} has {cell!r:.60} where Argilla writes a {shape.__name__}. "
            "Export the records as JSON or Parquet."
        )
    return value
