"""The paper's two schedules of step sizes.

Both are held to its condition 8: every step is in (0, 1), their sum is infinite, and the sum
of their squares is finite.
"""

from dataclasses import dataclass

from ds_widget._base.checks import is_number
from ds_widget._base.errors import InputError


@dataclass(frozen=True)
class Online1:
    """Step j has the size 1 / (a * j + b). The defaults are the paper's best.

    The paper's condition 8 needs `a` > 0 and `a` + `b` > 1.

    >>> Online1(a=2, b=2)(1)
    0.25
    """

    a: float = 2.0
    b: float = 1.5

    def __post_init__(self) -> None:
        if not (is_number(self.a) and is_number(self.b) and self.a > 0 and self.a + self.b > 1):
            raise InputError(
                f"{self} breaks the condition for convergence (condition 8). It needs a > 0, so "
                "that the steps shrink, and a + b > 1, so that the first is between 0 and 1."
            )

    def __call__(self, j: int) -> float:
        return 1 / (self.a * j + self.b)


@dataclass(frozen=True)
class Online2:
    """Step j has the size b / j ** a. The defaults are the paper's best.

    The paper's condition 8 needs 0.5 < `a` < 1 and 0 < `b` < 1.

    >>> Online2(a=0.75, b=0.4)(16)
    0.05
    """

    a: float = 0.99
    b: float = 0.4

    def __post_init__(self) -> None:
        if not (is_number(self.a) and is_number(self.b) and 0.5 < self.a < 1 and 0 < self.b < 1):
            raise InputError(
                f"{self} is outside the range in which it converges (condition 8). It needs "
                "0.5 < a < 1 and 0 < b < 1. For steps that shrink as 1/j, use Online1."
            )

    def __call__(self, j: int) -> float:
        return self.b / j**self.a
