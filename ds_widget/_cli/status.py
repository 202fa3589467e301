"""`ds-widget status`, for people and for programs."""

import json
from typing import Any

import pandas as pd

from ds_widget._base.errors import listing
from ds_widget._base.wording import percent
from ds_widget._project import Project
from ds_widget._tables.items import STATUS_NAMES

_SHOWN = 20  # workers


def status_text(project: Project) -> str:
    """Return the progress, then the flagged and the busiest workers."""
    progress, workers = project.progress(), project.workers()
    statuses = ", ".join(f"{progress[name]:,} {name}" for name in STATUS_NAMES if progress[name])
    n_excluded = int(workers["excluded"].sum())
    excluded = f", and {n_excluded:,} excluded" if n_excluded else ""
    figures = {
        "Project": project.location,
        "Classes": listing(project.classes, 20),
        "Items": f"{progress['items']:,}" + (f": {statuses}" if statuses else ""),
        "Annotations": f"{progress['annotations']:,}",
        "Workers": f"{len(workers) - n_excluded:,}{excluded}",
        "Expected accuracy": percent(progress["expected_accuracy"], 1),
        "Labels still needed": f"about {progress['labels_needed']:,}",
    }
    lines = [f"{name:<20} {text}" for name, text in figures.items()]
    if len(workers):
        lines += ["", *_worker_lines(workers)]
    return "\n".join(lines)


def status_json(project: Project) -> str:
    """Return `progress()` as an object, with the classes and the table of workers."""
    workers = project.workers().reset_index().to_dict("records")
    status = {"classes": project.classes, **_known(project.progress().to_dict())}
    return json.dumps({**status, "workers": [_known(worker) for worker in workers]}, indent=2)


def _worker_lines(workers: pd.DataFrame) -> list[str]:
    doubted = ~workers["flags"].isin(["", "too little overlap"])
    order = workers.assign(doubted=doubted).sort_values(
        ["doubted", "n_annotations"], ascending=False
    )
    rows = [("Worker", "Annotations", "Accuracy", "95% interval", "Flags")]
    for worker, row in order.head(_SHOWN).to_dict("index").items():
        interval = f"{percent(row['accuracy_low'], 1)} to {percent(row['accuracy_high'], 1)}"
        flags = ", ".join(filter(None, [row["flags"], "excluded" if row["excluded"] else ""]))
        count = f"{row['n_annotations']:,}"
        rows.append((str(worker), count, percent(row["accuracy"], 1), interval, flags))
    width = max(len(row[0]) for row in rows)
    lines = [f"{a:<{width}}  {b:>11}  {c:>8}  {d:>15}  {e}".rstrip() for a, b, c, d, e in rows]
    if len(workers) > _SHOWN:
        lines.append(f"and {len(workers) - _SHOWN:,} more: see `ds-widget export --table workers`")
    return lines


def _known(record: dict[Any, Any]) -> dict[Any, Any]:
    return {name: None if pd.isna(value) else value for name, value in record.items()}
