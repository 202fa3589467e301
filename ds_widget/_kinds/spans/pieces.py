"""Cuts texts into pieces at every end of a span that anybody gave.

All who answered an item then treat each piece as a whole, so the model needs no words and works
in any script. Text that nobody marked is in no piece. Pieces that touch make a *run*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from ds_widget._model.answers import NONE, Codes, Mask

OUTSIDE, BEGINS, GOES_ON = range(3)  # what an answer, or the truth, does on a piece


@dataclass(frozen=True)
class Pieces:
    """The pieces of some items in order, and a *cell* for each answer on each of its item's."""

    item: Codes  # (pieces,)
    start: Codes
    end: Codes
    opens: Mask  # whether a run starts here
    answer: Codes  # (cells,), answer by answer
    piece: Codes
    move: Codes  # OUTSIDE, BEGINS or GOES_ON
    given: Codes  # the class, or NONE
    was_inside: Mask  # whether the answer has a span on the piece before, in the same run

    def __len__(self) -> int:
        return len(self.item)


def cut(items: Codes, labels: Sequence[Any], n_items: int) -> Pieces:
    """Cut the items by their answers. `labels` holds each answer's coded spans."""
    n_spans = np.fromiter(map(len, labels), np.intp, len(labels))
    flat = chain.from_iterable(chain.from_iterable(labels))
    start, end, given = np.fromiter(flat, np.intp, 3 * n_spans.sum()).reshape(-1, 3).T
    owner, width = np.arange(len(labels)).repeat(n_spans), int(end.max(initial=0)) + 1
    ends, place = np.unique(np.stack([start, end]) + items[owner] * width, return_inverse=True)
    first, past = place.reshape(2, -1)
    depth = np.bincount(first, minlength=len(ends)) - np.bincount(past, minlength=len(ends))
    is_marked = depth.cumsum() > 0
    at = np.flatnonzero(is_marked)
    item, piece_start = np.divmod(ends[at], width)
    opens = ~np.append(False, is_marked)[at]

    n_pieces = np.bincount(item, minlength=n_items)
    first_piece, n_cells = n_pieces.cumsum() - n_pieces, n_pieces[items]
    shift = first_piece[items] - (n_cells.cumsum() - n_cells)  # from a cell to its piece
    answer = np.arange(len(labels)).repeat(n_cells)
    piece = np.arange(len(answer)) + shift[answer]

    first_cell, length = (is_marked.cumsum() - 1)[first] - shift[owner], past - first
    inside = np.arange(length.sum()) + (first_cell - (length.cumsum() - length)).repeat(length)
    move, classes = np.full(len(answer), OUTSIDE), np.full(len(answer), NONE)
    move[inside], classes[inside] = GOES_ON, given.repeat(length)
    move[first_cell] = BEGINS
    was_inside = (np.roll(move, 1) != OUTSIDE) & ~opens[piece]
    return Pieces(
        item, piece_start, ends[at + 1] % width, opens, answer, piece, move, classes, was_inside
    )
