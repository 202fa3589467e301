"""How many items each class has."""

import math
from itertools import pairwise

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.wording import count, distinct_names, percent, unfinished_classes
from ds_widget._jupyter.panels.colours import ACCENT, STATUS
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, div, pager, span, status_key
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._views.dashboard.class_counts import ClassCount

_MOST_ROWS = 13
_SHORT = 14  # letters
_WORKERS_SHARES = " These are the workers' counts; an audit gives the true shares."
_STACK = ["gold", "done", "contested", "open"]


class _ClassBars(Panel):
    """A bar for each class: in the project's order, or in pages with the largest first."""

    def __init__(self, context: PanelContext, unit: str, longest_name: int) -> None:
        super().__init__(context, "classes")
        self._longest_name, self._page = longest_name, 0
        self.rows = RowChart(self, unit, height=22, stroke_width=12)
        self.set_content(self.rows.figure)

    def on_page(self, step: int) -> None:
        self._page += step

    def _show(self, now: Snapshot, title: str, hint: str, totals: dict[Id, int]) -> dict[Id, Node]:
        """Set the heading, and return the classes on this page with their names."""
        classes, pages = list(totals), math.ceil(len(totals) / _MOST_ROWS)
        if pages > 1:
            in_order = now.kind.ordered
            classes.sort(key=lambda name: 0 if in_order else -totals[name])
            size, self._page = math.ceil(len(classes) / pages), self._page % pages
            classes = classes[self._page * size :][:size]
            hint += f" {len(classes)} of {len(totals):,} {now.terms.many}"
            hint += "." if in_order else ", the largest first."
        self.set_heading(title, pager(self._page, pages, now.terms.many), hint=hint)
        # A bare number says little, so a step has its description beside it.
        texts = now.queries.classes().descriptions if now.kind.ordered else {}
        names = distinct_names([f"{c} {texts.get(c, '')}" for c in classes], self._longest_name)
        (self.add_class if max(map(len, names)) > _SHORT else self.remove_class)("dsw-long-names")
        return dict(zip(classes, map(_name, names), strict=True))


class ClassesPanel(_ClassBars):
    """The consensus by class and status, with the share of each class that is done."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Items", longest_name=48)

    def draw(self, now: Snapshot) -> str | None:
        counts = {each.name: each for each in now.queries.class_counts()}
        totals = {name: each.total for name, each in counts.items()}
        hint = "Labelled items by their consensus."
        hint += f" An item counts under each of its {now.terms.many}." * (not now.kind.one_class)
        hint += _WORKERS_SHARES * (now.shares is None and any(totals.values()))
        names = self._show(now, now.terms.many.capitalize(), hint, totals)
        alphas = now.agreement.by_class()["alpha"].dropna().to_dict()
        rows = [_stacked(counts[name], node, alphas.get(name)) for name, node in names.items()]
        self.rows.show(rows, largest=max(totals.values()))
        finished = [(each.name, each.finished) for each in counts.values() if each.total]
        warning = unfinished_classes(finished, now.terms.one, now.terms.many)
        self.text.foot = [status_key(_STACK), *([div("warning", warning)] if warning else [])]
        if now.shares is not None:
            self.text.foot = [*self.text.foot, _true_shares(now.shares, list(names))]
        return None if any(totals.values()) else "This fills in as items get labels."


class OwnClassesPanel(_ClassBars):
    """A lone worker's own answers by class. The consensus would give away gold."""

    shows_estimates = False

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Answers", longest_name=30)

    def draw(self, now: Snapshot) -> str | None:
        title = f"Your answers by {now.terms.one}"
        if not now.alone:
            self.set_heading(title)
            self.rows.show([])
            return "This shows while you work alone."
        totals = now.queries.answer_counts(now.selection.card_worker)
        answered = now.card_worker.n_annotations if now.card_worker else 0
        rows = [
            Row(
                tooltip=f"{name}: {count(totals[name], 'answer')}",
                left=[node],
                right=[_figures(totals[name], percent(totals[name] / (answered or 1)))],
                strokes=[Stroke(0, totals[name], ACCENT)],
            )
            for name, node in self._show(now, title, "", totals).items()
        ]
        self.rows.show(rows, largest=max(totals.values()))
        return None


def _name(text: str) -> Node:
    """Return a name that loses its middle in a narrow panel. Its end often tells it apart."""
    if len(text) <= _SHORT:
        return div("cut", text, dir="auto")
    return div("ends", span("cut", text[:-8]), span("", text[-8:]), dir="auto")


def _true_shares(shares: pd.DataFrame, classes: list[Id]) -> Node:
    rows = dict(zip(shares.index, shares.to_dict("records"), strict=True))
    parts = [
        span(
            "",
            span("value", f"{name} {percent(row['share'])}"),
            f" ({percent(row['share_low'])} to {percent(row['share_high'])})",
        )
        for name in classes
        if (row := rows.get(name))
    ]
    if "mean" in shares:
        mean, low, high = shares[["mean", "mean_low", "mean_high"]].iloc[0]
        parts.append(span("", span("value", f"mean {mean:.2f}"), f" ({low:.2f} to {high:.2f})"))
    return div("wrap key", span("hint", "True shares by the audit, with 95% intervals:"), *parts)


def _stacked(counts: ClassCount, name: Node, alpha: float | None) -> Row:
    sizes = [getattr(counts, status) for status in _STACK]
    edges = [sum(sizes[:end]) for end in range(len(sizes) + 1)]
    parts = ", ".join(f"{n:,} {status}" for n, status in zip(sizes, _STACK, strict=True) if n)
    done = f"{percent(counts.finished / counts.total)} done" if counts.total else ""
    agreement = "" if alpha is None else f". Workers' agreement on it (alpha): {alpha:.2f}"
    return Row(
        tooltip=f"{counts.name}: {parts or 'no items'}{agreement}",
        left=[name],
        right=[_figures(counts.total, done)],
        strokes=[
            Stroke(start, end, STATUS[status])
            for (start, end), status in zip(pairwise(edges), _STACK, strict=True)
            if end > start
        ],
    )


def _figures(number: int, share: str) -> Node:
    return div("inline", span("value", f"{number:,}"), span("hint share", share))
