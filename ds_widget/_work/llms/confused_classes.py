"""The pairs of classes that workers mix up most, which the guidelines should tell apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._model.answers import NONE
from ds_widget._state.project_state import QuestionState


class ConfusedPair(NamedTuple):
    classes: tuple[Id, Id]
    n_items: int  # that have both, as answers or as gold
    examples: list[Id]  # the most evenly split first


def confused_pairs(state: QuestionState, n_pairs: int, n_examples: int) -> list[ConfusedPair]:
    """Return the pairs that stand together on the most items. A label must be one class."""
    item, worker, label = state.answers.codes(state.counted_rows())
    voting, gold = state.project.vote_groups()[worker] != NONE, state.gold_codes()
    settled, n_classes = np.flatnonzero(gold != NONE), len(state.classes)
    keys = np.append(item[voting] * n_classes + label[voting], settled * n_classes + gold[settled])
    keys, votes = np.unique(keys, return_counts=True)
    given = pd.DataFrame({"item": keys // n_classes, "code": keys % n_classes, "votes": votes})
    given = given[given.duplicated("item", keep=False)]
    # Only an item's two leading classes, so that a guesser's third makes no pair.
    given = given.sort_values(["item", "votes"], ascending=[True, False], kind="stable")
    turn = given.groupby("item").cumcount()
    first, second = given[turn == 0], given[turn == 1]
    ends = np.sort([first["code"].to_numpy(), second["code"].to_numpy()], axis=0)
    pair = ends[0] * n_classes + ends[1]
    pairs, sizes = np.unique(pair, return_counts=True)
    evenness = second["votes"].to_numpy() / first["votes"].to_numpy()
    found = []
    for at in np.argsort(-sizes, kind="stable")[:n_pairs]:
        own = np.flatnonzero(pair == pairs[at])
        best = first["item"].to_numpy()[own[np.argsort(-evenness[own], kind="stable")[:n_examples]]]
        one, other = (state.classes.ids[code] for code in divmod(int(pairs[at]), n_classes))
        found.append(ConfusedPair((one, other), int(sizes[at]), [state.items.ids[i] for i in best]))
    return found
