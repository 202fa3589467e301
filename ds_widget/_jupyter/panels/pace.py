"""A lone worker's pace, and the time that is left at that pace."""

import math

from ds_widget._base.wording import UNKNOWN, count, duration
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import div, figure
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot


class PacePanel(Panel):
    """It counts what is left as the card does, so it gives away no more than the card."""

    shows_estimates = False

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "pace")

    def draw(self, now: Snapshot) -> str | None:
        self.set_heading("Your pace")
        worker, left = now.card_worker, min(now.selection.card_remaining, now.budget_left)
        seconds = worker.seconds if worker else math.nan
        known = seconds > 0
        hourly = f"{float(f'{3600 / seconds:.2g}'):,.0f}" if known else UNKNOWN
        median = "The median of your latest answers"
        self.text.top = [
            div(
                "figures",
                figure(duration(seconds) if known else UNKNOWN, "an item", median),
                figure(hourly, "items an hour", median),
                figure(
                    duration(left * seconds) if known and left else UNKNOWN,
                    f"left, for {count(left, 'item')}" if left else "no items left",
                    "At this pace, without breaks",
                ),
            )
        ]
        return None
