"""The systems behind the pairs, from the best down."""

import math
from collections.abc import Hashable
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import div, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._work.results.ranking import ranking

_MOST = 20  # systems
_COLOURS = {"people": "#3b7dd8", "models": "#8c8c8c"}


class RankingPanel(Panel):
    view = "ranking"
    shows_estimates = False

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "ranking")
        self.add_class("dsw-wide")
        self.rows = RowChart(self, "← worse · score · better →", height=34)
        self.set_content(self.rows.figure)

    def draw(self, now: Snapshot) -> str | None:
        hint = "Each system's score with its 95% interval, and the ranks that it could have"
        self.set_heading("Ranking", hint=hint)
        try:
            table, notes = ranking(now.queries.session)
        except InputError as error:
            return str(error)
        table = table[table["n_comparisons"] > 0]
        shown, several = table[:_MOST], table["group"].nunique() > 1
        reach = shown[["score_low", "score_high"]].abs().to_numpy().max(initial=1)
        self.rows.centre_on_zero(math.ceil(reach))
        rows = shown.to_dict("index").items()
        self.rows.show([_row(name, row, several) for name, row in rows], rule=0)
        if len(table) > _MOST:
            notes = [f"And {count(len(table) - _MOST, 'more system')}.", *notes]
        self.text.foot = [div("hint", note, dir="auto") for note in notes]
        return None if len(table) else "This shows once a pair has been answered."


def _row(name: Hashable, row: dict[Hashable, Any], several: bool) -> Row:
    low, high = row["rank_low"], row["rank_high"]
    ranks = f"rank {low}" + f" to {high}" * (high > low) + f" in group {row['group']}" * several
    return Row(
        tooltip=f"{name}: compared on {count(row['n_comparisons'], 'pair')}",
        left=[span("name", str(name), dir="auto")],
        right=[span("value", f"{row['score']:+.2f}"), span("hint", ranks)],
        strokes=[Stroke(row["score_low"], row["score_high"], _COLOURS[row["basis"]])],
        dot=row["score"],
    )
