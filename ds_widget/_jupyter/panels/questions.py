"""The picker of the question that the other panels are about."""

import pandas as pd

from ds_widget._base.wording import count, distinct_names, percent
from ds_widget._jupyter.panels.colours import STATUS
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, span, status_key
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot


class QuestionsPanel(Panel):
    """Only a `lead` sees the progress, which counts gold. Beside a card there are just names."""

    shows_estimates = False

    def __init__(self, context: PanelContext, *, lead: bool = True) -> None:
        super().__init__(context, "questions")
        self._lead = lead
        self.add_class("dsw-wide")

    def draw(self, now: Snapshot) -> str | None:
        chosen = now.selection.question
        names = list(now.project.questions)
        texts = {
            name: span("cut", short, title=name, dir="auto")
            for name, short in zip(names, distinct_names(names, 24), strict=True)
        }
        if not self._lead:
            chips = [
                button("action chip", ("question", n), texts[n], pressed=n == chosen) for n in names
            ]
            self.set_heading("Figures for", div("wrap grow", *chips, role="group"))
            return None
        overall = now.overall_progress
        finished = f"{_finished(overall):,} of {count(overall['items'], 'item')}"
        self.set_heading("All questions", span("", span("value", finished), " finished on all"))
        self.text.top = [_bar(overall), status_key(STATUS, overall)]
        tabs = [
            button("tab", ("question", name), *_tab(name, texts[name], now), pressed=name == chosen)
            for name in names
        ]
        self.text.main = [div("tabs", *tabs, role="group", aria_label="Question")]
        return None

    def on_question(self, name: str) -> None:
        self.context.select("question", name)


def _finished(progress: pd.Series) -> int:
    return int(progress["done"] + progress["gold"])


def _tab(name: str, text: Node, now: Snapshot) -> list[Node]:
    """Describe a question. A flag shows here too, or it would hide behind the picker."""
    progress, workers = now.progress_by_question[name], now.crowd_on(name).values()
    flagged = sum(bool(worker.concerns) and not worker.excluded for worker in workers)
    share = percent(_finished(progress) / (progress["items"] or 1))
    return [
        span("inline value", text, span("badge", now.project.kinds[name].name)),
        _bar(progress),
        span(
            "inline",
            span("hint grow", f"{share} finished"),
            span("badge flag", f"{flagged:,} flagged") if flagged else None,
        ),
    ]


def _bar(progress: pd.Series) -> Node:
    parts = [
        span("", style=f"flex: {progress[status]}; background: {colour}")
        for status, colour in STATUS.items()
    ]
    return span("stack", *parts, aria_hidden="true")
