"""Which classes one worker misses, and which they add wrongly."""

from ds_widget._base.ids import Id
from ds_widget._base.wording import UNKNOWN, distinct_names, percent
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot

# Each mistake, with the right answer on the same items.
_MISTAKES = {"missed": "found", "added": "left_off"}


class MistakesPanel(Panel):
    """It takes the place of the confusion matrix, where a label may hold several classes."""

    view = "outcomes"

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "mistakes")

    def draw(self, now: Snapshot) -> str | None:
        worker = now.subject
        title = span("inline", f"Mistakes by {now.terms.one}", worker and worker.name())
        if worker is None or not worker.assessed:
            self.set_heading(title)
            self.text.main = []
            return worker.estimate() if worker else now.why_no_workers
        self.set_heading(title, hint="Against the consensus. Click a cell for its items.")
        cells = [span(""), span("hint", "Missed where it belongs"), span("hint", "Added wrongly")]
        shown = shown_mistake(now)
        rows = now.confusion[1].to_dict("index")
        for (tag, counts), name in zip(rows.items(), distinct_names([*rows], 28), strict=True):
            cells.append(span("cut", name, title=str(tag), dir="auto"))
            for wrong, right in _MISTAKES.items():
                pick = "cell", worker.id, tag, wrong
                cells.append(_cell(pick, counts[wrong], counts[right], (tag, wrong) == shown))
        self.text.main = [div("list table", *cells)]
        return None

    def on_cell(self, worker: Id, tag: Id, mistake: str) -> None:
        self.context.select("selected_worker", worker)
        self.context.select("selected_cell", (tag, mistake))


def shown_mistake(now: Snapshot) -> tuple[Id, Id] | None:
    """Return the selected cell; until there is one, the subject's most frequent mistake."""
    counts, cell = now.confusion[1], now.selection.cell
    if cell is not None and cell[0] in counts.index.tolist():
        return cell
    mistakes = counts[list(_MISTAKES)].to_numpy()
    row, column = divmod(int(mistakes.argmax()), len(_MISTAKES))
    return (counts.index.tolist()[row], list(_MISTAKES)[column]) if mistakes.any() else None


def _cell(pick: tuple[object, ...], wrong: float, right: float, pressed: bool) -> Node:
    if not wrong + right:
        return span("hint", UNKNOWN)
    share = wrong / (wrong + right)
    parts = span("value", percent(share)), span("hint", f" {wrong:,.0f} of {wrong + right:,.0f}")
    return button("shaded", pick, *parts, pressed=pressed, style=f"--dsw-share: {share:.2f}")
