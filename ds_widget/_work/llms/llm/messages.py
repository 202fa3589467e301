"""An item as the content of a chat message, with its pictures."""

import base64
import io
from pathlib import Path
from typing import Any, NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._state.content import png_of, unpack
from ds_widget._state.session import Session
from ds_widget._work.llms.prompt import as_text

ContentPart = dict[str, Any]

LONGEST_SIDE = 2048  # pixels; OpenAI scales a larger picture down to this
_SENT_AS_THEY_ARE = ("PNG", "JPEG")  # the formats that every server takes


class Picture(NamedTuple):
    source: Path | bytes | str  # a file, its bytes or a URL


def shown_item(session: Session, item: int) -> Any:
    """Return an item's shown content, with each picture as a `Picture`."""

    def picture(media: Media) -> Picture:
        if media.kind != "image":
            raise InputError("The item holds a sound or a film, and an LLM is sent only pictures.")
        return Picture(session.locate(media))

    with session.reading() as state:
        return unpack(state.shown_content(item), picture)


def parts_of(content: Any) -> list[ContentPart]:
    """Return an item as texts and pictures. A file's name is not sent, as it may tell the class."""
    cells = content.items() if isinstance(content, dict) else [(None, content)]
    parts = []
    for name, cell in cells:
        if isinstance(cell, Picture):
            parts += [] if name is None else [text_part(f"{name}:")]
            parts.append({"type": "image_url", "image_url": {"url": _url_of(cell)}})
        else:
            parts.append(text_part(as_text(cell) if name is None else f"{name}: {as_text(cell)}"))
    return parts


def text_part(text: str) -> ContentPart:
    # Half of a surrogate pair, as in a text that was cut short, cannot be sent.
    return {"type": "text", "text": text.encode(errors="replace").decode()}


def user_message(parts: list[ContentPart]) -> dict[str, Any]:
    """Return a message. Without pictures it is one text, which is all that some servers take."""
    if all(part["type"] == "text" for part in parts):
        return {"role": "user", "content": "\n\n".join(part["text"] for part in parts)}
    return {"role": "user", "content": parts}


def _url_of(picture: Picture) -> str:
    if isinstance(picture.source, str):
        return picture.source
    from PIL import Image

    try:
        source = picture.source
        mime, data = _sendable(source.read_bytes() if isinstance(source, Path) else source)
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(
            "The item's picture cannot be read as pixels, so it was not sent."
        ) from None
    return f"data:{mime};base64,{base64.b64encode(data).decode()}"


def _sendable(data: bytes) -> tuple[str, bytes]:
    """Return a picture upright, not too large, and without the camera's record of the place."""
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(data)) as image:
        is_small = max(image.size) <= LONGEST_SIDE
        if image.format in _SENT_AS_THEY_ARE and is_small and not image.getexif():
            return Image.MIME[image.format], data
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        if image.format not in ("JPEG", "MPO"):
            return "image/png", png_of(image)
        photo = io.BytesIO()
        ImageOps.exif_transpose(image).convert("RGB").save(photo, "JPEG", quality=90)
        return "image/jpeg", photo.getvalue()
