"""CoNLL: a word a line with its tags, and an empty line after each text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.progress import Progress
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table
from ds_widget._io.tables.text import lines

_UNSEEN = "?"  # under a worker who did not have the text
_TAG = re.compile(r"O|\?|[BIESLU]-[^\s,;]+")
_NO_WORD = re.compile(r"-DOCSTART-|# \S+ ?=")

Sentence = list[tuple[int, list[str]]]  # each line's number and cells


def looks_like_conll(start: str) -> bool:
    """Whether every line is a word and then tags. A table would have a header."""
    rows = [line.split() for line in start.splitlines()[:200] if _is_word(line)]
    rows = rows[:-1] if len(rows) > 50 else rows  # the last may be cut short
    is_tagged = all(len(row) == len(rows[0]) > 1 and _TAG.fullmatch(row[-1]) for row in rows)
    return is_tagged and any(cell[1:2] == "-" or cell == "O" for row in rows for cell in row[-1:])


def parse(
    name: str,
    blocks: Iterable[str],
    options: ReadOptions,
    progress: Progress,
    budget: limits.Budget,
    n_rows: int | None,
) -> Iterator[Table]:
    """Yield a row for each text, with its words between spaces, and so its tags."""
    numbered = ((n, line) for n, line in enumerate(lines(blocks, progress), 1))
    groups = groupby(numbered, lambda pair: bool(pair[1].strip()))
    texts = [[(n, line.split()) for n, line in own if _is_word(line)] for _, own in groups]
    texts = list(filter(None, texts))
    width = len(texts[0][0][1])
    for number, row in (line for text in texts for line in text):
        if len(row) != width or not _TAG.fullmatch(row[-1]):
            raise InputError(
                f"Line {number} of {name} is {' '.join(row)!r:.60}, where the others have "
                f"{width} cells and end in a tag such as B-PER or O."
            )
    columns = _tag_columns(texts, width)
    names = ["label"] if len(columns) == 1 else [f"worker_{n + 1}" for n in range(len(columns))]
    rows = [
        [at, " ".join(row[0] for _, row in text), *(_tags(text, column) for column in columns)]
        for at, text in enumerate(texts)
    ]
    frame = pd.DataFrame(rows, [text[0][0] for text in texts], ["item_id", "text", *names], object)
    yield Table(name, frame, is_numbered=True)


def _is_word(line: str) -> bool:
    return bool(line.strip()) and not _NO_WORD.match(line)


def _tag_columns(texts: list[Sentence], width: int) -> list[int]:
    """Return the last column, and any with its classes. Others hold parts of speech or chunks."""
    cells = {at: {row[at] for text in texts for _, row in text} for at in range(1, width)}
    tagged = {at: own for at, own in cells.items() if all(map(_TAG.fullmatch, own))}
    classes = {at: {tag[2:] for tag in own} - {""} for at, own in tagged.items()}
    if any(_UNSEEN in own for own in tagged.values()):
        return list(tagged)
    return [at for at in tagged if at == width - 1 or classes[at] & classes[width - 1]]


def _tags(text: Sentence, column: int) -> str | None:
    tags = [row[column] for _, row in text]
    return None if _UNSEEN in tags else " ".join(tags)
