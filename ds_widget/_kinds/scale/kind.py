"""Ordered classes, such as one to five stars."""

from typing import Any

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._base.questions import Names, step_numbers
from ds_widget._kinds.classes.kind import OneClass
from ds_widget._kinds.scale.cells import StepReader
from ds_widget._kinds.scale.form import ScaleForm
from ds_widget._kinds.scale.modelling import ScaleModelling
from ds_widget._kinds.scale.replies import StepReplies
from ds_widget._kinds.scale.results import ScaleResults
from ds_widget._kinds.terms import Terms


class Scale(OneClass):
    """Ordered classes, such as one to five stars. A near miss counts for less than a far one.

    Args:
        classes: The steps from one end to the other, or a mapping from step to description.

    >>> Scale(range(1, 6))
    Scale([1, 2, 3, 4, 5])
    """

    name = "scale"
    form = ScaleForm
    terms = Terms(
        title="Scale",
        one="step",
        many="steps",
        alpha="ordinal alpha",
        expected="expected exactly right",
        audited="exactly right by audit",
        right="exactly right",
        rating_means="A near miss counts as partly right.",
        kappa="Kappa with quadratic weights",
        task="rated on a scale of {:,} steps",
        model="a Dawid-Skene model for ordered ratings",
    )
    cells = StepReader
    replies = StepReplies
    modelling = ScaleModelling
    results = ScaleResults
    most = 101  # as in 0 to 100
    ordered = True

    def __init__(self, classes: Names) -> None:
        if isinstance(classes, set | frozenset):
            raise InputError("A set has no order. Give the scale's steps as a list.")
        super().__init__(classes)

    def check_classes(self, names: list[Id]) -> None:
        super().check_classes(names)
        numbers = step_numbers(names)
        if numbers and numbers not in (sorted(numbers), sorted(numbers, reverse=True)):
            raise InputError(f"The steps {listing(names, 20)} are out of order. Sort them.")

    def place_of(self, new: Id) -> int:
        """A number goes where it belongs among the numbers. Anything else comes last."""
        numbers = step_numbers([*self, new])
        if numbers is None:
            return super().place_of(new)
        return sorted(numbers, reverse=numbers[0] > numbers[1]).index(numbers[-1])

    def check_merge(self, source: int, into: int) -> None:
        if abs(source - into) > 1:
            names = self.names
            raise InputError(
                f"{names[source]!r} and {names[into]!r} are not neighbours on the scale."
            )

    def similarity(self, one: Any, other: Any) -> float:
        return float(1 - abs(one - other) / (len(self._described) - 1))
