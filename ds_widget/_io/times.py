"""When an answer was given and how long it took, however the file spells it."""

import re
import warnings

import numpy as np
import pandas as pd

_EARLIEST, _LATEST = 631_152_000, 4_102_444_800  # 1990 and 2100
_SHEET_DAYS_AT_EPOCH = 25_569

# MTurk writes `Thu Sep 22 21:47:22 PDT 2016`, with zones that no parser takes for granted.
_ZONES = {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4}
_ZONE = re.compile(rf" ({'|'.join(_ZONES)})\b")
_HAS_YEAR = r"\d{4}|\d[/.-]\w+[/.-]\d\d"  # pandas would put a bare 09:30 on today


def read_times(column: pd.Series, month_first: bool) -> tuple[np.ndarray, str | None]:
    """Return seconds since the epoch, NaN where unknown, and what kept any from being read.

    A time with no zone is taken as UTC. `month_first` says that 3/4/2016 is known to be in March.
    """
    codes, distinct = pd.factorize(_texts(column))
    texts = pd.Series(distinct, dtype=object)
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(float)
    if np.isfinite(numbers).all():
        # The ranges of a spreadsheet's days, of seconds and of milliseconds do not overlap.
        days = (np.minimum(numbers, 1e5) - _SHEET_DAYS_AT_EPOCH) * 86_400
        seconds = np.select([numbers < 1e5, numbers < _LATEST], [days, numbers], numbers / 1000)
    elif (day_first := False if month_first else _is_day_first(texts)) is None:
        problem = f"in {texts.iloc[0]!r} either the day or the month may come first"
        return np.full(len(column), np.nan), problem
    else:
        seconds = _seconds(texts, day_first)
    seconds = np.where((seconds >= _EARLIEST) & (seconds < _LATEST), seconds, np.nan)
    unread = texts[np.isnan(seconds)].tolist()
    fault = f"{unread[0]!r:.60} is not a known way to write a time" if unread else None
    return np.append(seconds, np.nan)[codes], fault


def read_durations(column: pd.Series) -> np.ndarray:
    """Return seconds, NaN where a cell holds no duration."""
    texts = _texts(column).str.normalize("NFKC").str.replace(",", ".")
    seconds = pd.to_numeric(texts, errors="coerce").to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(seconds) & (seconds >= 0), seconds, np.nan)


def _texts(column: pd.Series) -> pd.Series:
    texts = column.astype(object).map(str, na_action="ignore").astype("string").str.strip()
    return texts.replace("", None)


def _is_day_first(texts: pd.Series) -> bool | None:
    """Whether dates such as 03/04/2024 start with the day, or None if the column does not tell."""
    parts = texts.str.extract(r"^(\d\d?)([/.-])(\d\d?)\2").dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    day_first, month_first = (first.gt(12) | parts[1].eq(".")).any(), second.gt(12).any()
    return bool(day_first) if day_first != month_first or first.eq(second).all() else None


def _seconds(texts: pd.Series, day_first: bool) -> np.ndarray:
    texts = texts.str.replace(_ZONE, lambda zone: f" {_ZONES[zone[1]]:+03d}00", regex=True)
    dated = texts.where(texts.str.contains(_HAS_YEAR))
    with warnings.catch_warnings(action="ignore"):  # pandas 2 warns of each zone that it lacks
        times = pd.to_datetime(dated, format="mixed", dayfirst=day_first, utc=True, errors="coerce")
    micros = times.dt.tz_localize(None).to_numpy("datetime64[us]")
    return np.asarray((micros - np.datetime64(0, "us")) / np.timedelta64(1, "s"))
