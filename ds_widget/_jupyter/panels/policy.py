"""The offer to let one answer finish an item, and the way back."""

from dataclasses import replace

from ds_widget._base.policy import Policy
from ds_widget._base.wording import done_when
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import button
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._work.setup.editing import set_policy


class PolicyPanel(Panel):
    shows_estimates = False

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "policy")

    def draw(self, now: Snapshot) -> str | None:
        if now.policy.is_solo:
            back = f"An item is then done when {done_when(now.earlier_policy)}. No answer is lost."
            self.set_heading(
                "Solo policy",
                button("action", ("solo", False), "Ask for second answers", title=back),
                hint="One person's answer finishes an item.",
            )
        elif now.may_go_solo:
            offer = button("action primary", ("solo", True), "Let one answer finish an item")
            hint = f"An item is now done only when {done_when(now.policy)}."
            self.set_heading("Working alone?", offer, hint=hint)
        else:
            self.set_heading("Policy")
            return f"An item is done when {done_when(now.policy)}."
        return None

    def on_solo(self, wanted: bool) -> None:
        """Change when an item is done, and keep the budget and the checks."""
        with self.context.session.reading() as state:
            now, new = state.policy, Policy.solo() if wanted else state.earlier_policy
        kept = {name: getattr(now, name) for name in ("budget", "gold_rate", "model_checks")}
        set_policy(self.context.session, replace(new, **kept))
