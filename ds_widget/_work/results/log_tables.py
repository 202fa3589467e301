"""The tables that list what was saved."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.ids import Id, id_index
from ds_widget._model.answers import Codes, Floats
from ds_widget._state.store.log import Entry


def annotation_table(
    ids: Codes,
    names: tuple[pd.Index, pd.Index, pd.Index],
    time: Floats,
    seconds: Floats,
    notes: Sequence[str | None],
) -> pd.DataFrame:
    """Return `annotations()`. `names` holds each row's item, worker and class."""
    columns = {
        **dict(zip(("item_id", "worker", "label"), names, strict=True)),
        "id": ids,
        "time": _times(time),
        "seconds": seconds,
        "note": pd.Series(np.array(notes, object), dtype=object),
    }
    return pd.DataFrame(columns)


def event_table(events: Iterable[Entry]) -> pd.DataFrame:
    """Return `events()`. Ids stay Python objects, since most columns have gaps."""
    names = ["id", "time", "kind", "item_id", "worker", "label", "detail"]
    frame = pd.DataFrame(list(events), columns=names, dtype=object)
    details = [detail and json.dumps(detail, ensure_ascii=False) for detail in frame["detail"]]
    frame["time"], frame["detail"] = _times(frame["time"]), pd.Series(details, dtype=object)
    return frame.astype({"id": "int64", "kind": str})


def invitation_table(links: Sequence[tuple[Id, float, float | None]]) -> pd.DataFrame:
    """Return `invitations()`, from each link's worker, time and end, oldest first."""
    latest, counts = {worker: at for worker, at, _ in links}, Counter(link[0] for link in links)
    ends = [max(end or np.inf for own, _, end in links if own == worker) for worker in latest]
    columns = {
        "n_links": np.fromiter(counts.values(), int),
        "invited": _times([*latest.values()]),
        "expires": _times(np.nan_to_num(ends, posinf=0)).where(np.isfinite(ends)),
    }
    return pd.DataFrame(columns, index=id_index([*latest], "worker"))


def _times(seconds: Any) -> pd.DatetimeIndex:
    micros = np.round(np.asarray(seconds, dtype=float) * 1e6).astype("datetime64[us]")
    return pd.DatetimeIndex(micros, tz="UTC")
