"""Amazon Mechanical Turk's batch results."""

import re
from collections import defaultdict
from typing import Any

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import is_missing
from ds_widget._base.messages import fix, worded
from ds_widget._io import limits, vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, each, pick_question, reasons
from ds_widget._io.shapes.answer_columns import is_number, value_counts
from ds_widget._io.table import Table

CellsByName = dict[str, pd.Series]

_NUMBERED = re.compile(r"(.*?)[_.\- ]?([0-9]{1,4})([^0-9]*)")


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the table has MTurk's own columns."""
    return table.has("HITId") and bool(table.prefixed("answer."))


def questions(table: Table, options: ReadOptions) -> list[str]:
    """Return the names of the answers, with one for those that are numbered as the inputs are."""
    return _questions(table.prefixed("input."), _answers(table), whole_series=False)[0]


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read one item a HIT, or several where inputs and answers are numbered alike."""
    inputs, answers = table.prefixed("input."), _answers(table)
    names, series = _questions(inputs, answers, whole_series=options.label is not None)
    if options.label is not None:
        names += sorted(name for group in series.values() for name in group.values())
    question = pick_question(table, names, options.label_column, "Answer.")
    shown = _numbered(inputs)
    if question not in series:
        named = None if options.item is None else table.named("item", options.item, "Input.")
        item = table.cells("HITId") if named is None else table.frame[named]
        return _found(table, options, [(item, answers[question], inputs)])
    numbered = {name for group in shown.values() for name in group.values()}
    table.notes.append(
        f"Each HIT of {table.name} was read as {len(series[question])} items, since its inputs "
        "and answers are numbered alike."
        + fix(
            "If it is one item with several questions, choose one, as in {label}.",
            label=next(iter(series[question].values())),
        )
    )
    parts = []
    for slot, answer in sorted(series[question].items()):
        content = {name: column for name, column in inputs.items() if name not in numbered}
        content |= {stem: inputs[group[slot]] for stem, group in shown.items() if slot in group}
        parts.append((_slot_ids(table, options, content, slot), answers[answer], content))
    return _found(table, options, parts)


def _questions(
    inputs: CellsByName, answers: CellsByName, whole_series: bool
) -> tuple[list[str], dict[str, dict[int, str]]]:
    """Return the questions, and the answers that are numbered as the inputs are, by their stem."""
    slots = {number for group in _numbered(inputs).values() for number in group}
    series = {stem: group for stem, group in _numbered(answers).items() if set(group) <= slots}
    in_series = {name for group in series.values() for name in group.values()}
    names: list[str] = []
    for stem, group in series.items():
        apart = not whole_series and _differ_in_kind([answers[name] for name in group.values()])
        names += group.values() if apart else [stem]
    return [*names, *(name for name in answers if name not in in_series)], series


def _found(
    table: Table, options: ReadOptions, parts: list[tuple[pd.Series, pd.Series, CellsByName]]
) -> RawAnnotations:
    def repeated(column: pd.Series) -> pd.Series:
        return pd.concat([column] * len(parts))

    def joined(columns: list[pd.Series]) -> pd.Series:
        return pd.concat([column.astype(object) for column in columns])

    fields = {name: None for _, _, content in parts for name in content}
    seconds = pd.to_numeric(table.cells("WorkTimeInSeconds"), errors="coerce") / len(parts)
    status = table.cells("AssignmentStatus").astype(object)
    # In a batch that was reviewed offline, a reason under Reject rejects the row.
    status = status.mask(each(table.cells("Reject"), cells.word).ne(""), "rejected")
    return RawAnnotations(
        item=joined([item for item, _, _ in parts]),
        worker=repeated(table.chosen("worker", options.worker_column, "WorkerId")),
        label=joined([label for _, label, _ in parts]),
        content={n: joined([c.get(n, table.blank()) for _, _, c in parts]) for n in fields},
        void=repeated(reasons(status, {"rejected": "rejected"})),
        time=repeated(table.cells("SubmitTime")),
        seconds=repeated(seconds),
        joiner="|",
        blank_is_no_tags=True,
    )


def _slot_ids(table: Table, options: ReadOptions, content: CellsByName, slot: int) -> pd.Series:
    if options.item is None:
        return each(table.cells("HITId"), lambda hit: None if is_missing(hit) else f"{hit}-{slot}")
    for name, column in content.items():
        if vocabulary.key(options.item) in (vocabulary.key(name), vocabulary.key(f"input{name}")):
            return column
    raise InputError(
        worded(
            "Each HIT of {} holds several items, so {item} must name an input without its "
            "number: one of {}.",
            table.name,
            ", ".join(content),
            item=options.item,
        )
    )


def _differ_in_kind(columns: list[pd.Series]) -> bool:
    """Whether numbered answers are to different questions: they draw on different classes."""
    first, *others = (set(value_counts(column)) - {"{}"} for column in columns)
    return any(
        first.isdisjoint(other)
        and (
            min(len(first), len(other)) > 1
            or all(map(is_number, first)) != all(map(is_number, other))
        )
        for other in others
        if first and other
    )


def _numbered(columns: CellsByName) -> dict[str, dict[int, str]]:
    """Group `text_1, text_2, ...` under `text`, by their numbers."""
    groups: dict[str, dict[int, str]] = defaultdict(dict)
    for name in columns:
        if match := _NUMBERED.fullmatch(name):
            groups[match[1] + match[3]][int(match[2])] = name
    return {stem: group for stem, group in groups.items() if len(group) > 1}


def _answers(table: Table) -> CellsByName:
    """Return a column a question, whether the form wrote JSON or a column an option."""
    answers: CellsByName = {}
    for name, column in table.prefixed("answer.").items():
        if name.casefold() != "taskanswers":
            answers[name] = column
            continue
        forms = [_form(table, row, cell) for row, cell in column.items()]
        fields = {field: None for form in forms for field in form}
        limits.check_shape(table.name, len(forms), len(fields))
        for field in fields:
            values = [form.get(field) for form in forms]
            answers[field] = pd.Series(values, index=column.index, dtype=object)
    buttons: dict[str, dict[str, str]] = defaultdict(dict)  # question, then option, to column
    for name, column in answers.items():
        if "." in name and set(map(cells.word, column)) <= {"true", "false", ""}:
            question, _, option = name.partition(".")
            # Buttons that have a name each and no value come as `yes.on` and `no.on`.
            if option in ("on", question):
                question, option = "choice", question
            buttons[question][option] = name
        elif set(map(cells.word, column)) - {""} == {"on"}:  # a plain HTML box that has no value
            buttons["choice"][name] = name
    for question, group in buttons.items():
        if len(group) > 1:
            rows = zip(*map(answers.pop, group.values()), strict=True)
            chosen = [
                [o for o, on in zip(group, row, strict=True) if cells.word(on) in ("true", "on")]
                for row in rows
            ]
            answers[question] = pd.Series(chosen, index=table.frame.index, dtype=object)
    return {re.sub(r"\.labels?$", "", name): column for name, column in answers.items()}


def _form(table: Table, row: Any, cell: Any) -> dict[str, Any]:
    """Flatten one assignment's JSON to the names that MTurk gives its own columns."""
    value = [] if is_missing(cell) else cells.nested(cell)
    parts = value if isinstance(value, list) else [value]
    if not all(isinstance(part, dict) for part in parts):
        raise InputError(
            f"Row {row} of {table.name} has {cell!r:.60} in Answer.taskAnswers, which is not "
            "MTurk's JSON. Download the results again."
        )
    form: dict[str, Any] = {}
    for part in parts:
        for name, answer in part.items():
            inner = isinstance(answer, dict)
            form |= {f"{name}.{k}": v for k, v in answer.items()} if inner else {str(name): answer}
    return form
