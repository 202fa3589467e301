"""When an answer was given and how long it took, however the file spells it."""

import re
import unicodedata

import numpy as np
import pandas as pd

from ds_widget._base.ids import is_missing

_EARLIEST, _LATEST = 631_152_000, 4_102_444_800  # 1990 and 2100
_SHEET_DAYS_AT_EPOCH = 25_569

# MTurk writes `Thu Sep 22 21:47:22 PDT 2016`, with zones that no parser takes for granted.
_ZONES = {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4}
_ZONE = re.compile(rf" ({'|'.join(_ZONES)}|UTC|GMT)(?= \d{{4}}$)")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_FORMATS = (
    "%a %b %d %H:%M:%S %z %Y",
    *(
        day + clock
        for day in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%b %d, %Y")
        for clock in _CLOCKS
    ),
)


def read_times(column: pd.Series, known_format: str | None) -> tuple[np.ndarray, str | None]:
    """Return seconds since the epoch, NaN where unknown, and what kept any from being read.

    A time with no zone is taken as UTC.
    """
    codes, texts = pd.factorize(_texts(column))
    if not len(texts):
        return np.full(len(column), np.nan), None
    seconds, problem = _parse(pd.Series(texts, dtype=object), known_format)
    seconds = np.where((seconds >= _EARLIEST) & (seconds < _LATEST), seconds, np.nan)
    if problem is None and np.isnan(seconds).any():
        problem = f"{texts[np.isnan(seconds).argmax()]!r:.60} is not a known way to write a time"
    return np.append(seconds, np.nan)[codes], problem


def read_durations(column: pd.Series) -> np.ndarray:
    """Return seconds, NaN where a cell holds no duration."""
    codes, texts = pd.factorize(_texts(column))
    points = pd.Series(
        [unicodedata.normalize("NFKC", text).replace(",", ".") for text in texts], dtype=object
    )
    seconds = pd.to_numeric(points, errors="coerce").to_numpy(float)
    return np.append(np.where(np.isfinite(seconds) & (seconds >= 0), seconds, np.nan), np.nan)[
        codes
    ]


def _texts(column: pd.Series) -> np.ndarray:
    return np.array([None if is_missing(c) else str(c).strip() for c in column.tolist()], object)


def _parse(texts: pd.Series, known_format: str | None) -> tuple[np.ndarray, str | None]:
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(float)
    if np.isfinite(numbers).all():
        # The ranges of a spreadsheet's days, of seconds and of milliseconds do not overlap.
        days = (np.minimum(numbers, 1e5) - _SHEET_DAYS_AT_EPOCH) * 86_400
        return np.select([numbers < 1e5, numbers < _LATEST], [days, numbers], numbers / 1000), None
    texts = texts.map(lambda t: _ZONE.sub(lambda zone: f" {_ZONES.get(zone[1], 0):+03d}00", t))
    for format in (known_format or "ISO8601", "ISO8601"):
        if not np.isnan(seconds := _seconds(texts, format)).all():
            return seconds, None
    formats = [f for f in _FORMATS if not np.isnan(_seconds(texts.iloc[:50], f)).all()]
    tries = [_seconds(texts, format) for format in formats] or [seconds]
    fewest = min(np.isnan(each).sum() for each in tries)
    best, *rivals = [each for each in tries if np.isnan(each).sum() == fewest]
    if any(not np.array_equal(best, rival, equal_nan=True) for rival in rivals):
        return seconds, f"in {texts.iloc[0]!r} either the day or the month may come first"
    return best, None


def _seconds(texts: pd.Series, format: str) -> np.ndarray:
    times = pd.to_datetime(texts, format=format, utc=True, errors="coerce")
    micros = times.dt.tz_localize(None).to_numpy("datetime64[us]")
    return (micros - np.datetime64(0, "us")) / np.timedelta64(1, "s")
