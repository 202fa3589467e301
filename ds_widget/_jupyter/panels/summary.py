"""The headline figures, and the items by status."""

import io
from itertools import accumulate, pairwise

import bqplot as bq

from ds_widget._base.wording import UNKNOWN, coefficient, count, percent
from ds_widget._io.writers import write_csv
from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import STATUS
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, figure, status_key
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._model.audit.quality import ends
from ds_widget._work.labelling.unfinished import count_for_review
from ds_widget._work.results.exporting import table_of


class SummaryPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "summary")
        self.add_class("dsw-wide")
        scales = {"x": charts.linear(0, 1), "y": charts.linear(-1, 1)}
        self._bar = bq.Lines(scales=scales, stroke_width=12)
        self._parts: list[tuple[str, float]] = []
        self.connect_mark(self._bar, self._describe)
        self.set_content(charts.figure([self._bar], [], 12))

    def draw(self, now: Snapshot) -> str | None:
        what = "Download all questions" if now.several else "Download consensus"
        download = button("action", ("download",), what, title="The consensus, as a CSV file")
        title = f"Progress on “{now.selection.question}”" if now.several else "Progress"
        self.set_heading(title, download)
        progress = now.progress
        self.text.top = [div("figures", *_figures(now))]
        self._parts = [(status, progress[status]) for status in STATUS if progress[status]]
        edges = accumulate((number / progress["items"] for _, number in self._parts), initial=0)
        strokes = [[(left, 0), (right, 0)] for left, right in pairwise(edges)]
        charts.plot(self._bar, strokes, [STATUS[status] for status, _ in self._parts])
        self.text.foot = [status_key(STATUS, progress)]
        advice = self.context.session.advice
        return None if progress["items"] else f"The project has no items. {advice.add_items}"

    def on_download(self) -> None:
        file = io.BytesIO()
        write_csv(table_of(self.context.session, "consensus"), file)
        self.send_file("consensus.csv", file.getvalue())

    def _describe(self, part: int) -> list[Node]:
        status, number = self._parts[part]
        return [f"{status.capitalize()}: {count(number, 'item')}"]


def _figures(now: Snapshot) -> list[Node]:
    progress, alpha = now.progress, now.agreement.alpha()
    excluded = sum(worker.excluded for worker in now.crowd.values())
    figures = [
        figure(
            f"{progress['done'] + progress['gold']:,}",
            f"of {count(progress['items'], 'item')} finished",
            "Gold, or done: another answer is not worth buying",
        ),
        figure(
            f"{progress['annotations']:,}",
            f"labels by {count(len(now.voters), 'worker')}"
            + f" ({excluded:,} more excluded)" * bool(excluded),
            "Each worker's latest answer on an item",
        ),
        figure(
            coefficient(alpha),
            f"agreement ({now.terms.alpha})",
            "Krippendorff's alpha, without the excluded: 1 is full agreement, and 0 is chance",
        ),
        _needed(now),
    ]
    figures.insert(0 if now.quality.is_audited else 2, _accuracy(now))
    if any(worker.model for worker in now.voters):
        unseen = "Done items that no person has answered"
        alone = f"{progress['done_by_models']:,}"
        figures.append(figure(alone, "finished by models alone", unseen))
    return figures


def _needed(now: Snapshot) -> Node:
    if now.quality.needs_no_more:
        return figure("Goal met", "the labels are ready to export", now.quality.shown())
    needed = now.progress["labels_needed"]
    if not needed and (n := count_for_review(now.queries.session)):
        caption = f"labels still needed, {count(n, 'item')} left for review"
        return figure("0", caption, "No worker is left to settle these disputes")
    return figure(
        f"{needed:,}",
        f"{'label' if needed == 1 else 'labels'} still needed",
        "An estimate, to meet the policy with workers like these",
    )


def _accuracy(now: Snapshot) -> Node:
    quality, terms = now.quality, now.terms
    if quality.basis == "agreement":  # it earns no single number
        return figure(ends(quality.accuracy), f"{terms.expected}, not audited", quality.source())
    if not quality.is_audited:
        return figure(UNKNOWN, "accuracy not known yet", quality.source())
    caption = f"{terms.audited}, {ends(quality.accuracy)}"
    source = f"{quality.source()} The range is a 95% interval."
    return figure(percent(quality.accuracy.estimate), caption, source)
