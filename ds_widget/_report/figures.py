"""The numbers on the page, from the project's full fit."""

from pathlib import Path

import numpy as np
import pandas as pd

from ds_widget._base.wording import TERMS, sure_of, timestamp, unfinished_classes
from ds_widget._card.previews import preview_of
from ds_widget._operations import results
from ds_widget._operations.estimate_tables import EstimateTables
from ds_widget._operations.quality import quality_of
from ds_widget._report.method import method_paragraph
from ds_widget._serving.class_counts import count_classes
from ds_widget._serving.dashboard_queries import DashboardQueries, count_by_sureness, flag_sentences
from ds_widget._state.estimates import FullFit, ItemEstimate, WorkerEstimate
from ds_widget._state.session import Session
from ds_widget._tables.tags import outcome_table

# The page says so wherever it stops at one of these.
MOST_WORKERS, MOST_MARKED, MOST_CLASSES, MOST_CONFUSED, MOST_ITEMS = 25, 200, 100, 30, 10
BINS = 20
_STACK = ["done", "open", "contested"]

Figures = dict[str, object]


def project_figures(session: Session) -> Figures:
    """Return what the page shows of the whole project."""
    location = session.location or ""
    return {
        # A URL would tell the reader of the page where the database is.
        "title": Path(location).stem if location and "://" not in location else "Labelling project",
        "made": timestamp(),
        "overall": EstimateTables(session).progress().to_dict(),
    }


def question_figures(session: Session) -> Figures:
    """Return what the page shows of one question."""
    with session.reading_question() as state:
        name, kind = state.name, state.kind
    tables, fit = EstimateTables(session), session.full_fit()
    progress, agreement = tables.progress(), DashboardQueries(session).overall_agreement()
    quality, alpha = quality_of(session), agreement.alpha()
    return {
        "name": name,
        "kind": kind,
        "terms": TERMS[kind],
        "progress": progress.to_dict(),
        "checked": pd.notna(progress["expected_accuracy"]),
        "policy": fit.items.policy,
        "sure_of": sure_of(kind, fit.items.policy),
        "quality": quality,
        "method": method_paragraph(session, quality, alpha),
        "n_labelled": progress["items"] - progress["unlabelled"],
        "alpha": None if np.isnan(alpha) else alpha,
        "class_alphas": agreement.by_class()["alpha"].to_dict(),
        "gold": _gold(session),
        "histogram": count_by_sureness(fit.model, BINS).loc[_STACK].T.to_dict("records"),
        **_classes(fit.items, kind),
        **_workers(tables.workers(), fit.workers),
        **(_tag_mistakes(fit) if kind == "tags" else _confusion(fit)),
        **_doubts(session, tables.consensus()),
    }


def _gold(session: Session) -> dict[str, int]:
    """Count the gold by its source, and how much of the given gold the workers matched."""
    gold = results.gold(session)
    given = gold["agrees"][gold["source"] == "given"]
    sources = {name: int((gold["source"] == name).sum()) for name in ("given", "review", "audit")}
    return {"all": len(gold), "checked": int(given.count()), "right": int(given.sum()), **sources}


def _classes(items: ItemEstimate, kind: str) -> Figures:
    counts = count_classes(items.classes, items.probabilities, items.status, tags=kind == "tags")
    largest = set(sorted(counts, key=lambda each: -each.total)[:MOST_CLASSES])
    finished = [(each.name, each.finished) for each in counts if each.total]
    return {
        "classes": [each for each in counts if each in largest],
        "n_classes": len(counts),
        "unfinished": unfinished_classes(finished, TERMS[kind]),
    }


def _workers(table: pd.DataFrame, estimate: WorkerEstimate) -> Figures:
    """Return the flagged, the excluded and the busiest workers, the most accurate first."""
    table = table[table["n_annotations"] > 0]
    sentences = flag_sentences(estimate.roster.names.tolist(), estimate.reliability)
    excluded, unchecked = table["excluded"], table["flags"].str.contains("too little overlap")
    flagged = ~table["flags"].isin(["", "too little overlap"]) & ~excluded
    ratings = table.reindex(columns=["accuracy", "leniency", "precision", "recall"])
    table = table.assign(
        flagged=flagged, **{n: ratings[n].mask(unchecked) for n in ratings.columns}
    )
    room = min(max(MOST_WORKERS, int((flagged | excluded).sum()) + 10), MOST_MARKED)
    shown = table.sort_values(["flagged", "excluded", "n_annotations"], ascending=False).head(room)
    shown = shown.sort_values(["excluded", "accuracy"], ascending=[True, False])
    rows = zip(shown.index.tolist(), shown.to_dict("records"), strict=True)
    return {
        "workers": [
            row | {"name": name, "rated": pd.notna(row["accuracy"]), "why": sentences.get(name, {})}
            for name, row in rows
        ],
        "n_workers": int((~excluded).sum()),
        "n_models": int((table["kind"][~excluded] == "model").sum()),
        "n_excluded": int(excluded.sum()),
        "n_flagged": int(flagged.sum()),
    }


def _confusion(fit: FullFit) -> Figures:
    """Return how the workers who count answer each true class, for the most confused classes."""
    counts = fit.model.confusion_counts(np.flatnonzero(fit.roster.team.group >= 0))
    mistakes = counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal()
    shown = np.sort(np.argsort(-mistakes, kind="stable")[:MOST_CONFUSED])
    # A class with less than one checked answer has an empty row.
    seen = counts.sum(axis=1, keepdims=True)
    shares = np.divide(counts, seen, out=np.zeros_like(counts), where=seen >= 1)
    names = [str(name) for name in fit.items.classes.take(shown)]
    return {
        "confusion": list(zip(names, shares[np.ix_(shown, shown)].tolist(), strict=True)),
        # Names head the columns where they fit. Otherwise the rows' numbers do.
        "numbered": max(map(len, names)) * len(names) > 90,
    }


def _tag_mistakes(fit: FullFit) -> Figures:
    """Return how often the workers who count miss each tag, and how often they add it wrongly."""
    counts = fit.model.confusion_counts(np.flatnonzero(fit.roster.team.group >= 0))

    def share(wrong: float, right: float) -> float | None:
        return wrong / (wrong + right) if wrong + right >= 1 else None

    rows = outcome_table(fit.items.classes, counts).to_dict("index").items()
    return {
        "mistakes": [
            (tag, [share(row["missed"], row["found"]), share(row["added"], row["left_off"])])
            for tag, row in rows
        ]
    }


def _doubts(session: Session, consensus: pd.DataFrame) -> Figures:
    """Return the least certain of the unfinished items on which workers disagree."""
    answers = results.annotations(session)
    split = answers.drop_duplicates(["item_id", "label"])["item_id"]
    unsure = consensus[consensus["status"].isin(["open", "contested"])]
    unsure = unsure[unsure.index.isin(split[split.duplicated()])]
    worst = unsure.nsmallest(MOST_ITEMS, "probability")
    answers = answers[answers["item_id"].isin(worst.index)]
    doubts = [
        {
            **row,
            "id": item,
            "preview": preview_of(session, item),
            "votes": list(answers.loc[answers["item_id"] == item, "label"].value_counts().items()),
        }
        for item, row in zip(worst.index.tolist(), worst.to_dict("records"), strict=True)
    ]
    return {"doubts": doubts, "n_doubts": len(unsure)}
