"""What the survey tools write beside the answers.

They are Qualtrics, Google Forms, Microsoft Forms, SurveyMonkey, LimeSurvey and Typeform.
"""

import re
from collections.abc import Iterable, Sequence, Set
from itertools import zip_longest
from typing import Any, NamedTuple

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.ids import is_missing
from ds_widget._io import vocabulary
from ds_widget._io.vocabulary import key, names

MOMENT = re.compile(r"\d+[-/.]\d+[-/.]\d+[ Tt,]+\d+:\d\d")  # as a form stamps each response

_TIMES = vocabulary.FORM_TIME[0]
_MARKS = _TIMES | names(
    "response_id respondent_id collector_id network_id last_page email_address end_date"
)
_OWN = _MARKS | names(
    "id status response_type ip_address progress duration_in_seconds finished response_set "
    "recipient_last_name recipient_first_name recipient_email external_reference "
    "external_data_reference location_latitude location_longitude location_accuracy "
    "distribution_channel user_language language score username total_points quiz_feedback "
    "last_modified_time grade_posted_time custom_data_1 start_language seed token "
    "date_last_action datestamp ipaddr refurl stage_date_utc tags ending study_id session_id "
    "age gender sex consent"
)
# Qualtrics' timers, display orders and checks; the points of a Microsoft quiz; LimeSurvey's timers.
_BESIDE_A_QUESTION = re.compile(
    r".*(_(First Click|Last Click|Page Submit|Click Count|TEXT|DO(_.*)?))|Q_[A-Z][a-z]\w+|SC\d+|"
    r"(Points|Feedback) - .*|(Question|Group) time: .*|.* \[(Score|Feedback)\]",
    re.DOTALL,
)
_IMPORT_ID = re.compile(r"""\s*\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_TRIALS = dict.fromkeys(("survey preview", "survey test", "1", "2", "17"), "in a survey's preview")
_SPAM = dict.fromkeys(("spam", "8", "9", "12"), "marked as spam")


class Header(NamedTuple):
    """A survey's header, which may take several rows."""

    last: int  # the row
    names: list[Any]
    not_asked: Set[int] = frozenset()  # the columns that the file marks as no question


def is_export(columns: Iterable[object]) -> bool:
    """Whether these columns stamp each row as one person's response to a form."""
    keys = {key(name) for name in columns}
    return not _TIMES.isdisjoint(keys) and len(keys & _MARKS) > 1


def own_columns(columns: Iterable[str]) -> list[str]:
    """Return the columns that describe the response or the respondent."""
    return [name for name in columns if key(name) in _OWN or _BESIDE_A_QUESTION.fullmatch(name)]


def no_votes(frame: pd.DataFrame) -> pd.Series | None:
    """Return why each of Qualtrics' responses is no vote, by its status as a word or a code."""
    if not {"Status", "ResponseId"} <= {*frame.columns}:
        return None
    why = [(_TRIALS | _SPAM).get(cells.word(cell)) for cell in frame["Status"]]
    return pd.Series(why, frame.index, dtype=object)


def find_header(rows: Sequence[Sequence[Any]]) -> Header | None:
    """Return the header in a file's first rows, if it is a survey tool's."""
    for at, row in enumerate(rows[:8]):
        ids = [_IMPORT_ID.match(cell) for cell in row if isinstance(cell, str) and cell]
        if at > 1 and ids and all(ids):
            # Qualtrics writes the names, the wording, and its own ids. A question's has `QID`.
            asked = ["QID" in str(cell) for cell in row]
            others = (
                {i for i, is_asked in enumerate(asked) if not is_asked} if any(asked) else set()
            )
            return Header(at, list(rows[at - 2]), others)
    for at, row in enumerate(rows[:5]):
        times = [i for i, cell in enumerate(row) if key(cell) in _TIMES]
        if times and is_export(row) and not any(MOMENT.match(str(cell)) for cell in row):
            below = rows[at + 1] if at + 1 < len(rows) else ()
            stamp = below[times[0]] if times[0] < len(below) else None
            if key(stamp) == key(row[times[0]]):  # Qualtrics' workbook has no row of ids
                return Header(at + 1, list(row))
            if "collectorid" in map(key, row) and is_missing(stamp):
                return Header(at + 1, _with_parts(row, below))
            return Header(at, list(row))
    return None


def _with_parts(questions: Sequence[Any], parts: Sequence[Any]) -> list[Any]:
    """Name SurveyMonkey's columns. Its second row has the parts of a question, or `Response`."""
    joined, question = [], None
    for upper, part in zip_longest(questions, parts):
        question = question if is_missing(upper) else upper
        is_part = cells.word(part) not in ("", "response", "open-ended response")
        joined.append(f"{question} [{part}]" if is_part else upper)
    return joined
