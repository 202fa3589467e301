"""Where the accuracy comes from, the offer of an audit, and its blind card."""

from collections.abc import Callable
from math import log1p

import ipywidgets
import traitlets

from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._jupyter.card import CardWidget
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.goal_chart import GoalChart
from ds_widget._jupyter.panels.markup import Node, button, div, span
from ds_widget._jupyter.panels.panel import Panel, close_all
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._jupyter.signed_in import AsksWho, hub_user
from ds_widget._model.audit.quality import exactly
from ds_widget._state.session import Session
from ds_widget._views.card.options import read_options
from ds_widget._work.audit.backend import open_audit
from ds_widget._work.audit.goal_auditing import USUAL_GOALS, Forecast, change_goal, forecast
from ds_widget._work.audit.operations import USUAL_SIZE, end_audit, start_audit

_OFFER = (
    "Name the accuracy that you need. You then label doubtful and random items without seeing any "
    "answer, until it is shown."
)
_BLIND = "Take your time: each answer counts as the truth. You can stop and go on later."
_OUT_OF_REACH = (
    "No item reaches the policy's target now. If workers share their mistakes, more answers will "
    "not help: mend the guidelines, or lower the target."
)
_STALE = 0.05  # the growth in labels after which the forecast is made anew


class AuditCard(CardWidget, AsksWho):
    """On JupyterHub, its auditor is whoever is signed in at the page."""

    worker = traitlets.Any(None, allow_none=True)

    def __init__(self, session: Session, auditor: Id | None) -> None:
        backend = open_audit(session, auditor)
        super().__init__(backend, read_options(session))
        self.worker = auditor
        self.observe(lambda change: setattr(backend, "auditor", change.new), "worker")
        if auditor == hub_user():
            self.ask_who()


class AuditPanel(Panel):
    shows_estimates = False

    def __init__(self, context: PanelContext, auditor: Callable[[], Id | None]) -> None:
        super().__init__(context, "audit")
        self.add_class("dsw-wide")
        self.card: CardWidget | None = None
        self._auditor = auditor
        self.chart = GoalChart()
        self.goal = ipywidgets.BoundedFloatText(95, min=50, max=100, description="Goal, in %")
        self.size = ipywidgets.BoundedIntText(
            USUAL_SIZE, min=1, max=10**6, description="Or just measure a sample of"
        )
        self._fields = ipywidgets.HBox([self.goal, self.size], _dom_classes=["dsw-audit-fields"])
        self._forecast: tuple[object, Forecast] | None = None
        for field in self._fields.children:
            field.style.description_width = "initial"
            field.observe(self._on_field, "value")

    def draw(self, now: Snapshot) -> str | None:
        quality, self.text.foot = now.quality, []
        if not (quality.n_items or quality.n_pending):
            self.set_heading("How good are the labels?")
            self.set_content()
            return "Once items have labels, an audit can show how accurate they are."
        if self.card:
            self.set_heading(
                "Audit", button("action", ("hide",), "Back to the dashboard"), hint=_BLIND
            )
            return None
        sentences = [quality.source(), *quality.caveats()]
        if not (quality.goal or quality.n_pending):
            sentences.append(_OFFER)
        if quality.is_audited and not quality.goal and _nothing_is_done(now):
            sentences.append(_OUT_OF_REACH)
        title = "Audit" if quality.is_audited else "How good are the labels?"
        self.set_heading(title, div("wrap", *self._buttons(now)), hint=" ".join(sentences))
        self._show_prices(now)
        return None

    def on_start(self) -> None:
        start_audit(self.context.session, self.size.value)
        self.on_open()

    def on_aim(self, goal: float) -> None:
        change_goal(self.context.session, goal, warn=False)  # the button has said the price
        self.on_open()

    def on_end(self) -> None:
        end_audit(self.context.session)

    def on_open(self) -> None:
        self.on_hide()
        self.card = AuditCard(self.context.session, self._auditor())
        self.card.add_class("dsw-audit-card")
        self.set_content(self.card)

    def on_hide(self) -> None:
        card, self.card = self.card, None
        self.set_content()
        if card:
            card.close()

    def close(self) -> None:
        close_all(self._fields, self.chart.figure)  # they may be none of its children just now
        super().close()

    def _on_field(self, _: object) -> None:
        self.drawn = None
        self.context.request_redraw()

    def _buttons(self, now: Snapshot) -> list[Node | None]:
        quality, goal, progress = now.quality, now.quality.goal, now.progress
        aiming = goal and not (goal.is_shown or goal.is_ended or goal.is_blocked)
        self.size.layout.display = "none" if aiming or quality.n_pending else None
        if aiming or quality.n_pending:
            end = button("action", ("end",), "End it", title="The answers so far still count")
            return [end, _opener("action primary", ("open",), "Go on with the audit")]
        labelled = progress["items"] - progress["unlabelled"]
        n = min(self.size.value, labelled - quality.n_audited - quality.n_skipped)
        text = f"Audit {n:,} more" if quality.is_audited else f"Audit {count(n, 'item')}"
        why = "A uniform sample measures the accuracy, and mends little"
        return [
            _opener("action", ("open",), "Try the skipped items") if quality.n_skipped else None,
            _opener("action", ("start",), text, title=why) if n > 0 else None,
        ]

    def _show_prices(self, now: Snapshot) -> None:
        """Offer each goal with the checks that it takes, and draw the way there."""
        present, typed = now.quality.goal, round(self.goal.value / 100, 4)
        goals = sorted({*USUAL_GOALS, typed, *([present.accuracy] if present else [])})
        found = self._forecast_for(now, goals)
        prices = {goal: n for goal, n in zip(goals, found.n_checks, strict=True) if n}
        offers = []
        for goal, n in prices.items():
            checks = count(n, "more check" if found.past else "check")
            price = f"about {checks}" if n < found.n_unchecked else "every item"
            kinds = "action primary" if goal == typed and not present else "action"
            text = span("value", f"Show {exactly(goal)}"), span("", f": {price}")
            offers.append(_opener(kinds, ("aim", goal), *text))
        of = span("hint", f"for “{now.selection.question}”") if now.several and offers else None
        self.text.foot = [div("wrap", *offers, of)]
        if present and found.past:
            self.chart.show(found.past, prices, present.accuracy)
        self.set_content(self._fields, *([self.chart.figure] if present and found.past else []))

    def _forecast_for(self, now: Snapshot, goals: list[float]) -> Forecast:
        """A forecast takes a regression, so it does not follow every label."""
        quality = now.quality
        growth = round(log1p(now.progress["annotations"]) / _STALE)
        bound = quality.goal and quality.accuracy.at_least if quality.is_audited else None
        key = now.selection.question, goals, quality.n_audited, quality.n_skipped, bound, growth
        if self._forecast is None or self._forecast[0] != key:
            self._forecast = key, forecast(now.queries.session, goals)
        return self._forecast[1]


def _nothing_is_done(now: Snapshot) -> bool:
    short = now.quality.accuracy.estimate < now.policy.target
    return short and not now.policy.is_solo and not now.progress["done"]


def _opener(kinds: str, pick: tuple[object, ...], *text: Node, **attributes: str) -> Node:
    return button(kinds, pick, *text, pressed=None, data_opens_card="true", **attributes)
