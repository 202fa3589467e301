"""Workers' notes, on answers and on skips, as the exports hold them."""

import numpy as np
import pandas as pd

from ds_widget._base import marks
from ds_widget._base.ids import id_index
from ds_widget._state.session import Session
from ds_widget._state.store.log import entries_from
from ds_widget._work.results.log_tables import annotation_table
from ds_widget._work.results.tables import annotations, with_roles


def with_noted_skips(session: Session, answers: pd.DataFrame) -> pd.DataFrame:
    """Add to `annotations()` a row with no label for each skip that has a note."""
    with session.reading() as state:
        skips = {
            id: (item, worker)
            for id, (item, worker) in state.skips.items()
            if id in state.skip_notes
            if item not in state.items.removed and worker not in state.excluded
        }
        if not skips:
            return answers
        ids = sorted(skips)
        times = [entry.time for run in session.log.chunks_at(ids) for entry in entries_from(run)]
        items, workers = np.array([skips[id] for id in ids]).T
        names = (
            state.items.index().take(items),
            state.workers.index().take(workers),
            pd.Index([None] * len(ids), dtype=object),
        )
        notes = [state.skip_notes[id] for id in ids]
        rows = annotation_table(
            np.array(ids), names, np.array(times), np.full(len(ids), np.nan), notes
        )
        if "question" in answers:  # a skip is of the whole item, and is written once
            rows["question"] = session.question_states()[0].name
        if marks.INFORMED in answers:
            rows[marks.INFORMED] = False
        # As objects, so that whole numbers do not become floats beside the missing labels.
        joined = pd.concat([answers.astype(object), rows.astype(object)], ignore_index=True)
        joined = joined.astype({"id": "int64", "time": rows["time"].dtype, "seconds": float})
        joined[marks.SKIPPED] = joined["id"].isin(ids)
        return with_roles(state, joined.sort_values("id", ignore_index=True))


def notes_by_item(session: Session) -> pd.Series:
    """Return the notes of each item that has any, one a line, each after its writer's name."""
    rows = with_noted_skips(session, annotations(session))
    rows = rows[rows["note"].notna()]
    lines: dict[object, dict[str, None]] = {}
    for row in rows.to_dict("records"):
        writer = f"{row['worker']} (skipped)" if row.get(marks.SKIPPED) else row["worker"]
        lines.setdefault(row["item_id"], {})[f"{writer}: {row['note']}"] = None
    return pd.Series(list(map("\n".join, lines.values())), id_index(list(lines)), dtype=object)
