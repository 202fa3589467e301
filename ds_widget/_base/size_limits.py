"""The sizes past which work is refused, so that it fits into 6 GB of memory."""

from ds_widget._base.errors import InputError

MOST_CELLS = 50_000_000  # items times classes; a project holds about ten such arrays of floats
MOST_CELLS_AT_ONCE = 200_000_000  # the same where one fit is all that is wanted
MOST_TEXT = 1_500_000_000  # bytes of the items' JSON; the table holds the text once more


def check_cells(n_items: int, n_classes: int, most: int = MOST_CELLS) -> None:
    """Refuse so many items and classes that their probabilities would not fit."""
    if n_items * n_classes > most:
        raise InputError(
            f"There would be {n_items:,} items and {n_classes:,} classes in all. The limit for so "
            f"many classes is {most // n_classes:,} items. Split the items, or use fewer classes."
        )


def check_text(n_bytes: int) -> None:
    """Refuse items whose text would not fit."""
    if n_bytes > MOST_TEXT:
        raise InputError(
            f"The items' text is past the limit of {MOST_TEXT / 1e9:g} GB a project, in which a "
            "letter outside ASCII counts as 6 bytes. Leave out columns, or split the items."
        )
