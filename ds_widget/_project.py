"""`Project` and the one-liners. Widgets are imported on first use, so scripts never load them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ds_widget._base.files import PathLike
from ds_widget._base.ids import Id, as_id
from ds_widget._base.policy import Policy
from ds_widget._io import readers
from ds_widget._io.readers.request import Column, Request
from ds_widget._operations.exporting import export
from ds_widget._operations.import_report import ImportReport
from ds_widget._operations.importing import import_reading
from ds_widget._operations.project import Classes, Location, ProjectBase
from ds_widget._report import write_report

if TYPE_CHECKING:
    from ds_widget._jupyter.annotator import Annotator
    from ds_widget._jupyter.dashboard import Dashboard
    from ds_widget._jupyter.replay import Replay
    from ds_widget._jupyter.review import Review


class Project(ProjectBase):
    """Items, classes and everyone's answers, saved as they come.

    With `classes` it creates the project at `path`, a file or a PostgreSQL URL; without, it opens
    one. Running the same call again resumes and duplicates nothing, and a conflict raises.

    `items` is a mapping or a Series (id to content), a DataFrame (the index is the id), a list
    (ids are positions), a folder or a table file. `classes` is a list, or a mapping from class to
    description. `model` makes the paper's scheme the live model. `media` names more folders
    that items' files may be read from.

    >>> project = Project.in_memory(items={"t1": "It crashes"}, classes=["bug", "billing"])
    >>> project.record("t1", worker="ann", label="bug").label
    'bug'
    >>> project.consensus()[["label", "n_annotations", "status"]]
            label  n_annotations status
    item_id
    t1        bug              1   open
    """

    def annotate(
        self, worker: Id | None = None, *, panels: bool = True, **card: Any
    ) -> "Annotator":
        """Return the card, with live panels beside it unless `panels=False`."""
        from ds_widget._jupyter.annotator import Annotator

        return Annotator(self, worker, panels=panels, **card)

    def dashboard(self) -> "Dashboard":
        """Return the lead's view: progress, workers, and the items that need labels."""
        from ds_widget._jupyter.dashboard import Dashboard

        return Dashboard(self)

    def review(self, **card: Any) -> "Review":
        """Return a card that walks through contested items. A key settles each as gold."""
        from ds_widget._jupyter.review import Review

        return Review(self, **card)

    def import_annotations(
        self,
        source: Any,
        *,
        item: Column | None = None,
        worker: Column | Sequence[Column] | None = None,
        label: Column | None = None,
        format: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        classes: Mapping[Any, Any] | None = None,
        workers: Mapping[Any, Any] | None = None,
        add_classes: bool = False,
        dry_run: bool = False,
    ) -> ImportReport:
        """Bring in a file's items, answers, gold, times and skips, all or nothing.

        It reads as `read_annotations` does, with the same keywords. A class that the project
        lacks raises, unless `classes` maps it or `add_classes` is set. Importing again changes
        nothing, and undoes no later edit. `dry_run` returns the report and saves nothing.
        """
        request = Request(item, worker, label, format, sheet, encoding, classes, workers)
        reading = readers.read(source, request)
        report = import_reading(self, reading, add_classes=add_classes, dry_run=dry_run)
        readers.tell([] if dry_run else report.notes)
        return report

    def export(
        self, path: PathLike, table: str = "consensus", *, format: str | None = None
    ) -> Path:
        """Write a table, whole or not at all, as csv, tsv, parquet, jsonl, json or xlsx.

        `table` is "consensus", "items" (their content beside the consensus), "probabilities",
        "annotations", "wide", "workers", "crowdkit" or "cleanlab". The path's ending gives the
        format, unless `format` does.
        """
        return export(self, path, table, format)

    def report(self, path: PathLike) -> Path:
        """Write one self-contained HTML page with the quality figures and their charts."""
        return write_report(self, path)


def annotate(
    items: Any, *, classes: Classes, path: Location, worker: Id | None = None, **options: Any
) -> "Annotator":
    """Create or resume the project at `path`, and return its card. That has `.project`."""
    from ds_widget._jupyter.card.options import check_names

    # Before the project is made, so that these mistakes leave no file.
    check_names(options.keys() - {"panels"})
    worker = None if worker is None else as_id(worker, "worker")
    return Project(path, items=items, classes=classes).annotate(worker, **options)


def replay(
    annotations: Any, *, speed: float = 20, items: Any = None, policy: Policy | None = None
) -> "Replay":
    """Return a dashboard that plays a long frame's rows, in order, through the live model.

    `speed` is in labels a second. `items` gives the items' content, as for a `Project`.
    """
    from ds_widget._jupyter.replay import Replay, recording

    rows, ids, classes = recording(annotations)
    project = Project.in_memory(
        items=ids if items is None else items, classes=classes, policy=policy
    )
    return Replay(project, rows, speed)
