"""How a project's items are shown."""

from typing import Literal, NamedTuple

Markup = Literal["text", "markdown", "html"]
# What a column was taken for when it came. A blank one is judged again once it has values.
Verdict = Literal["plain", "blank", "answer", "personal", "added"]

WHY_HIDDEN: dict[Verdict, str] = {
    "answer": "may give the answer away",
    "personal": "holds personal data",
    "added": "was added later",
    "plain": "not chosen",
    "blank": "not chosen",
}


class Display(NamedTuple):
    columns: list[str] | None = None  # of a row, in order; None where no item is a row
    markup: Markup = "text"
