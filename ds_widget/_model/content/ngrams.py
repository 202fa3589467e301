"""Counts the hashed word 1-2-grams and character 3-5-grams of texts.

It is array arithmetic throughout. A tokenizer that loops in Python would hold the interpreter,
and so hold up the keys of whoever is labelling while a fit runs in the background.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ds_widget._model.answers import Codes
from ds_widget._model.em import OnRound

BITS = 18  # of a column's number
CHUNK = 100  # texts
# The characters that are read: of one text at most, and of all texts together.
FOR_WORDS, FOR_CHARACTERS = (5000, 60_000_000), (500, 15_000_000)

Hashes = NDArray[np.uint64]
Grams = Callable[[list[str]], Iterator[tuple[Codes, Hashes]]]  # each gram's text, and its hash

_ODD = np.uint64(0x9E3779B97F4A7C15)
_SPACE = ord(" ")
_NO_WORD = re.compile(r"\W+")


def count_ngrams(texts: Sequence[str], on_round: OnRound) -> list[sparse.csr_array]:
    """Return 1 + log(count) of the grams of words, and of characters: each (texts, 2 ** BITS)."""
    matrices = []
    for grams, (each, in_all) in ((_word_grams, FOR_WORDS), (_character_grams, FOR_CHARACTERS)):
        length, parts = min(each, in_all // max(len(texts), 1)), []
        for start in range(0, max(len(texts), 1), CHUNK):
            chunk = [_folded(text[:length]) for text in texts[start : start + CHUNK]]
            parts.append(_counted(chunk, grams))
            on_round()
        matrices.append(sparse.vstack(parts, format="csr"))
    return matrices


def count_words(texts: Sequence[str]) -> sparse.csr_array:
    """Return the first of those two, which is much the quicker."""
    chunks = (texts[start : start + CHUNK] for start in range(0, len(texts), CHUNK))
    parts = [_counted([_folded(t[: FOR_WORDS[0]]) for t in chunk], _word_grams) for chunk in chunks]
    return sparse.csr_array(sparse.vstack(parts))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _counted(texts: list[str], grams: Grams) -> sparse.csr_array:
    keys = [
        (rows << BITS) + (_mixed(hashes) >> np.uint64(64 - BITS)).astype(np.intp)
        for rows, hashes in grams(texts)
    ]
    cells, counts = np.unique(np.concatenate(keys).astype(np.int32), return_counts=True)
    starts = np.searchsorted(cells, np.arange(len(texts) + 1) << BITS).astype(np.int32)
    values = 1 + np.log(counts, dtype=np.float32)
    return sparse.csr_array((values, cells % (1 << BITS), starts), shape=(len(texts), 1 << BITS))


def _character_grams(texts: list[str]) -> Iterator[tuple[Codes, Hashes]]:
    rows, points = _code_points([f" {' '.join(text.split())} " for text in texts])
    return _runs(rows, points, range(3, 6))


def _word_grams(texts: list[str]) -> Iterator[tuple[Codes, Hashes]]:
    rows, points = _code_points([" " + _NO_WORD.sub(" ", text) for text in texts])
    at, is_letter = np.arange(len(points)), points != _SPACE
    place = at - np.maximum.accumulate(at * ~is_letter)  # in its word, from 1
    letters = _mixed(points + (place << 21).astype(np.uint64)) * is_letter
    starts = np.flatnonzero(place == 1)
    return _runs(rows[starts], np.add.reduceat(letters, starts), range(1, 3))


def _code_points(texts: list[str]) -> tuple[Codes, Hashes]:
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
    return np.repeat(np.arange(len(texts)), list(map(len, texts))), points.astype(np.uint64)


def _runs(rows: Codes, units: Hashes, lengths: range) -> Iterator[tuple[Codes, Hashes]]:
    """Hash each run of so many units that lies within one text."""
    hashes = np.zeros(len(units) + 1, np.uint64)
    for length in range(1, lengths.stop):
        hashes = (hashes[:-1] + units[length - 1 :]) * _ODD
        if length in lengths:
            inside = rows[: len(hashes)] == rows[length - 1 :]
            yield rows[: len(hashes)][inside], hashes[inside]


def _mixed(hashes: Hashes) -> Hashes:
    """Scramble numbers one to one, so that their high bits look random."""
    for shift in (32, 29):
        hashes = (hashes ^ (hashes >> np.uint64(shift))) * _ODD
    return hashes
