"""When an item has enough labels."""

from dataclasses import dataclass

from ds_widget._base.checks import check_count, check_share
from ds_widget._base.errors import InputError


@dataclass(frozen=True)
class Policy:
    """Decides when an item is `done`, and when it is `contested`.

    Done means that another answer is not worth buying, and is no claim of accuracy. An item is done
    once it has `min_labels` answers, and further ones would bear its label out with the probability
    `target`. It is contested if it has `max_labels` answers and is still short of that.
    With `unanimous`, only people's answers count toward both numbers, and they must all agree.
    Once the project holds `budget` answers, no more items are served. `gold_rate` is the share
    of a worker's queue that is hidden gold checks; newcomers get more.

    `tolerance` is for a `Scale`, and other questions ignore it. With 1, it is enough that the best
    step and one of its neighbours together reach `target`; with 2, three steps in a row.

    `model_checks` is the number of random items on which two people each check the models.

    >>> Policy(target=0.9).max_labels
    7
    """

    min_labels: int = 2
    max_labels: int = 7
    target: float = 0.95
    budget: int | None = None
    gold_rate: float = 0.05
    tolerance: int = 0
    model_checks: int = 50
    unanimous: bool = False

    def __post_init__(self) -> None:
        self._settle_count("min_labels", least=1)
        self._settle_count("max_labels", least=self.min_labels)
        if self.budget is not None:
            self._settle_count("budget", least=0)
        self._settle_count("tolerance", least=0)
        self._settle_count("model_checks", least=0)
        self._settle_share("target")
        self._settle_share("gold_rate")
        if self.unanimous not in (True, False):
            raise InputError(f"unanimous is {self.unanimous!r}. Give True or False.")
        object.__setattr__(self, "unanimous", bool(self.unanimous))

    @classmethod
    def solo(cls) -> "Policy":
        """Return the policy for working alone: one person's answer finishes an item.

        >>> Policy.solo().min_labels
        1
        """
        return cls(min_labels=1, max_labels=1, target=0.0)

    @classmethod
    def twice(cls) -> "Policy":
        """Return "twice, then review": two people answer each item, and review settles the rest.

        >>> Policy.twice().max_labels
        2
        """
        return cls(min_labels=2, max_labels=2, target=0.0, unanimous=True)

    @property
    def is_solo(self) -> bool:
        """Whether one person's answer finishes an item, however unsure the model is."""
        return self.min_labels == 1 and self.target == 0

    def _settle_count(self, name: str, least: int) -> None:
        value = getattr(self, name)
        check_count(name, value, least)
        object.__setattr__(self, name, int(value))

    def _settle_share(self, name: str) -> None:
        value = getattr(self, name)
        check_share(name, value)
        object.__setattr__(self, name, float(value))
