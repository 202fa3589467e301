"""The items that most need another label."""

from ds_widget._base.wording import count, percent, sureness
from ds_widget._jupyter.panels.colours import STATUS
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import cut, div, item_line, span, thumbnail
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._views.dashboard.queries import ItemResult


class NeedsPanel(Panel):
    """Beside a card the panel is `blind`: an item is its id alone, which the card does not show.

    With its content in the list, a worker would know that it is no gold check when it came up.
    """

    def __init__(self, context: PanelContext, *, blind: bool = False) -> None:
        super().__init__(context, "needs")
        self._blind = blind
        self.rows = RowChart(self, "Confidence", height=22 if blind else 36)
        self.set_content(self.rows.figure)

    def draw(self, now: Snapshot) -> str | None:
        progress, policy = now.progress, now.policy
        waiting = progress["open"] + progress["unlabelled"]
        hint = f"{progress['open']:,} open and {progress['unlabelled']:,} unlabelled. "
        needs = now.queries.needs(4 if self._blind else 8, unclaimed=self._blind)
        rows = [self._row(need, now) for need in needs]
        target = policy.target if any(row.strokes for row in rows) else None
        hint += f"The line is the target, {percent(target)}." if target else ""
        hint = hint if waiting else ""
        if self._blind and (alone := progress["done_by_models"]):
            hint += f" Models finished {count(alone, 'item')} alone."
        self.set_heading("Items that need labels", hint=hint)
        self.rows.show(rows, rule=target)
        if rows:
            return None
        if not progress["items"]:
            return "The project has no items yet."
        if policy.budget is not None and not now.budget_left:
            return f"The budget of {count(policy.budget, 'label')} is spent."
        if waiting:
            return "Every open item is on someone's card just now."
        if progress["contested"]:
            contested = count(progress["contested"], "contested item")
            verb = "is" if progress["contested"] == 1 else "are"
            review = self.context.session.advice.review
            return f"No item needs more labels. {contested} {verb} {review}"
        return "No item needs more labels."

    def _row(self, need: ItemResult, now: Snapshot) -> Row:
        labels = count(need.n_annotations, "label")
        known = need.n_annotations > 0 and now.checked
        if self._blind:
            left = [div("inline", cut(f"Item {need.id}"))]
        else:
            preview = self.context.preview(need.id)
            lines = div(
                "grow", item_line(need.id, preview), div("inline", cut(need.reason, "hint"))
            )
            left = [div("inline", thumbnail(preview), lines)]
        sure = span("value", sureness(need.sureness)) if known and not self._blind else None
        return Row(
            pick=None if self._blind else ("item", need.id),
            selected=need.id == now.selection.item,
            tooltip=need.reason,
            left=left,
            right=[sure, span("hint", labels)],
            strokes=[Stroke(0, need.sureness, STATUS[need.status])] if known else [],
        )
