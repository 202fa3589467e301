"""Results and errors, in the form in which they go to a page."""

import json
import logging

from msgspec import ValidationError, to_builtins

from ds_widget._base.errors import Error

# msgspec cannot even name a field or a tag that holds half of a surrogate pair.
MALFORMED = ValidationError, UnicodeEncodeError


def as_json(value: object) -> object:
    """Half of a surrogate pair, as in a note that was cut short, cannot be sent."""
    return json.loads(json.dumps(to_builtins(value), ensure_ascii=False).encode(errors="replace"))


def explain(error: Exception) -> str:
    """Return an error in words. Jupyter would show nothing of one that is raised in a handler."""
    if isinstance(error, Error):
        return str(as_json(str(error)))
    if isinstance(error, MALFORMED):
        return f"The request is malformed: {error}."
    logging.getLogger("ds_widget").error("A widget met an error", exc_info=error)
    return f"{type(error).__name__}: {error}"
