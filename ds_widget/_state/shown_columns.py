"""Which columns of the items labellers, links, models and the classifier get to see."""

from collections.abc import Iterable

from ds_widget._base.display import Verdict


class ShownColumns:
    """The lead's choice, if there is one; otherwise every column that the rule has not hidden."""

    def __init__(self) -> None:
        self.chosen: list[str] | None = None
        # For every column, in order of arrival. A verdict is stored, and stays: worked out
        # afresh, it could turn when a class is renamed or more items come.
        self.verdicts: dict[str, Verdict] = {}

    def among(self, verdicts: dict[str, Verdict]) -> list[str]:
        """Return the columns on show, given the verdict on each."""
        if self.chosen is not None:
            return self.chosen
        return [name for name, verdict in verdicts.items() if verdict in ("plain", "blank")]

    def hidden_of(self, names: Iterable[str]) -> list[str]:
        """Return those of some columns that are hidden by what the log holds so far."""
        if self.chosen is None and not self.verdicts:
            return []
        return [name for name in names if name not in self.among(self.verdicts)]
