"""The table of systems, and which pairs would settle it."""

import numpy as np
import pandas as pd
from scipy import special

from ds_widget._base.errors import InputError, listing
from ds_widget._base.wording import count
from ds_widget._kinds.facts import AnswerFacts
from ds_widget._kinds.pair.bradley_terry import Comparisons, Scores, fit_scores
from ds_widget._kinds.pair.items import PairItems
from ds_widget._model.answers import NONE, Floats, Mask

MOST_SYSTEMS = 1000
OUTCOMES = np.array([1, 0, 0.5, np.nan])  # for the left, by label; the last answers NONE
_AT_RANDOM = 0.3  # the share of new pairs that come by lot alone


def ranking_table(facts: AnswerFacts) -> tuple[pd.DataFrame, list[str]]:
    """Return `Project.ranking`'s table, and what its reader should know."""
    items: PairItems = facts.items
    if len(items.systems) > MOST_SYSTEMS:
        raise InputError(
            f"There are {len(items.systems):,} systems, and the limit is {MOST_SYSTEMS:,}. "
            "Check that the pair's systems= names the right columns."
        )
    table = scores_table(items.systems, _scores(facts))
    return table, _notes(facts, table)


def scores_table(systems: pd.Index, found: Scores) -> pd.DataFrame:
    """Return the systems from the best down, group by group. One with no answer has no score."""
    known, score = found.n_pairs > 0, found.score
    rivals, gap = found.group[:, None] == found.group, score - score[:, None]
    sizes = np.bincount(found.group, minlength=1)
    group = np.argsort(np.argsort(-sizes, kind="stable"))[found.group]
    whole = {
        "rank": 1 + (rivals & (gap > 1e-9)).sum(axis=1),
        "rank_low": 1 + (rivals & (gap > found.gap_margin + 1e-9)).sum(axis=1),
        "rank_high": (rivals & (gap >= -found.gap_margin - 1e-9)).sum(axis=1),
        "group": 1 + group,
    }
    ranks = {
        name: pd.arrays.IntegerArray(own.astype(np.int64), ~known) for name, own in whole.items()
    }
    score = np.where(known, score, np.nan)
    columns = {
        "score": score,
        "score_low": score - found.margin,
        "score_high": score + found.margin,
        **{name: ranks[name] for name in ("rank", "rank_low", "rank_high")},
        "n_comparisons": found.n_pairs,
        "group": ranks["group"],
        "basis": np.select([found.n_by_people > 0, known], ["people", "models"], "none"),
    }
    return pd.DataFrame(columns, systems).take(np.lexsort((-score, group)))


def turns(facts: AnswerFacts) -> Floats | None:
    """Return each item's turn, from 0 to 1. The unlabelled pairs with the highest come first.

    It is a weighted lottery, by how far an answer would narrow the gap between two systems whose
    order is open. It goes by the systems alone, so it cannot tilt their scores.
    """
    items: PairItems = facts.items
    if not 1 < len(items.systems) <= MOST_SYSTEMS:
        return None
    found, usable = _scores(facts), _usable(items)
    gap, spread = found.score[:, None] - found.score, np.maximum(found.gap_margin / 2, 1e-6)
    # Systems that nothing links yet are the least settled of all.
    spread = np.where(found.group[:, None] == found.group, spread, 2.0)
    worth = spread**2 * special.expit(gap) * special.expit(-gap) * special.ndtr(-abs(gap) / spread)
    own = np.where(usable, worth[items.left, items.right], 0)
    weight = _AT_RANDOM + (1 - _AT_RANDOM) * own / max(own.mean(), 1e-300)
    lots: Floats = np.random.default_rng(0).random(len(own)) ** (1 / weight)
    return lots


def _problems(items: PairItems) -> dict[str, Mask]:
    unnamed = (items.left == NONE) | (items.right == NONE)
    itself = (items.left == items.right) & ~unnamed
    return {
        "with no system named": unnamed,
        "of a system with itself": itself,
        "with an empty candidate": (items.lengths == 0).any(axis=1) & ~unnamed & ~itself,
    }


def _usable(items: PairItems) -> Mask:
    usable: Mask = ~np.any(list(_problems(items).values()), axis=0)
    return usable


def _scores(facts: AnswerFacts) -> Scores:
    items: PairItems = facts.items
    usable = _usable(items)
    answers = facts.answers.take(
        usable[facts.answers.item] & ~facts.is_excluded[facts.answers.worker]
    )
    return fit_scores(
        Comparisons(
            left=items.left[usable],
            right=items.right[usable],
            prompt=None if items.prompt is None else items.prompt[usable],
            settled=OUTCOMES[facts.gold[usable]],
            pair=(np.cumsum(usable) - 1)[answers.item],
            worker=answers.worker,
            outcome=OUTCOMES[answers.label],
            is_model=facts.is_model,
            n_systems=len(items.systems),
        )
    )


def _notes(facts: AnswerFacts, table: pd.DataFrame) -> list[str]:
    notes, answered = [], (facts.answers.per_item() > 0) | (facts.gold != NONE)
    by_models = table.index[table["basis"] == "models"].tolist()
    if by_models and not table["basis"].eq("people").any():
        notes.append(
            "Only models have answered, so this ranking is theirs. People's answers correct it."
        )
    elif by_models:
        notes.append(f"Only models have judged {listing(by_models)}.")
    if (n_groups := table["group"].nunique()) > 1:
        notes.append(
            f"The systems fall into {n_groups:,} groups that were never compared with each other. "
            "Scores and ranks hold only within a group."
        )
    left_out = {why: int((rows & answered).sum()) for why, rows in _problems(facts.items).items()}
    if counts := [f"{count(n, 'pair')} {why}" for why, n in left_out.items() if n]:
        notes.append(f"Left out of the ranking: {'; '.join(counts)}.")
    return notes
