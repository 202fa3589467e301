"""`ds-widget status`, for people and for programs."""

import json
from collections.abc import Callable
from typing import Any

import pandas as pd

from ds_widget._base.errors import listing
from ds_widget._base.questions import MAX_QUESTIONS
from ds_widget._base.records import STATUS_NAMES
from ds_widget._base.wording import count, percent
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import as_kind
from ds_widget._model.audit.quality import exactly
from ds_widget._project import Project
from ds_widget._work.audit.quality import quality_of
from ds_widget._work.labelling.unfinished import count_for_review

_SHOWN = 20  # workers
_OF_A_KIND: dict[str, Callable[[float], str]] = {  # the columns that a scale or tags add
    "leniency": lambda steps: "" if pd.isna(steps) else f"{steps:+.2f}",
    "precision": lambda share: percent(share, 1),
    "recall": lambda share: percent(share, 1),
}


def status_text(project: Project) -> str:
    """Return the progress, then the flagged and the busiest workers, for each question."""
    questions = list(project.questions)
    if len(questions) == 1:
        return _section(project, {"Project": str(project.location)})
    whole = {"Project": str(project.location), "Questions": listing(questions, MAX_QUESTIONS)}
    sections = [_section(project.question(name), {"Question": name}) for name in questions]
    return "\n\n".join([_aligned(whole | _figures(project)), *sections])


def status_json(project: Project) -> str:
    """Return `progress()` as an object, with `quality()`, the classes and the workers.

    With several questions, those are under `questions`, by each one's name.
    """
    return json.dumps(_status(project), indent=2)


def _status(project: Project) -> dict[str, Any]:
    progress, questions = _known(project.progress().to_dict()), project.questions
    progress["quality"] = _known(project.quality().to_dict())
    if len(questions) > 1:
        return {**progress, "questions": {n: _status(project.question(n)) for n in questions}}
    workers = list(map(_known, project.workers().reset_index().to_dict("records")))
    return {"kind": _kind(project).name, "classes": project.classes, **progress, "workers": workers}


def _kind(project: Project) -> Kind:
    return as_kind(*project.questions.values())


def _section(project: Project, title: dict[str, str]) -> str:
    workers = project.workers()
    n_excluded = int(workers["excluded"].sum())
    excluded = f", and {n_excluded:,} excluded" if n_excluded else ""
    classes = {_kind(project).terms.title: listing(project.classes, 20)}
    text = _aligned(title | classes | _figures(project, f"{len(workers) - n_excluded:,}{excluded}"))
    return "\n".join([text, "", *_worker_lines(workers)]) if len(workers) else text


def _figures(project: Project, workers: str = "") -> dict[str, str]:
    progress = project.progress()
    statuses = ", ".join(f"{progress[name]:,} {name}" for name in STATUS_NAMES if progress[name])
    return {
        "Items": f"{progress['items']:,}" + (f": {statuses}" if statuses else ""),
        "Annotations": f"{progress['annotations']:,}",
        "Workers": workers,
        **_accuracy(project.quality()),
        "Labels still needed": _needed(project, progress["labels_needed"]),
    }


def _needed(project: Project, n_labels: int) -> str:
    session = project._session  # noqa: SLF001 (no public table has these two figures)
    if all(quality_of(each).needs_no_more for each in session.questions().values()):
        return "none, since the audit has shown its goal"
    if n_labels:
        return f"about {n_labels:,}"
    n_items = count_for_review(session)
    return "none" + f", with {count(n_items, 'item')} left for review" * bool(n_items)


def _accuracy(quality: pd.Series) -> dict[str, str]:
    accuracy, low, high = (percent(quality[f"accuracy{end}"], 1) for end in ("", "_low", "_high"))
    pending = f"{count(quality['n_pending'], 'item')} to answer" * bool(quality["n_pending"])
    if quality["basis"] != "audit":
        inferred = ", inferred from agreement" * (quality["basis"] == "agreement")
        offer = "none yet; start one on the dashboard, or with project.audit()"
        return {
            "Expected accuracy": accuracy + inferred,
            "Audit": pending or offer * bool(quality["n_items"]),
        }
    sample = f"{quality['n_audited']:,} of {count(quality['n_items'], 'item')}"
    outside = f"{count(quality['n_outside'], 'item')} outside it" * bool(quality["n_outside"])
    goal = "" if pd.isna(quality["goal"]) else f", for a goal of {exactly(quality['goal'])}"
    return {
        "Shown": f"at least {exactly(quality['at_least'])}, with 95% confidence{goal}",
        "Audited accuracy": f"{accuracy} (95% interval: {low} to {high})",
        "Audit": ", ".join(filter(None, [sample, pending, outside])),
    }


def _aligned(figures: dict[str, str]) -> str:
    return "\n".join(f"{name:<20} {text}" for name, text in figures.items() if text)


def _worker_lines(workers: pd.DataFrame) -> list[str]:
    doubted = ~workers["flags"].isin(["", "too little overlap"])
    order = workers.assign(doubted=doubted).sort_values(
        ["doubted", "n_annotations"], ascending=False
    )
    extras = {name: spell for name, spell in _OF_A_KIND.items() if name in workers}
    rows = [["Worker", "Annotations", "Accuracy", "95% interval", *map(str.title, extras), "Flags"]]
    for worker, row in order.head(_SHOWN).to_dict("index").items():
        interval = f"{percent(row['accuracy_low'], 1)} to {percent(row['accuracy_high'], 1)}"
        flags = ", ".join(filter(None, [row["flags"], "excluded" if row["excluded"] else ""]))
        figures = [f"{row['n_annotations']:,}", percent(row["accuracy"], 1), interval]
        rows.append([str(worker), *figures, *(spell(row[n]) for n, spell in extras.items()), flags])
    first, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        "  ".join([name.ljust(first), *map(str.rjust, figures, widths), flags]).rstrip()
        for name, *figures, flags in rows
    ]
    if len(workers) > _SHOWN:
        lines.append(f"and {len(workers) - _SHOWN:,} more: see `ds-widget export --table workers`")
    return lines


def _known(record: dict[Any, Any]) -> dict[Any, Any]:
    return {name: None if pd.isna(value) else value for name, value in record.items()}
