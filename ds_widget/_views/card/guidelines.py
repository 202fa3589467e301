"""The guidelines as HTML that carries their pictures, so that no host need serve a file."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from ds_widget._base.errors import InputError
from ds_widget._state.media import mime_of
from ds_widget._state.session import Session
from ds_widget._views.card.markup import from_markdown
from ds_widget._views.card.media import data_url
from ds_widget._views.card.pictures import PictureError, reduced

_AS_IT_IS = 300_000  # bytes, up to which a file keeps every pixel and its animation
_PIXELS = 1600  # a side, for a larger one
_BROWSERS_SHOW = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")


def guidelines_html(session: Session, text: str) -> str:
    """A picture's path is read from the project's folder, within the same bounds as an item's."""

    def source_of(address: str) -> str:
        if not address.startswith(("http://", "https://", "data:")):
            with suppress(InputError, OSError, PictureError):
                path = session.folders.find(unquote(address), session.advice)
                status = path.stat()
                return _inline(path, status.st_size, status.st_mtime_ns)
        return address

    return from_markdown(text, source_of)


@lru_cache(maxsize=64)
def _inline(path: Path, size: int, changed: int) -> str:
    mime = mime_of(path)
    if mime in _BROWSERS_SHOW and (size <= _AS_IT_IS or mime == "image/svg+xml"):
        return data_url(mime, path.read_bytes())
    with path.open("rb") as file:
        return data_url("image/webp", reduced(file, _PIXELS))
