"""The part of the models' panel that sets versions side by side on the gold."""

import math

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, item_line, span, thumbnail
from ds_widget._jupyter.panels.row_chart import Row, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._work.llms.comparing_versions import Score

_ON_TRIAL = "rgb(140, 140, 140)"
_SAMPLES = {
    "no": "Some of these items were picked for being hard, so all items would score higher.",
    "unknown": "Given gold may not stand for all items. An audit draws a fair sample.",
    "yes": "These items are a fair sample.",
}


def version_row(name: Id, score: Score, now: Snapshot, *, selected: bool) -> Row:
    worker = now.worker(name)
    colour = (worker and worker.colour) or _ON_TRIAL
    role = span("badge", "at work" if score.at_work else "on trial")
    return Row(
        pick=("version", name),
        selected=selected,
        tooltip=f"{name}: {percent(score.accuracy.low)} to {percent(score.accuracy.high)}",
        left=[
            div("inline", span("cut value", str(name)), role),
            div("hint cut", _standing(score), title="With its 95% interval, on the same items"),
        ],
        right=[span("value", percent(score.accuracy.value)), span("hint", f"of {score.n_gold:,}")],
        strokes=[Stroke(score.accuracy.low, score.accuracy.high, colour)],
        dot=score.accuracy.value,
    )


def sample_note(scores: dict[Id, Score]) -> Node:
    """Say the worst that is known of the versions' items."""
    found = {score.fair_sample for score in scores.values()}
    return div("hint", next(text for fairness, text in _SAMPLES.items() if fairness in found))


def item_list(
    table: pd.DataFrame, names: list[Id], length: int, context: PanelContext, now: Snapshot
) -> Node:
    """List the first rows of `model_mistakes`, with each version's answer and reasons."""
    entries = []
    for item, gold, *said in table[:length].itertuples(name=None):
        with now.queries.session.reading_question() as state:
            kind, content = state.kind, state.content_for(state.items.find(item))
        preview = context.preview(item)
        parts = [thumbnail(preview), item_line(item, preview)]
        parts.append(span("answer", f"Gold: {kind.describe(gold, content)}"))
        for name, label, note in zip(names, said[::2], said[1::2], strict=True):
            answer = span("value", f"{name}: {kind.describe(label, content)}")
            parts.append(div("below hint", answer, f" \u2013 {note}" if note else None, dir="auto"))
        entries.append(button("entry", ("item", item), *parts, pressed=item == now.selection.item))
    more = button("action", ("more",), "Show more") if len(table) > length else None
    return div("list", *entries, more)


def list_heading(n_items: int, names: list[Id], rivals: list[Id]) -> Node:
    """Say what is listed, and offer the other lists."""
    which = f"{names[0]} and {names[1]} differ" if names[1:] else f"{names[0]} is wrong"
    chips = [
        button("action", ("rival", name), f"Against {name}", pressed=name in names[1:])
        for name in rivals
    ]
    return div(
        "head note", span("value", f"{which} on {count(n_items, 'item')}"), div("wrap", *chips)
    )


def _standing(score: Score) -> str:
    gap, low, high = (100 * figure for figure in score.difference)
    if score.is_best or math.isnan(gap):
        return "the best" if score.is_best else "no items in common with the best"
    verdict = "worse" if high < 0 else "not shown to be worse"
    return f"{round(gap)} points ({round(low):+} to {round(high):+}): {verdict}".replace(
        "-", "\u2212"
    )
