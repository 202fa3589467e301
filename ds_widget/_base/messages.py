"""Messages that keep their cause and their advice apart, so that each host words them itself.

A `Message` is a `str` in Python's words. The command line spells its terms as flags, and a screen
shows each fix's `screen` in the fix's place. Join messages with `+`: an f-string leaves plain text.
"""

from collections.abc import Callable, Iterable
from string import Formatter
from typing import Any, NamedTuple, Self

# The terms that are no keyword, with the value that stands in when none is given.
_CALLS = {
    "as_tags": ("declare the classes as dsw.Tags({})", "[...]"),
    "as_spans": ("declare the classes as dsw.Spans({})", "[...]"),
    "question": ("project.question({})", "name"),
    "mark_as_model": ("call project.mark_as_model({})", "name"),
    "mark_as_person": ("call project.mark_as_person({})", "name"),
    "set_display": ("call set_display(columns={})", "[...]"),
}


class Term(NamedTuple):
    """A keyword or a call that a message names. A `value` of `...` is none."""

    name: str
    value: Any = ...

    def __str__(self) -> str:
        template, unsaid = _CALLS.get(self.name, (f"{self.name}={{}}", ""))
        if self.value is ...:
            return template.format(unsaid)
        some = {"[Ellipsis]": "[...]", "{Ellipsis}": "{...}"}
        return template.format(some.get(spelt := repr(self.value), spelt))


class Fix(NamedTuple):
    """A sentence of advice, with what a screen says in its place, and the command line."""

    parts: tuple[str | Term, ...]
    screen: str = ""  # most of what code can do, a screen cannot
    command: str | None = None  # where flags in the terms' places will not do

    def __str__(self) -> str:
        return " " + "".join(map(str, self.parts))


MessagePart = str | Term | Fix


class Message(str):
    """Text that knows its `parts`."""

    parts: tuple[MessagePart, ...] = ()

    @classmethod
    def of(cls, parts: Iterable[MessagePart]) -> Self:
        flat = tuple(own for part in parts for own in _parts_of(part))
        message = cls("".join(map(str, flat)))
        message.parts = flat
        return message

    def __add__(self, other: str) -> "Message":
        return Message.of([self, other])

    def __radd__(self, other: str) -> "Message":
        return Message.of([other, self])

    @property
    def cause(self) -> str:
        """What is the matter, without the advice."""
        return "".join(str(part) for part in self.parts if not isinstance(part, Fix))

    @property
    def fixes(self) -> list[Fix]:
        return [part for part in self.parts if isinstance(part, Fix)]

    def offers(self, name: str) -> bool:
        """Whether any of the advice names a term."""
        return any(isinstance(p, Term) and p.name == name for f in self.fixes for p in f.parts)

    def reworded(self, term: Callable[[Term], str], instead: Callable[[Fix], str | None]) -> str:
        """Return a host's words. It spells each term, and may replace a fix, or drop it with ""."""

        def words(part: MessagePart) -> str:
            if not isinstance(part, Fix):
                return term(part) if isinstance(part, Term) else part
            own = instead(part)
            own = "".join(map(words, part.parts)) if own is None else own
            return own and f" {own}"

        return "".join(map(words, self.parts))


def worded(template: str, /, *values: object, **terms: object) -> Message:
    """Fill a template. `{}` takes the next value, and `{item}` is a term, with its value if given.

    >>> worded("{label} is no column of {}.", "a.csv", label="topic")
    "label='topic' is no column of a.csv."
    """
    formatter, rest, parts = Formatter(), iter(values), list[MessagePart]()
    for text, name, spec, conversion in formatter.parse(template):
        parts.append(text)
        if name:
            parts.append(Term(name, terms.get(name, ...)))
        elif name is not None:
            value = formatter.convert_field(next(rest), conversion)
            parts.append(value if isinstance(value, Message) else format(value, spec or ""))
    return Message.of(parts)


def fix(
    template: str, /, *values: object, screen: str = "", command: str | None = None, **terms: object
) -> Message:
    """Return a sentence of advice, to add to a cause. The template is as for `worded`.

    >>> told = "It has no ids." + fix("Name their column with {item}.", screen="Choose it.")
    >>> told, told.cause, told.offers("item")
    ('It has no ids. Name their column with item=.', 'It has no ids.', True)
    """
    parts = worded(template, *values, **terms).parts
    return Message.of([Fix(tuple(p for p in parts if not isinstance(p, Fix)), screen, command)])


def term(name: str, value: object = ...) -> Message:
    """Return a term by itself, where a template cannot name it."""
    return Message.of([Term(name, value)])


def joined(separator: str, texts: Iterable[str]) -> Message:
    """Join texts as `str.join` does, and keep their parts."""
    return Message.of([part for text in texts for part in (separator, text)][1:])


def message_of(told: str | BaseException) -> Message:
    """Return what an error, a notice or a note says, with its parts."""
    if isinstance(told, BaseException):
        is_worded = len(told.args) == 1 and isinstance(told.args[0], Message)
        told = told.args[0] if is_worded else str(told)
    return Message.of([str(told) if not isinstance(told, Message) else told])


def _parts_of(part: MessagePart) -> tuple[MessagePart, ...]:
    return part.parts if isinstance(part, Message) else (part,)
