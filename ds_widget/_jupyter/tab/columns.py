"""What the screens say of the columns that cards, links and models get to see."""

from collections.abc import Collection, Mapping

from ds_widget._base.display import WHY_HIDDEN, Verdict
from ds_widget._base.errors import listing
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.form import Form, warning

_RISKS: tuple[Verdict, ...] = ("answer", "personal")
CHOOSE_ONE = "Choose at least one column to show."


def is_harmless(verdict: Verdict) -> bool:
    return verdict in ("plain", "blank")


def column_boxes(
    form: Form, label: str, verdicts: Mapping[str, Verdict], usual: Collection[str]
) -> Node:
    """Return a box for each column, with the reasons why some are hidden. `ticked` reads them."""
    boxes = [form.check(f"show.{name}", name, name in usual) for name in verdicts]
    shown = ticked(form, verdicts)
    hidden = {n: v for n, v in verdicts.items() if n not in shown and not is_harmless(v)}
    risky = {name: verdicts[name] for name in shown if verdicts[name] in _RISKS}
    why = f"Hidden: {reasons(hidden)}." if hidden else ""
    return div(
        "part",
        form.field("show", label, div("checks", *boxes), why),
        warning(f"Workers and models will see these: {reasons(risky)}.") if risky else None,
    )


def ticked(form: Form, names: Collection[str]) -> list[str]:
    return [name for name in names if form.values[f"show.{name}"]]


def reasons(verdicts: Mapping[str, Verdict]) -> str:
    """Name some columns, each with the reason for hiding it.

    >>> reasons({"gold": "answer", "email": "personal", "y": "answer"})
    "'gold', 'y' (may give the answer away); 'email' (holds personal data)"
    """
    groups: dict[str, list[str]] = {}
    for name, verdict in verdicts.items():
        groups.setdefault(WHY_HIDDEN[verdict], []).append(name)
    return "; ".join(f"{listing(names, 30)} ({why})" for why, names in groups.items())
