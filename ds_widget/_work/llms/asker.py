"""A function that is ready to be asked about one project's items."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._state.session import Session
from ds_widget._state.trials import Instructions


class Version(NamedTuple):
    """What a model is told, apart from the item."""

    model: str
    text: str
    examples: tuple[int, ...]
    question: str | None  # if it is asked only one of several

    def is_same_as(self, stored: Instructions) -> bool:
        return (stored.model, stored.text, stored.examples, stored.question) == self


@dataclass
class Tokens:
    input: int = 0
    output: int = 0


@dataclass(frozen=True)
class Asker:
    """`ask` gets what `content` makes of an item. A plain function's version is not known."""

    ask: Callable[[Any], object]
    content: Callable[[int], object]
    version: Version | None = None
    tokens: Tokens = field(default_factory=Tokens)


class NeedsProject(ABC):
    """A worker that builds its own prompt from the project that it is put to work on."""

    @abstractmethod
    def _asker(self, session: Session, worker: Id | None) -> Asker:
        """Prepare for a run under the name `worker`."""


def asker_of(fn: object, session: Session, worker: Id | None, batch_size: int | None) -> Asker:
    """Prepare what a user gave as `fn`."""
    if isinstance(fn, NeedsProject):
        if batch_size is not None:
            raise InputError("An LLM is asked about one item at a time. Give concurrency= instead.")
        return fn._asker(session, worker)  # noqa: SLF001 (it is no public name of `LLM`)
    if not callable(fn):
        raise InputError(f"{fn!r} is not callable. Give a function from an item to its class.")
    return Asker(fn, session.shown_content)
