"""Label Studio's full JSON: a record a task, with its annotations inside."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ds_widget._base import cells
from ds_widget._base.errors import InputError, listing
from ds_widget._base.messages import fix, worded
from ds_widget._io import limits, vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import REPLACED, SKIPPED, RawAnnotations, pick_question
from ds_widget._io.table import Table
from ds_widget._kinds.cells import ItemFields, ToolReader

_REGION_KEYS = {"start", "x", "points", "rle", "ranges", "sequence"}  # of a span, a box or a mask
_TOOL = "label-studio"
_NO_VOTE = {"rejected": "rejected", "skipped": SKIPPED, "prediction": "copied from a prediction"}


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the records are tasks."""
    return table.has("data") and (table.has("annotations") or table.has("completions"))


def questions(table: Table, options: ReadOptions) -> list[str]:
    """Return the names of the controls that hold an answer to some question."""
    names: dict[str, None] = {}
    tasks = _tasks(table)
    for own in dict.fromkeys([None, *(q.cells.of_tool(_TOOL) for q in options.all_questions)]):
        answers = _answers(table, tasks, own)
        names |= {name: None for task in answers for answer in task for name in answer}
    return list(names)


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read people's answers. Predictions and drafts are no votes."""
    tasks = _tasks(table)
    answers = _answers(table, tasks, options.question.cells.of_tool(_TOOL))
    controls = {name: None for task in answers for answer in task for name in answer}
    control = _pick_control(table, tasks, list(controls), options)
    people = [
        a["completed_by"] for t in tasks for a in t if isinstance(a.get("completed_by"), dict)
    ]
    emails = {str(person.get("id")): person.get("email") for person in people}
    ids = table.cells("id")
    # A control in which no box was ticked leaves no result.
    nothing: Any = None if options.question.cells.empty is None else []
    records = []
    fields: set[str] = set()
    for position, (row, data) in enumerate(table.cells("data").items()):
        content = next(iter(_objects(table, row, data)), {})
        fields.update(content)
        limits.check_shape(table.name, len(tasks), len(fields))
        item = ids.iloc[position] if options.item is None else _field(table, content, options.item)
        task = {"row": row, "item": item, "content": content}
        pairs = zip(tasks[position], answers[position], strict=True)
        latest = sorted(pairs, key=lambda pair: str(_time(pair[0]) or ""))
        found = [_record(note, answer.get(control, nothing), emails) for note, answer in latest]
        records += [
            task | record for record in _last_of_each_worker(found, nothing is not None) or [{}]
        ]
    return RawAnnotations.from_records(records)


def picked_in(value: dict[str, Any]) -> list[Any] | None:
    """Return the classes in one result's value, or None if it is no choice about the whole item."""
    if not _REGION_KEYS.isdisjoint(value):
        return None
    for field in ("taxonomy", "choices", "rating", "number", "selected"):
        if (picked := cells.nested(value.get(field))) is not None:
            return list(map(as_path, picked)) if isinstance(picked, list) else [picked]
    return None


def as_path(pick: Any) -> Any:
    """Return the class of a pick. In a taxonomy or in nested choices, it lists its parents."""
    return " / ".join(map(str, pick)) if isinstance(pick, list | np.ndarray) else pick


def why_void(annotation: Mapping[str, Any]) -> str | None:
    """Return why an annotation is no vote, if it is none."""
    if any(cells.is_true(annotation.get(name)) for name in ("was_cancelled", "skipped")):
        return SKIPPED
    action = cells.word(annotation.get("last_action"))
    if not action:  # a flat export has only the steps, and an older one only the reviews
        action = cells.word(_latest(annotation.get("history")).get("action"))
    if not action and _latest(annotation.get("reviews")).get("accepted") is False:
        action = "rejected"
    return _NO_VOTE.get(action)


def _latest(cell: Any) -> dict[str, Any]:
    entries = cells.nested(cell)
    steps = [e for e in entries if isinstance(e, dict)] if isinstance(entries, list) else []
    return max(steps, key=lambda step: str(step.get("created_at")), default={})


def _pick_control(
    table: Table, tasks: list[list[dict[str, Any]]], readable: list[str], options: ReadOptions
) -> str:
    """Choose among the controls that are choices, and speak of those that are not."""
    results = [r for task in tasks for a in task for r in _objects(table, "", a.get("result"))]
    of_parts = {str(r.get("from_name")) for r in results if r.get("item_index") is not None}
    if of_parts and (not readable or options.label_column in of_parts):
        raise InputError(
            f"In {table.name}, {listing(sorted(of_parts))} has an answer for each picture or part "
            "of a task (perItem), not one for the task. Reshape it to a row for each part."
        )
    control = pick_question(table, readable, options.label_column)
    names = dict.fromkeys(str(result["from_name"]) for result in results if "from_name" in result)
    unread = [name for name in names if name not in readable]
    if unread and options.label is None:
        if vocabulary.is_detail(control):
            raise InputError(
                f"The answers of {table.name} are in {listing(unread)}, which is no choice of "
                "class."
                + cells.ONLY_CLASSES
                + fix("To read {!r} instead, give {label}.", control, label=control)
            )
        table.notes.append(f"Only {control!r} of {table.name} was read, not {listing(unread)}.")
    return control


def _record(annotation: dict[str, Any], label: Any, emails: dict[str, Any]) -> dict[str, Any]:
    person = annotation.get("completed_by")
    if annotation.get("last_action") == "fixed_and_accepted":  # the result is the reviewer's now
        person = annotation.get("last_created_by") or annotation.get("updated_by") or person
    number = person.get("id") if isinstance(person, dict) else person
    email = person.get("email") if isinstance(person, dict) else emails.get(str(number))
    void = why_void(annotation)
    return {
        "worker": email or number,
        "label": label,
        "void": void,
        "gold": label if cells.is_true(annotation.get("ground_truth")) and not void else None,
        "time": _time(annotation),
        "seconds": annotation.get("lead_time"),
    }


def _last_of_each_worker(records: list[dict[str, Any]], keeps_empty: bool) -> list[dict[str, Any]]:
    votes = [r for r in records if r["label"] or (r["label"] == [] and keeps_empty)]
    votes = [r for r in votes if not r["void"] and r["worker"] is not None]
    last = {str(record["worker"]): record for record in votes}
    for record in votes:
        if last[str(record["worker"])] is not record:
            record["void"] = REPLACED
    return records


def _time(annotation: dict[str, Any]) -> Any:
    return annotation.get("updated_at") or annotation.get("created_at")


def _tasks(table: Table) -> list[list[dict[str, Any]]]:
    column = table.cells("annotations", "completions")
    return [_objects(table, row, cell) for row, cell in column.items()]


def _answers(
    table: Table, tasks: list[list[dict[str, Any]]], own: ToolReader | None
) -> list[list[dict[str, Any]]]:
    """Return each annotation's answers by control: its choices, or what a kind makes of it."""
    answers = []
    for (row, data), task in zip(table.cells("data").items(), tasks, strict=True):
        content = next(iter(_objects(table, row, data)), {})
        given = [_values(table, row, annotation) for annotation in task]
        answers.append(
            [
                {
                    n: cell
                    for n, v in values.items()
                    if (cell := (own or _choices)(v, content)) is not None
                }
                for values in given
            ]
        )
    return answers


def _values(table: Table, row: Any, annotation: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    values: dict[str, list[dict[str, Any]]] = {}
    for result in _objects(table, row, annotation.get("result")):
        if result.get("item_index") is None:
            own = values.setdefault(str(result.get("from_name")), [])
            own += _objects(table, row, result.get("value"))
    return values


def _choices(values: list[dict[str, Any]], content: ItemFields) -> list[Any] | None:
    found = [picked for picked in map(picked_in, values) if picked is not None]
    picks: list[Any] = []
    for picked in found:
        picks += [pick for pick in picked if pick not in picks]
    return picks if found else None


def _objects(table: Table, row: Any, cell: Any) -> list[dict[str, Any]]:
    value = cells.nested(cell)
    values = value if isinstance(value, list) else [] if cells.word(value) == "" else [value]
    if not all(isinstance(each, dict) for each in values):
        raise InputError(
            f"Task {row} of {table.name} has {cell!r:.60} where Label Studio writes an object. "
            "Export the project again as JSON."
        )
    return values


def _field(table: Table, content: dict[str, Any], name: Any) -> Any:
    if name not in content:
        raise InputError(
            worded("{item} is not in the data of each task of {}.", table.name, item=name)
            + f" One has: {listing(content, 30)}."
        )
    return content[name]
