"""What the screens say of the columns that cards, links and models get to see."""

from collections.abc import Collection, Iterable, Mapping

from ds_widget._base.display import WHY_HIDDEN, Verdict
from ds_widget._base.errors import listing
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.form import Form, warning
from ds_widget._kinds.kind import Kind

_RISKS: tuple[Verdict, ...] = ("answer", "personal")
CHOOSE_ONE = "Choose at least one column to show."


def is_harmless(verdict: Verdict) -> bool:
    return verdict in ("plain", "blank")


def column_boxes(
    form: Form,
    label: str,
    verdicts: Mapping[str, Verdict],
    usual: Collection[str],
    asked: Iterable[Kind] = (),
) -> Node:
    """Return a box for each column, with the reasons why some are hidden. `ticked` reads them.

    The columns that a question needs, or must keep secret, have no box.
    """
    kinds = list(asked)
    needed = [name for kind in kinds for name in kind.columns if name in verdicts]
    secret = [name for kind in kinds for name in kind.secret_columns if name in verdicts]
    form.values |= {f"show.{name}": name in needed for name in (*needed, *secret)}
    verdicts = {name: own for name, own in verdicts.items() if name not in (*needed, *secret)}
    boxes = [form.check(f"show.{name}", name, name in usual) for name in verdicts]
    shown = ticked(form, verdicts)
    hidden = {n: v for n, v in verdicts.items() if n not in shown and not is_harmless(v)}
    risky = {name: verdicts[name] for name in shown if verdicts[name] in _RISKS}
    why = f"Always shown: {listing(needed)}. " * bool(needed)
    why += f"Never shown: {listing(secret)}. " * bool(secret)
    why += f"Hidden: {reasons(hidden)}." * bool(hidden)
    return div(
        "part",
        form.field("show", label, div("checks", *boxes), why.strip()),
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
