"""The library's errors and notices, for somebody who has buttons and writes no code."""

from pathlib import Path

from ds_widget._base.messages import Term, message_of


def without_code(told: str | BaseException) -> str:
    """Return a message's cause, and as much of its advice as a screen can follow.

    >>> from ds_widget._base.messages import fix
    >>> advice = fix("Give {item}.", screen="Choose them.") + fix("Or give {sheet}.")
    >>> without_code("It has no ids." + advice)
    'It has no ids. Choose them.'
    """
    return message_of(told).reworded(_named, lambda fix: fix.screen).strip()


def nearby(path: Path) -> Path:
    """Return a path from the kernel's folder, if it lies there. Messages then name it briefly."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _named(term: Term) -> str:
    return f"the {term.name}" if term.value is ... else repr(term.value)
