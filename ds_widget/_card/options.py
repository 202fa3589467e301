"""How a card shows items and which keys it takes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ds_widget._base.display import STORED_MARKUP, Display, Markup
from ds_widget._base.errors import InputError
from ds_widget._card.keys import ChosenKeys, Keys, read_keys
from ds_widget._operations.display import check_columns, check_markup
from ds_widget._state.session import Session


@dataclass(frozen=True)
class CardOptions:
    columns: list[str] | None
    render: Callable[[Any], object] | None
    markup: Markup
    keys: dict[str, ChosenKeys]  # by question
    show_answers: bool
    file_names: bool = True  # in the list of a worker's answers


def read_options(
    session: Session,
    columns: str | Iterable[str] | None = None,
    render: Callable[[Any], object] | None = None,
    markup: Markup | None = STORED_MARKUP,
    keys: Keys | None = None,
    show_answers: bool = False,
) -> CardOptions:
    """Check what the user gave, before any widget is made. The project fills in the rest."""
    if render is not None and not callable(render):
        raise InputError(f"render is {render!r}. Give a function from an item to what shows it.")
    if render is not None and columns is not None:
        raise InputError("Give columns or render, not both: render gets the whole row.")
    chosen = {} if keys is None else read_keys(keys, session)
    with session.reading() as state:
        stored = state.display if render is None else Display()
        shown = stored.columns if columns is None else check_columns(columns, state)
    markup = stored.markup if markup is None or markup is STORED_MARKUP else check_markup(markup)
    return CardOptions(shown, render, markup, chosen, bool(show_answers))
