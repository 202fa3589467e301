"""Pictures in a form that every browser shows: converted where they must be, or made smaller."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps

from ds_widget._state.content import png_of


class PictureError(Exception):
    """A picture cannot be decoded. Its text is the cause, as the end of a sentence."""


def converted(file: IO[bytes], mime: str) -> tuple[bytes, str] | None:
    """Return a picture and its type, if browsers would show it sideways, black or not at all."""
    if mime == "image/tiff":
        with _decoding(file) as image:
            return png_of(_eight_bits(image)), "image/png"
    if mime in ("image/png", "image/webp"):
        # The browser may well show what is too large or too odd to decode here.
        with suppress(PictureError), _decoding(file) as image:
            if _is_deep(image):
                return png_of(_eight_bits(image)), "image/png"
            if mime == "image/webp" and image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
                return _webp(ImageOps.exif_transpose(image), quality=95, method=0), mime
    return None


def reduced(file: IO[bytes], pixels: int) -> bytes:
    """Return a picture as WebP, upright and at most `pixels` a side."""
    with _decoding(file, pixels) as image:
        small = _eight_bits(image)
        small.thumbnail((pixels, pixels))
        return _webp(ImageOps.exif_transpose(small).convert("RGBA"))


@contextmanager
def _decoding(file: IO[bytes], pixels: int | None = None) -> Iterator[Image.Image]:
    """Open a picture. Pillow decodes late, so its errors come from the caller's block."""
    try:
        with Image.open(file) as image:
            if pixels:
                image.draft(None, (pixels, pixels))  # a JPEG can be decoded at a smaller size
            if image.width * image.height > (Image.MAX_IMAGE_PIXELS or np.inf):
                raise Image.DecompressionBombError
            yield image
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        most = (Image.MAX_IMAGE_PIXELS or 0) // 1_000_000
        raise PictureError(f"it has over {most} megapixels. Save a smaller copy of it") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise PictureError("it is damaged") from None


def _is_deep(image: Image.Image) -> bool:
    return image.mode.startswith(("I", "F"))


def _eight_bits(image: Image.Image) -> Image.Image:
    """Stretch deep greys to fit. Pillow would clip them to white, and scans fill few of 16 bits."""
    if not _is_deep(image):
        return image
    return Image.open(io.BytesIO(png_of(np.asarray(ImageOps.exif_transpose(image)))))


def _webp(image: Image.Image, **options: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", **options)
    return buffer.getvalue()
