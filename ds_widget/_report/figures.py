"""The numbers on the page, from the project's full fit."""

from collections.abc import Hashable
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd

from ds_widget._card.content import summary_of
from ds_widget._operations import results
from ds_widget._operations.estimate_tables import EstimateTables
from ds_widget._serving.dashboard_queries import DashboardQueries, flag_sentences
from ds_widget._state.session import Session
from ds_widget._tables.items import STATUS_NAMES

MAX_WORKERS, MAX_CLASSES, MAX_ITEMS = 25, 12, 10


def figures(session: Session) -> dict[str, object]:
    """Return all that the template shows."""
    tables, items = EstimateTables(session), session.full_fit().items
    consensus, progress = tables.consensus(), tables.progress()
    agrees = results.gold(session)["agrees"]
    labelled, location = consensus[consensus["status"] != "unlabelled"], session.location or ""
    counts = labelled["label"].value_counts().reindex(items.classes.tolist(), fill_value=0)
    shown = counts[counts.rank(method="first", ascending=False) <= MAX_CLASSES]
    estimated = labelled.loc[labelled["status"] != "gold", "probability"]
    alpha = DashboardQueries(session).alpha()
    return {
        # A URL would tell the reader of the page where the database is.
        "title": Path(location).stem if location and "://" not in location else "Labelling project",
        "made": datetime.now(UTC).strftime("%d %B %Y, %H:%M UTC").lstrip("0"),
        "progress": progress.to_dict(),
        "policy": items.policy,
        "n_labelled": len(labelled),
        "alpha": None if np.isnan(alpha) else alpha,
        "gold": {"checked": int(agrees.count()), "right": int(agrees.sum())},
        "statuses": [(name, progress[name]) for name in reversed(STATUS_NAMES) if progress[name]],
        "classes": list(shown.items()),
        "n_classes": len(counts),
        "histogram": np.histogram(estimated.clip(0, 1), bins=20, range=(0, 1))[0].tolist(),
        "doubts": _doubts(session, labelled),
        **_workers(session, shown.index),
    }


def _workers(session: Session, classes: pd.Index) -> dict[str, object]:
    """Return the flagged and the busiest workers, best first, and how they all confuse classes."""
    estimate, table = session.full_fit().workers, EstimateTables(session).workers()
    reliability = estimate.reliability
    sentences = flag_sentences(estimate.roster.names.tolist(), reliability)
    table = table.assign(doubted=~table["flags"].isin(["", "too little overlap"]))
    shown = table.sort_values(["doubted", "n_annotations"], ascending=False).head(MAX_WORKERS)
    shown = shown.sort_values("accuracy", ascending=False, kind="stable")
    rows = zip(shown.index.tolist(), shown.to_dict("records"), strict=True)
    order = estimate.classes.get_indexer(classes)
    counts = session.full_fit().model.confusion_counts(
        np.flatnonzero(estimate.roster.team.group >= 0)
    )
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    return {
        "workers": [{**row, "name": name, "why": sentences.get(name, {})} for name, row in rows],
        "n_workers": len(table),
        "n_doubted": int(table["doubted"].sum()),
        "confusion": shares[np.ix_(order, order)].tolist(),
    }


def _doubts(session: Session, labelled: pd.DataFrame) -> list[dict[Hashable, object]]:
    """Return the least certain of the items on which workers disagree."""
    queries, answers = DashboardQueries(session), results.annotations(session)
    split = answers.drop_duplicates(["item_id", "label"])["item_id"]
    unsure = labelled[labelled["status"].isin(["open", "contested"])]
    unsure = unsure[unsure.index.isin(split[split.duplicated()])].nsmallest(
        MAX_ITEMS, "probability"
    )
    answers = answers[answers["item_id"].isin(unsure.index)]
    return [
        {
            **row,
            "id": item,
            "text": summary_of(queries.content(item), None),
            "votes": list(answers.loc[answers["item_id"] == item, "label"].value_counts().items()),
        }
        for item, row in zip(unsure.index.tolist(), unsure.to_dict("records"), strict=True)
    ]
