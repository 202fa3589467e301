"""The guidelines and prompts under which a project's answers were given."""

import pandas as pd

from ds_widget._state.session import Session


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
