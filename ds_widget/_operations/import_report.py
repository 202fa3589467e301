"""What an import read, what it changed and what it left out."""

from dataclasses import dataclass

from ds_widget._base.errors import listing
from ds_widget._base.ids import Id


@dataclass(frozen=True, repr=False)
class ImportReport:
    """The result of `Project.import_annotations`. It prints as a short account."""

    source: str
    format: str
    dry_run: bool
    n_items: int
    n_workers: int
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
        classes = [f"{name} ({n:,})" for name, n in self.classes.items()]
        lines = {
            "Annotations": f"{self.added:,} added, {self.changed:,} changed, "
            f"{self.unchanged:,} there already",
            "Items": f"{self.n_items:,}, of which {self.new_items:,} new",
            "Workers": f"{self.n_workers:,}",
            "Classes": ", ".join(classes[:20]) + (", ..." if classes[20:] else ""),
            "New classes": listing(self.new_classes, 20),
            "Gold": self.new_gold and f"{self.new_gold:,} added",
            "Skips": self.new_skips and f"{self.new_skips:,} added",
        }
        rows = [(name, text) for name, text in lines.items() if text]
        rows += [("Left out", f"{n:,} {why}") for why, n in self.left_out.items()]
        rows += [("Note", note) for note in self.notes]
        verb = "Dry run, nothing saved:" if self.dry_run else "Imported"
        title = f"{verb} {self.source} ({self.format})"
        return "\n".join([title, *(f"  {name:<12} {text}" for name, text in rows)])
