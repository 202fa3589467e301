"""How a card shows items and which keys it takes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._card.keys import ChosenKeys, Keys, read_keys
from ds_widget._state.session import Session

Markup = Literal["text", "markdown", "html"]


@dataclass(frozen=True)
class CardOptions:
    columns: list[str] | None
    render: Callable[[Any], object] | None
    markup: Markup
    keys: dict[str, ChosenKeys]  # by question
    show_answers: bool


def read_options(
    session: Session,
    columns: str | Iterable[str] | None = None,
    render: Callable[[Any], object] | None = None,
    markup: Markup = "text",
    keys: Keys | None = None,
    show_answers: bool = False,
) -> CardOptions:
    """Check what the user gave, before any widget is made."""
    if markup not in get_args(Markup):
        raise InputError(f"markup is {markup!r}. Give one of {listing(get_args(Markup))}.")
    if render is not None and not callable(render):
        raise InputError(f"render is {render!r}. Give a function from an item to what shows it.")
    if render is not None and columns is not None:
        raise InputError("Give columns or render, not both: render gets the whole row.")
    chosen = {} if keys is None else read_keys(keys, session)
    shown = None if columns is None else _columns(columns, session)
    return CardOptions(shown, render, markup, chosen, bool(show_answers))


def _columns(columns: object, session: Session) -> list[str]:
    given = columns if isinstance(columns, Iterable) and not isinstance(columns, str) else [columns]
    names = list(dict.fromkeys(map(str, given)))
    with session.reading() as state:
        known = list({name: None for stored in state.contents for name in stored.get("row", ())})
        has_items = bool(state.contents)
    if not names:
        raise InputError("columns is empty. Name at least one, or leave it out to show them all.")
    for name in names:
        if has_items and name not in known:
            has = f"They have: {listing(known)}." if known else "They are not rows of a table."
            raise InputError(f"The items have no column {name!r}. {has}{did_you_mean(name, known)}")
    return names
