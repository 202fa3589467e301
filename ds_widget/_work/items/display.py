"""Checks and stores how a project's items are shown."""

from collections.abc import Iterable
from typing import get_args

from ds_widget._base.display import Markup
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._state import events
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session


def set_display(
    session: Session, columns: str | Iterable[str] | None = None, markup: Markup | None = None
) -> None:
    """Change what is given, and leave the other as it is."""
    with session.writing() as batch:
        state = batch.state
        chosen = state.columns.chosen if columns is None else check_columns(columns, state)
        if columns is not None and (secret := set(chosen or ()) & set(state.secret_columns)):
            raise InputError(f"{listing(sorted(secret))} would tell which system made a candidate.")
        markup = state.markup if markup is None else check_markup(markup)
        if (chosen, markup) != (state.columns.chosen, state.markup):
            batch.add(events.SetDisplay(chosen, markup))


def columns_of(state: ProjectState) -> list[str]:
    """Return every column that any item has, hidden or not."""
    return list(state.column_verdicts)


def check_markup(markup: Markup) -> Markup:
    if markup not in get_args(Markup):
        raise InputError(f"markup is {markup!r}. Give one of {listing(get_args(Markup))}.")
    return markup


def check_columns(columns: object, state: ProjectState) -> list[str]:
    given = columns if isinstance(columns, Iterable) and not isinstance(columns, str) else [columns]
    names, known = list(dict.fromkeys(map(str, given))), columns_of(state)
    if not names:
        raise InputError("columns is empty. Name at least one, or leave it out.")
    for name in names:
        if state.contents and name not in known:
            has = f"They have: {listing(known)}." if known else "They are not rows of a table."
            raise InputError(f"The items have no column {name!r}. {has}{did_you_mean(name, known)}")
    return names
