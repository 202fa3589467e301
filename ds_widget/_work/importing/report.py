"""What an import read, what it changed and what it left out."""

from dataclasses import dataclass

from ds_widget._base.errors import listing
from ds_widget._base.ids import Id
from ds_widget._base.messages import Message, joined


@dataclass(frozen=True, repr=False)
class ImportReport:
    """The result of `Project.import_annotations`. It prints as a short account."""

    source: str
    format: str
    dry_run: bool
    n_items: int
    n_workers: int
    models: list[Id]  # those of the workers who are models
    classes: dict[Id, int]  # the annotations of each class; with several questions, "topic: bug"
    added: int
    changed: int
    unchanged: int
    new_items: int
    new_classes: list[Id]
    new_gold: int
    new_skips: int
    left_out: dict[str, int]  # by reason
    notes: list[str]

    def __repr__(self) -> str:
        return str(self.account())

    def account(self) -> Message:
        """Return what the report prints as."""
        rows = [*report_rows(self), *(("Note", note) for note in self.notes)]
        verb = "Dry run, nothing saved:" if self.dry_run else "Imported"
        title = f"{verb} {self.source} ({self.format})"
        return joined("\n", [title, *(f"  {name:<12} " + text for name, text in rows)])


def report_rows(report: ImportReport) -> list[tuple[str, str]]:
    """Return the names and figures of a report, the annotations first."""
    classes = [f"{name} ({n:,})" for name, n in report.classes.items()]
    lines = {
        "Annotations": f"{report.added:,} added, {report.changed:,} changed, "
        f"{report.unchanged:,} there already",
        "Items": f"{report.n_items:,}, of which {report.new_items:,} new",
        "Workers": f"{report.n_workers:,}",
        "Models": listing(report.models, 20),
        "Classes": ", ".join(classes[:20]) + (", ..." if classes[20:] else ""),
        "New classes": listing(report.new_classes, 20),
        "Gold": report.new_gold and f"{report.new_gold:,} added",
        "Skips": report.new_skips and f"{report.new_skips:,} added",
    }
    rows = [(name, str(text)) for name, text in lines.items() if text]
    rows += [("Left out", f"{n:,} " + why) for why, n in report.left_out.items()]
    return rows
