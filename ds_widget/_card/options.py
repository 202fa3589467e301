"""How a card shows items and which keys it takes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id
from ds_widget._serving.backend import CardBackend, LabelSchema
from ds_widget._state.session import Session

DIGITS = "123456789"
Markup = Literal["text", "markdown", "html"]
Keys = Mapping[Any, str] | Iterable[str]


@dataclass(frozen=True)
class CardOptions:
    columns: list[str] | None
    render: Callable[[Any], object] | None
    markup: Markup
    keys: dict[Id, str]
    show_answers: bool

    def keys_for(self, schema: LabelSchema) -> list[str | None]:
        """Return each class's key, if any. A chosen key follows its class through a renaming."""
        position = {name: at for at, name in enumerate(schema.classes)}
        chosen = {schema.former[c]: key for c, key in self.keys.items() if c in schema.former}
        chosen |= {position[c]: key for c, key in self.keys.items() if c in position}
        free = [digit for digit in DIGITS if digit not in chosen.values()]
        rest = [at for at in position.values() if at not in chosen]
        typed = _typed_digits(schema.classes) if len(rest) > len(free) else set()
        by_position = len(free) == len(DIGITS)
        pairs = enumerate(DIGITS) if by_position else zip(rest, free, strict=False)
        chosen |= {at: digit for at, digit in pairs if at in rest and digit not in typed}
        return [chosen.get(at) for at in position.values()]


def _typed_digits(classes: Sequence[Id]) -> set[str]:
    """Return the digits that are no keys where classes are found by name: 12 is not 1, then 2."""
    digits = [first for name in classes if (first := str(name).strip()[:1]).isdigit()]
    return set(DIGITS if len(digits) > len(classes) / 2 else digits)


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
    chosen = {} if keys is None else _keys(keys, CardBackend(session).schema())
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


def _keys(keys: Keys, schema: LabelSchema) -> dict[Id, str]:
    classes = schema.classes
    if not isinstance(keys, Mapping):
        keys = list(keys) if isinstance(keys, Iterable) else []
        if not 0 < len(keys) <= len(classes):
            raise InputError(
                f"There are {len(keys)} keys for {len(classes)} classes. Give a mapping such as "
                f"{{{classes[0]!r}: 'a'}}, or keys in the order of the classes."
            )
        keys = dict(zip(classes, keys, strict=False))
    chosen: dict[Id, str] = {}
    for name, given in keys.items():
        if name not in classes and name not in schema.former:
            raise InputError(
                f"keys names {name!r}, which is no class. It maps each class to its key; the "
                f"classes are {listing(classes)}.{did_you_mean(name, classes)}"
            )
        key = str(given).lower()
        if len(key) != 1 or key in " ?/" or not key.isprintable():
            raise InputError(f"The key of {name!r} is {given!r}. Give one character, not ? or /.")
        if key in chosen.values():
            raise InputError(f"Two classes have the key {given!r}. Give each its own.")
        chosen[name] = key
    return chosen
