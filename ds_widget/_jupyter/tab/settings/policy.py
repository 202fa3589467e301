"""When an item has enough answers."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.policy import Policy
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.choices import POLICIES, TEAMS
from ds_widget._jupyter.tab.form import action, row
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._work.setup.editing import set_policy


class _Number(NamedTuple):
    label: str
    hint: str
    least: int = 0
    is_share: bool = False


_NUMBERS = {
    "min_labels": _Number("Least answers", "No item is done with fewer.", least=1),
    "max_labels": _Number("Most answers", "If still in doubt, it goes to Review.", least=1),
    "target": _Number("Target, in %", "Higher buys more answers.", is_share=True),
    "tolerance": _Number("Tolerance, in steps", "On a scale, how wide a range may be."),
    "budget": _Number("Budget, in answers", "Labelling stops here. Empty is no limit."),
    "gold_rate": _Number("Gold checks, in %", "Hidden items that have gold.", is_share=True),
    "model_checks": _Number("Checks of models", "Items on which two people check them."),
}
_RULE = ("min_labels", "max_labels", "target", "tolerance")  # what only a team sets


class PolicySection(Section):
    title, hint = (
        "Policy",
        "When an item needs no more answers. Only an audit shows that its label is right.",
    )

    def parts(self) -> list[Node | None]:
        with self.session.reading() as state:
            now, earlier = state.policy, state.earlier_policy
            always = ["budget", "gold_rate", *["model_checks"] * bool(state.models)]
            has_scale = any(question.kind.ordered for question in state.questions)
        teams = self.radios("team", TEAMS, _way_of(now))
        way = self.values["team"]
        # The numbers that were last set for a way of working come back with it.
        rule = next(p for p in (now, earlier, POLICIES[way]) if _way_of(p) == way)
        self._policy = replace(now, **{name: getattr(rule, name) for name in (*_RULE, "unanimous")})
        ruling = [name for name in _RULE if way == "team" and (has_scale or name != "tolerance")]
        self._shown = [*ruling, *always]
        return [
            teams,
            row(*map(self._field, ruling)) if ruling else None,
            row(*map(self._field, always)),
            div("", action("Save", "save", kinds="primary")),
        ]

    def _field(self, name: str) -> Node:
        value, number = getattr(self._policy, name), _NUMBERS[name]
        text = "" if value is None else f"{100 * value:.10g}" if number.is_share else str(value)
        box = self.text(name, text, inputmode="decimal", enter="save")
        return self.field(name, number.label, box, number.hint)

    def on_save(self) -> None:
        changes: dict[str, Any] = {}
        for name in self._shown:
            with self.checking(name):
                changes[name] = _read(name, self.values[name])
        if not self.errors and changes.get("max_labels", 1) < changes.get("min_labels", 1):
            self.errors["max_labels"] = "This cannot be below the least answers."
        if not self.errors:
            set_policy(self.session, replace(self._policy, **changes))
            self.forget()
            self.done("The policy is saved.")


def _way_of(policy: Policy) -> str:
    return "alone" if policy.is_solo else "twice" if policy.unanimous else "team"


def _read(name: str, typed: str) -> float | None:
    """Read a number as people type it: 97,5 % for a share, and 5,000 for a count."""
    number, text = _NUMBERS[name], "".join(typed.split())
    if name == "budget" and not text:
        return None
    try:
        value = float(text.rstrip("%").replace(",", ".")) if number.is_share else _count(text)
    except ValueError:
        value = math.nan
    if number.is_share and not 0 <= value <= 100:
        raise InputError("Give a percentage from 0 to 100.")
    if name == "target" and 0 < value < 1:
        raise InputError(f"This is a percentage. For {value:g}, type {100 * value:g}.")
    if not number.is_share and not value >= number.least:
        raise InputError(f"Give a whole number of {number.least} or more.")
    return round(value / 100, 12) if number.is_share else value


def _count(text: str) -> int:
    first, *groups = text.split(",")
    return int(text.replace(",", "") if first and all(len(g) == 3 for g in groups) else text)
