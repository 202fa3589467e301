"""The numbers on the page, from the project's full fit."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.wording import done_when, timestamp, unfinished_classes
from ds_widget._kinds.kind import Kind
from ds_widget._state.estimates import FullFit
from ds_widget._state.session import Session
from ds_widget._views.card.previews import preview_of
from ds_widget._views.dashboard.class_counts import count_classes
from ds_widget._views.dashboard.queries import DashboardQueries, count_by_sureness, flag_sentences
from ds_widget._views.report.method import method_paragraph
from ds_widget._work.audit.class_shares import shares_of
from ds_widget._work.audit.quality import quality_of
from ds_widget._work.labelling.unfinished import count_for_review
from ds_widget._work.llms.comparing import comparisons
from ds_widget._work.results import tables as results
from ds_widget._work.results.estimate_tables import EstimateTables
from ds_widget._work.results.ranking import ranking

# The page says so wherever it stops at one of these.
MOST_WORKERS, MOST_MARKED, MOST_CLASSES, MOST_CONFUSED, MOST_ITEMS = 25, 200, 100, 30, 10
BINS = 20
_STACK = ["done", "open", "contested"]

PageFigures = dict[str, object]


def project_figures(session: Session) -> PageFigures:
    """Return what the page shows of the whole project."""
    location = session.location or ""
    return {
        # A URL would tell the reader of the page where the database is.
        "title": Path(location).stem if location and "://" not in location else "Labelling project",
        "made": timestamp(),
        "overall": EstimateTables(session).progress().to_dict(),
    }


def question_figures(session: Session) -> PageFigures:
    """Return what the page shows of one question."""
    with session.reading_question() as state:
        name, kind = state.name, state.kind
        models, n_twice = comparisons(state), state.count_reviewed_then_audited()
    tables, fit = EstimateTables(session), session.full_fit()
    progress, agreement = tables.progress(), DashboardQueries(session).overall_agreement()
    quality, alpha = quality_of(session), agreement.alpha()
    return {
        "name": name,
        "kind": kind,
        "terms": kind.terms,
        "progress": progress.to_dict(),
        "checked": pd.notna(progress["expected_accuracy"]),
        "policy": fit.model.policy,
        "sure_of": kind.results.target_of(fit.model.policy),
        "done_when": done_when(fit.model.policy, kind.results.target_of(fit.model.policy)),
        "quality": quality,
        "true_shares": shares_of(session).dropna().to_dict("index"),
        "method": method_paragraph(session, quality, alpha),
        "n_labelled": progress["items"] - progress["unlabelled"],
        "alpha": None if np.isnan(alpha) else alpha,
        "class_alphas": agreement.by_class()["alpha"].to_dict(),
        "gold": _gold(session) | {"reviewed_first": n_twice},
        "n_for_review": count_for_review(session),
        "models": models,
        "histogram": count_by_sureness(fit.model, BINS).loc[_STACK].T.to_dict("records"),
        **_ranking(session, kind),
        **_classes(fit),
        **_workers(tables.workers(), fit),
        **(_confusion(fit) if "confusion" in kind.results.views else _outcomes(fit)),
        **_doubts(session, tables.consensus()),
    }


def _ranking(session: Session, kind: Kind) -> PageFigures:
    if "ranking" in kind.results.views:
        with suppress(InputError):  # the pair names no systems
            table, notes = ranking(session)
            systems = table[table["n_comparisons"] > 0].reset_index()
            return {"systems": systems.to_dict("records"), "ranking_notes": notes}
    return {"systems": [], "ranking_notes": []}


def _gold(session: Session) -> dict[str, int]:
    """Count the gold by its source, and how much of the given gold the workers matched."""
    gold = results.gold(session)
    given = gold["agrees"][gold["source"] == "given"]
    sources = {name: int((gold["source"] == name).sum()) for name in ("given", "review", "audit")}
    return {"all": len(gold), "checked": int(given.count()), "right": int(given.sum()), **sources}


def _classes(fit: FullFit) -> PageFigures:
    counts, terms = count_classes(fit.results, fit.model), fit.results.kind.terms
    largest = set(sorted(counts, key=lambda each: -each.total)[:MOST_CLASSES])
    finished = [(each.name, each.finished) for each in counts if each.total]
    return {
        "classes": [each for each in counts if each in largest],
        "n_classes": len(counts),
        "unfinished": unfinished_classes(finished, terms.one, terms.many),
    }


def _workers(table: pd.DataFrame, fit: FullFit) -> PageFigures:
    """Return the flagged, the excluded and the busiest workers, the most accurate first."""
    table = table[table["n_annotations"] > 0]
    sentences = flag_sentences(fit.roster.names.tolist(), fit.workers.reliability)
    for flag in fit.results.flags:
        for name in table.index[table["flags"].str.contains(flag.name)]:
            sentences.setdefault(name, {})[flag.name] = flag.sentence
    excluded, unchecked = table["excluded"], table["flags"].str.contains("too little overlap")
    flagged = ~table["flags"].isin(["", "too little overlap"]) & ~excluded
    ratings = table[["accuracy", *(each.column for each in fit.results.worker_figures)]]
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


def _confusion(fit: FullFit) -> PageFigures:
    """Return how the workers who count answer each true class, for the most confused classes."""
    counts = fit.results.mistake_counts(fit.model, np.flatnonzero(fit.roster.team.group >= 0))
    mistakes = counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal()
    shown = np.sort(np.argsort(-mistakes, kind="stable")[:MOST_CONFUSED])
    # A class with less than one checked answer has an empty row.
    seen = counts.sum(axis=1, keepdims=True)
    shares = np.divide(counts, seen, out=np.zeros_like(counts), where=seen >= 1)
    names = [str(name) for name in fit.results.classes.take(shown)]
    return {
        "confusion": list(zip(names, shares[np.ix_(shown, shown)].tolist(), strict=True)),
        # Names head the columns where they fit. Otherwise the rows' numbers do.
        "numbered": max(map(len, names)) * len(names) > 90,
    }


def _outcomes(fit: FullFit) -> PageFigures:
    """Return how often the workers who count miss each class, and how often they add it wrongly."""
    counts = fit.results.mistake_counts(fit.model, np.flatnonzero(fit.roster.team.group >= 0))

    def share(wrong: float, right: float) -> float | None:
        return wrong / (wrong + right) if wrong + right >= 1 else None

    rows = pd.DataFrame(counts, *fit.results.mistake_axes()).to_dict("index").items()
    return {
        "mistakes": [
            (tag, [share(row["missed"], row["found"]), share(row["added"], row["left_off"])])
            for tag, row in rows
        ]
    }


def _doubts(session: Session, consensus: pd.DataFrame) -> PageFigures:
    """Return the least certain of the unfinished items on which workers disagree."""
    answers = results.annotations(session)
    split = answers.drop_duplicates(["item_id", "label"])["item_id"]
    unsure = consensus[consensus["status"].isin(["open", "contested"])]
    unsure = unsure[unsure.index.isin(split[split.duplicated()])]
    worst = unsure.nsmallest(MOST_ITEMS, "probability")
    answers = answers[answers["item_id"].isin(worst.index)]
    queries = DashboardQueries(session)
    doubts = [
        {
            **row,
            "id": item,
            "preview": preview_of(session, item),
            "label": queries.in_words(row["label"], item),
            "votes": Counter(
                queries.in_words(label, item)
                for label in answers.loc[answers["item_id"] == item, "label"]
            ).most_common(),
        }
        for item, row in zip(worst.index.tolist(), worst.to_dict("records"), strict=True)
    ]
    return {"doubts": doubts, "n_doubts": len(unsure)}
