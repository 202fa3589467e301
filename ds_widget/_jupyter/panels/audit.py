"""Where the accuracy comes from, the offer of an audit, and its blind card."""

from collections.abc import Callable

from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._jupyter.card import CardWidget
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._views.card.options import read_options
from ds_widget._work.audit.backend import open_audit
from ds_widget._work.audit.operations import USUAL_SIZE, start_audit

_OFFER = "An audit measures it: you label a random sample without seeing any answer."
_BLIND = "Take your time: each answer counts as the truth. You can stop and go on later."
_OUT_OF_REACH = (
    "No item reaches the policy's target now. If workers share their mistakes, more answers will "
    "not help: mend the guidelines, or lower the target."
)


class AuditPanel(Panel):
    shows_estimates = False

    def __init__(self, context: PanelContext, auditor: Callable[[], Id | None]) -> None:
        super().__init__(context, "audit")
        self.add_class("dsw-wide")
        self.card: CardWidget | None = None
        self._auditor = auditor

    def draw(self, now: Snapshot) -> str | None:
        quality = now.quality
        if not (quality.n_items or quality.n_pending):
            self.set_heading("How good are the labels?")
            return "Once items have labels, an audit can measure their accuracy."
        hint = " ".join([quality.source(), *quality.caveats()])
        if quality.is_audited and _nothing_is_done(now):
            hint += f" {_OUT_OF_REACH}"
        if self.card and quality.n_pending:
            self.set_heading("Audit", self._button(now), hint=_BLIND)
        elif quality.is_audited:
            self.set_heading("Audit", self._button(now), hint=hint)
        else:
            hint += f" {_OFFER}" * (not quality.n_pending)
            self.set_heading("How good are the labels?", self._button(now), hint=hint)
        return None

    def on_start(self) -> None:
        start_audit(self.context.session)
        self.on_open()

    def on_open(self) -> None:
        self.on_hide()
        session = self.context.session
        self.card = CardWidget(open_audit(session, self._auditor()), read_options(session))
        self.set_content(self.card)

    def on_hide(self) -> None:
        card, self.card = self.card, None
        self.set_content()
        if card:
            card.close()

    def _button(self, now: Snapshot) -> Node | None:
        quality, progress = now.quality, now.progress
        if self.card:
            return button("action", ("hide",), "Back to the dashboard")
        if quality.n_pending:
            return _opener("action primary", "open", "Go on with the audit")
        labelled = progress["items"] - progress["unlabelled"]
        n = min(USUAL_SIZE, labelled - quality.n_audited - quality.n_skipped)
        if n <= 0:
            return _opener("action", "open", "Try the skipped items") if quality.n_skipped else None
        if quality.is_audited:
            why = "A further sample narrows the interval, and takes in new items"
            return _opener("action", "start", f"Audit {n:,} more", title=why)
        return _opener("action primary", "start", f"Audit {count(n, 'item')}")


def _nothing_is_done(now: Snapshot) -> bool:
    short = now.quality.accuracy.estimate < now.policy.target
    return short and not now.policy.is_solo and not now.progress["done"]


def _opener(kinds: str, action: str, text: str, **attributes: str) -> Node:
    return button(kinds, (action,), text, pressed=None, data_opens_card="true", **attributes)
