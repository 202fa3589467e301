"""Which rows make up an answer of tags: an empty cell may mean none, and a row may be one tag."""

import numpy as np
import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix, worded
from ds_widget._io import vocabulary
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.coded_column import CodedColumn, Mask
from ds_widget._io.raw import n_varying
from ds_widget._io.shapes.tag_columns import is_ticks

_GRIDS = ("wide", "worker-rows")  # in which an empty cell is an item that the worker never saw


def read_blanks(reading: CleanAnnotations, blank: Mask) -> None:
    """Make answers of the empty cells beside a worker's name, where they mean that no tag fits."""
    mapping, raw, n_blank = reading.options.classes or {}, reading.raw, int(blank.sum())
    reader = reading.options.question.cells
    said = [mapping[key] for key in ("", None) if key in mapping]
    if said and said[0] is not None:
        if reader.parse(said[0]) not in (None, reader.empty) or reading.format in _GRIDS:
            raise InputError(
                worded(
                    "{classes} can map the empty cell only to [] or None, and only in a table "
                    "that has a row for each answer."
                )
                + " In any table, [] in a cell is the answer that none fits."
            )
    elif said or reading.format in _GRIDS:
        return
    elif n_blank and not raw.blank_is_no_tags:
        given = reading.label.values
        is_answer = given and reader.empty not in given and not raw.lists_unanswered
        meanings: dict[str, object] = {
            f"the answer that no {reader.kind.terms.one} fits": [],
            "no answer": None,
        }
        taken, other = meanings if is_answer else reversed(meanings)
        reading.notes.append(
            f"{n_blank:,} empty labels in {reading.name} were read as {taken}."
            + fix("If they mean {}, pass {classes}.", other, classes={"": meanings[other]})
        )
        if not is_answer:
            return
    if n_blank:
        values = [*reading.label.values, reader.empty]
        codes = np.where(blank, len(values) - 1, reading.label.codes)
        reading.label = CodedColumn(codes, values).recode(values)


def join_rows(reading: CleanAnnotations) -> None:
    """Where each row holds one tag, give a worker's last row on an item the tags of them all."""
    label = reading.label
    pairs = reading.pairs()[~label.missing]
    pairs = pairs[pairs.duplicated(keep=False)]
    if pairs.empty or not _is_a_row_a_tag(reading, pairs):
        return
    joined: dict[int, set[Id]] = {}
    for pair, code in zip(pairs.tolist(), label.codes[pairs.index].tolist(), strict=True):
        joined.setdefault(pair, set()).update(label.values[code])
    _refuse_unread_verdicts(reading, pairs, list(joined.values()))
    last = pairs.drop_duplicates(keep="last")
    from_ticks = reading.options.question.cells.from_ticks
    values = [*label.values, *(from_ticks(joined[pair]) for pair in last.tolist())]
    codes = label.codes.copy()
    codes[last.index] = np.arange(len(label.values), len(values))
    earlier = np.zeros(len(codes), bool)
    earlier[pairs.index.difference(last.index)] = True
    reading.label = CodedColumn(codes, values).recode(values).without(earlier)
    if reading.format != "tag-rows":
        reading.notes.append(
            f"{reading.name} has a row for each tag, so a worker's rows on an item were joined."
        )


def _refuse_unread_verdicts(
    reading: CleanAnnotations, repeated: pd.Series, answers: list[set[Id]]
) -> None:
    """Refuse rows that list every tag for every item, since another column says which fit."""
    raw = reading.raw
    has_lists = any(isinstance(cell, list) for cell in raw.label.iloc[:100])
    if reading.format == "tag-rows" or has_lists:
        return
    n_given = len(set().union(*answers))
    lists_all = len(repeated) == (~reading.label.missing).sum() and all(
        len(tags) == n_given for tags in answers
    )
    for name, column in raw.content.items():
        own = column.iloc[repeated.index]
        if (lists_all or is_ticks(own)) and n_varying(own, repeated.tolist())[0]:
            if vocabulary.is_detail(name) or vocabulary.is_text(name):
                continue
            raise InputError(
                f"In {reading.name}, each row names a tag, and column {name!r} may say whether "
                "it fits."
                + fix("If so, write 1 or 0 there and give {label}.", label=name)
                + fix("If every row is a tag that fits, give {format}.", format="tag-rows")
            )


def _is_a_row_a_tag(reading: CleanAnnotations, repeated: pd.Series) -> bool:
    raw = reading.raw
    if reading.format not in ("long", "worker-sheets") or vocabulary.key(raw.label.name) == "tag":
        return reading.format in ("long", "worker-sheets", "tag-rows")
    listed = (isinstance(cells.nested(cell), list) for cell in raw.label.tolist())
    if max(map(len, reading.label.values)) > 1 or any(listed):
        return False
    if raw.time is None or not n_varying(raw.time.iloc[repeated.index], repeated.tolist())[0]:
        return True
    if reading.options.format is None:
        raise InputError(
            f"In {reading.name}, a worker has several rows on one item, each with one tag and "
            "its own time."
            + fix("If each row adds a tag, give {format}.", format="tag-rows")
            + fix("If a later row replaces the earlier ones, give {format}.", format=reading.format)
        )
    return False
