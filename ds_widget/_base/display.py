"""How a project's items are shown."""

from typing import Literal, NamedTuple, cast

Markup = Literal["text", "markdown", "html"]


class Display(NamedTuple):
    columns: list[str] | None = None  # of a row, in order; None is all of them
    markup: Markup = "text"


class _NotGiven(str):
    """Tells a default from the same word when a user gives it."""


# The default of `markup=`: what the project stores, which is "text" until that is changed.
STORED_MARKUP = cast(Markup, _NotGiven("text"))
