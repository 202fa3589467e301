"""The guidelines and prompts under which a project's answers were given."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._state.session import Session


class ChangeOfInstructions(NamedTuple):
    step: int  # the answers that the question had then
    worker: Id | None  # whose prompt it was, or None for the guidelines


def changes_of_instructions(session: Session) -> list[ChangeOfInstructions]:
    """Return the changes that came after some answers to the question, each step's once."""
    with session.reading_question() as state:
        if not state.project.instructions:
            return []
        rows = state.counted_rows()
        ids, (_, by, _) = np.array(state.answers.id)[rows], state.answers.codes(rows)
        found: dict[ChangeOfInstructions, None] = {}
        for each in state.project.instructions:
            before, name = ids < each.id, None
            if each.worker is not None:
                name = state.workers.present(each.worker)
                if not (before & (by == state.workers.find(name))).any():
                    continue  # it is the worker's first
            if before.any() and each.question in (None, state.name):
                found[ChangeOfInstructions(int(before.sum()), name)] = None
    return list(found)


def prompt_history(session: Session) -> pd.DataFrame:
    """Return `Project.prompt_history`'s table."""
    with session.reading() as state:
        rows = [
            (
                each.id,
                each.time,
                None if each.worker is None else state.workers.present(each.worker),
                each.model,
                each.text,
                tuple(state.items.ids[item] for item in each.examples),
            )
            for each in state.instructions
        ]
    columns = ["id", "time", "worker", "model", "text", "examples"]
    table = pd.DataFrame(rows, columns=columns, dtype=object).astype({"id": int, "time": float})
    return table.assign(time=pd.to_datetime(table["time"], unit="s", utc=True))
