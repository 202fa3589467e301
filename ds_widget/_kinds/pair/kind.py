"""A choice between two columns of each item."""

from collections.abc import Sequence
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.classes.kind import OneClass
from ds_widget._kinds.pair.cells import PairReader
from ds_widget._kinds.pair.form import PairForm
from ds_widget._kinds.pair.replies import PairReplies
from ds_widget._kinds.pair.results import PairResults
from ds_widget._kinds.pair.sides import LEFT, RIGHT, SIDES
from ds_widget._kinds.terms import Terms


class Pair(OneClass):
    """Which of two columns is better. A label is "left", "right" or "tie", in the row's own order.

    Args:
        left, right: The columns that hold the two candidates.
        systems: The two columns that say which system made each. They are never shown, and
            `Project.ranking` ranks what they hold.
        tie: Whether "tie" is an answer.
        prompt: The column that pairs on one prompt share, if it is not called something like
            `prompt` or `question`. The ranking's intervals allow for it.

    >>> Pair("a", "b", tie=False)
    Pair('a', 'b', tie=False)
    """

    name = kind = "pair"
    terms = Terms(title="Pair", one="side", many="sides")
    cells = PairReader
    form = PairForm
    replies = PairReplies
    results = PairResults

    def __init__(
        self,
        left: str,
        right: str,
        *,
        systems: Sequence[str] | None = None,
        tie: bool = True,
        prompt: str | None = None,
    ) -> None:
        _check_columns("The candidates", (left, right))
        if systems is not None:
            _check_columns("The systems", systems)
        if not isinstance(prompt, str | None) or prompt in (left, right):
            raise InputError(f"prompt is {prompt!r}. Name a column beside the candidates.")
        if not isinstance(tie, bool):
            raise InputError(f"tie is {tie!r}. Give True or False.")
        self.settings = {"tie": tie}
        own = None if systems is None else list(systems)
        super().__init__(
            SIDES[: 2 + tie], left=left, right=right, systems=own, tie=tie, prompt=prompt
        )

    def __repr__(self) -> str:
        usual = {"systems": None, "tie": True, "prompt": None}
        given = [f", {n}={self.settings[n]!r}" for n in usual if self.settings[n] != usual[n]]
        return f"Pair({self.settings['left']!r}, {self.settings['right']!r}{''.join(given)})"

    def check_classes(self, names: list[Id]) -> None:
        if names != list(SIDES[: 2 + self.settings["tie"]]):
            raise InputError("A pair's answers are fixed. They cannot be added to or changed.")

    @property
    def columns(self) -> list[str]:
        return [self.settings["left"], self.settings["right"]]

    @property
    def secret_columns(self) -> list[str]:
        return [name for name in self.settings["systems"] or () if name not in self.columns]

    @property
    def mirror(self) -> dict[str, str]:
        left, right = self.columns
        return {left: right, right: left}

    def mirrored(self, coded: Any) -> Label:
        return {LEFT: RIGHT, RIGHT: LEFT}.get(coded, int(coded))


def _check_columns(what: str, names: object) -> None:
    is_two = isinstance(names, list | tuple) and len(names) == 2 and names[0] != names[1]
    if not (is_two and all(isinstance(name, str) and name for name in names)):  # type: ignore[attr-defined]
        raise InputError(f"{what} of a pair are {names!r}. Name two different columns.")
