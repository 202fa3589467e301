"""Bytes in any encoding, to lines of text."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO

import chardet

from ds_widget._base.errors import InputError
from ds_widget._base.messages import fix, worded
from ds_widget._base.progress import Progress

_FENCE = re.compile(r"^```\w*", re.MULTILINE)  # an LLM writes one above and below a table


def encoding_of(name: str, data: bytes) -> tuple[str, list[str]]:
    """Return the encoding of a file or of its start, and a notice if that is a guess."""
    # Only the part past the leading ASCII tells encodings apart. It starts at a whole character.
    foreign = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
    sample = data[max(foreign.start() - 1000, 0) // 4 * 4 :] if foreign else data[:64]
    found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, compat_names=False)
    encoding = (found["encoding"] or "utf-8").replace("ascii", "utf-8")
    if encoding.startswith("utf"):
        return encoding, []
    word = re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}|$", sample[:2000].decode(encoding, "replace"))[0]
    return encoding, [
        f"{name} is not UTF-8, and was read as {encoding}."
        + fix(
            "If {!r} looks wrong, give {encoding}.",
            word,
            screen="If letters look wrong, choose its encoding.",
        )
    ]


@dataclass(frozen=True)
class Decoded:
    """The blocks of a file that is in memory. It can be read again, so measuring keeps no text."""

    name: str
    data: bytes
    encoding: str

    def __iter__(self) -> Iterator[str]:
        return blocks(self.name, io.BytesIO(self.data), self.encoding)


def blocks(name: str, file: IO[bytes], encoding: str) -> Iterator[str]:
    """Yield a file's text with no byte-order mark, padding or code fence.

    A block holds whole lines, unless a line is so long that it may be past a limit.
    """
    number, fenced, is_first = 0, False, True
    try:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            while block := (text.read(2**13) + text.readline(2**20)).replace("\0", ""):
                if is_first:
                    block = block.removeprefix("\ufeff")
                    fenced, is_first = block.startswith("```"), False
                yield _FENCE.sub("", block) if fenced else block
                number += block.count("\n")
    except LookupError as error:
        raise InputError(
            worded("{encoding} is unknown.", encoding=encoding) + " Try 'cp1252'."
        ) from error
    except UnicodeError as error:
        number += getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n")
        raise InputError(
            f"Line {number + 1} of {name} is not {encoding} text."
            + fix(
                "Save the table as CSV in UTF-8, or give {encoding}, such as 'cp1252'.",
                screen="Save the table as CSV in UTF-8, or choose its encoding.",
            )
        ) from error


def lines(blocks: Iterable[str], progress: Progress) -> Iterator[str]:
    """Return the lines of some blocks, with their ends."""

    def whole() -> Iterator[Iterable[str]]:
        parts = []
        for block in blocks:
            progress.update(len(block))
            parts.append(block)
            if block.endswith(("\n", "\r")):
                yield io.StringIO("".join(parts), newline="")
                parts = []
        yield io.StringIO("".join(parts), newline="")

    return chain.from_iterable(whole())
