"""How a card shows items and which keys it takes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ds_widget._base.display import Markup
from ds_widget._base.errors import InputError
from ds_widget._state.session import Session
from ds_widget._views.card.keys import ChosenKeys, Keys, read_keys
from ds_widget._work.items.display import check_columns, check_markup


@dataclass(frozen=True)
class CardOptions:
    """What the user gave for one card. The rest is read from the project each time."""

    session: Session
    given_columns: list[str] | None
    render: Callable[[Any], object] | None
    given_markup: Markup | None
    keys: dict[str, ChosenKeys]  # by question
    show_answers: bool
    file_names: bool = True  # in the list of a worker's answers

    @property
    def columns(self) -> list[str] | None:
        """The columns to show, perhaps none. None if no item is a row."""
        state = self.session.project.state
        return (
            state.as_questions_need(self.given_columns)
            if self.given_columns
            else state.shown_columns
        )

    @property
    def markup(self) -> Markup:
        stored = "text" if self.render else self.session.project.state.markup
        return self.given_markup or stored


def read_options(
    session: Session,
    columns: str | Iterable[str] | None = None,
    render: Callable[[Any], object] | None = None,
    markup: Markup | None = None,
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
        shown = None if columns is None else check_columns(columns, state)
    markup = None if markup is None else check_markup(markup)
    return CardOptions(session, shown, render, markup, chosen, bool(show_answers))
