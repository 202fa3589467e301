"""The sizes past which work is refused, so that it fits into 6 GB of memory."""

from collections.abc import Sequence
from typing import NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.questions import Label

MOST_BYTES = 5_000_000_000  # as estimated; the rest is for Python and for the estimate's error
MOST_TEXT = 1_500_000_000  # bytes of the items' JSON


class Load(NamedTuple):
    """What one question holds."""

    n_items: int
    n_classes: int
    n_answers: int
    n_workers: int
    labels: Sequence[Label] = ()  # some that were given


def check_memory(n_bytes: int, loads: Sequence[Load]) -> None:
    """Refuse work that would not fit."""
    if n_bytes > MOST_BYTES:
        n_answers = sum(load.n_answers for load in loads)
        raise InputError(
            f"{loads[0].n_items:,} items, {sum(load.n_classes for load in loads):,} classes and "
            f"room for {n_answers:,} answers need about {n_bytes / 1e9:.1f} GB of memory, which is "
            f"past the limit of {MOST_BYTES / 1e9:g} GB. Split the items, or use fewer classes."
        )


def check_text(n_bytes: int) -> None:
    """Refuse items whose text would not fit."""
    if n_bytes > MOST_TEXT:
        raise InputError(
            f"The items' text is past the limit of {MOST_TEXT / 1e9:g} GB a project, in which a "
            "letter outside ASCII counts as 6 bytes. Leave out columns, or split the items."
        )
