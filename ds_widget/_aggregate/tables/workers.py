"""The tables about workers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ds_widget._base.ids import id_index, sort_order
from ds_widget._model.answers import NONE, Floats
from ds_widget._model.team import Team
from ds_widget._model.workers.ratings import History, Reliability


@dataclass(frozen=True)
class Roster:
    """What is known of the workers without a model, in the order of their codes."""

    names: pd.Index
    team: Team
    seconds: Floats  # median time an item


def worker_table(roster: Roster, reliability: Reliability) -> pd.DataFrame:
    """Return `workers()`, sorted by name so that the order of arrival does not show."""
    columns = {
        "n_annotations": reliability.n_labels,
        "accuracy": reliability.accuracy,
        "accuracy_low": reliability.low,
        "accuracy_high": reliability.high,
        **reliability.figures,
        "flags": _flag_names(reliability),
        "kind": _texts(np.where(roster.team.is_model, "model", "person").tolist()),
        "excluded": roster.team.group == NONE,
        "group": _texts(_group_names(roster)),
        "seconds": roster.seconds,
    }
    return pd.DataFrame(columns, index=roster.names).take(sort_order(roster.names.tolist()))


def history_table(workers: pd.Index, history: History) -> pd.DataFrame:
    """Return `worker_history()`."""
    columns = {
        "worker": workers.take(history.worker),
        "step": history.step,
        "n_annotations": history.n_labels,
        "accuracy": history.accuracy,
        "accuracy_low": history.low,
        "accuracy_high": history.high,
        "recent_accuracy": history.recent,
        "flags": _flag_names(history),
    }
    return pd.DataFrame(columns)


def _flag_names(reliability: Reliability) -> pd.api.extensions.ExtensionArray:
    return _texts([", ".join(flag.name for flag in flags) for flags in reliability.flags])


def _group_names(roster: Roster) -> list[str]:
    members: dict[int, list[str]] = {}
    for name, group in zip(roster.names.tolist(), roster.team.group.tolist(), strict=True):
        members.setdefault(group, []).append(str(name))
    names = {v: " + ".join(sorted(m)) for v, m in members.items() if v != NONE and len(m) > 1}
    return [names.get(group, "") for group in roster.team.group.tolist()]


def _texts(values: Sequence[str]) -> pd.api.extensions.ExtensionArray:
    return (id_index(values) if values else pd.Index([], dtype=str)).array
