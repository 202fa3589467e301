"""`compare_models`: finds the items on which a comparison is fair, and makes it for each model."""

import numpy as np
import pandas as pd

from ds_widget._aggregate.model_comparison import Comparison, compare
from ds_widget._aggregate.tables import several
from ds_widget._base.ids import Id, id_index, sort_order
from ds_widget._model.answers import NONE, Codes
from ds_widget._model.routing.model_checks import random_order
from ds_widget._state.estimates import team_of
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.results.tables import for_each_question

_COLUMNS = {
    "n_compared": int,
    "agreement": float,
    "agreement_low": float,
    "agreement_high": float,
    "people_agreement": float,
    "verdict": object,
    "more_answers": int,
    "weak_classes": object,
}


@for_each_question(several.stacked)
def compare_models(session: Session) -> pd.DataFrame:
    with session.reading_question() as state:
        found, classes = comparisons(state), list(state.classes.ids)
    rows = [
        (
            *(c.n_compared, c.agreement, c.low, c.high, c.people_agreement, c.verdict),
            2 * c.more_items,
            tuple(classes[each.code] for each in c.weak_classes),
        )
        for c in found.values()
    ]
    table = pd.DataFrame(rows, id_index(list(found), "worker"), list(_COLUMNS))
    return table.astype(_COLUMNS)


def comparisons(state: QuestionState) -> dict[Id, Comparison]:
    """Return each model's comparison with the people, in the order of the names."""
    models = list(state.project.models)
    models = [models[at] for at in sort_order([state.workers.ids[code] for code in models])]
    if not models:
        return {}
    rows = state.counted_rows()
    item, worker, label = state.answers.codes(rows)
    people = _fair_answers(state, rows)
    holds = state.book.holds()
    found = {}
    for model in models:
        said = np.full(len(state.items), NONE)
        said[item[worker == model]] = label[worker == model]
        beside = people[said[item[people]] != NONE]
        items, place = np.unique(item[beside], return_inverse=True)
        figures = compare(said[items], place, label[beside], state.book.similarities, holds)
        found[state.workers.ids[model]] = figures
    return found


def _fair_answers(state: QuestionState, rows: Codes) -> Codes:
    """Return the places in `rows` of people's answers that no routing chose, sorted by item.

    Routing asks a second person where the first disagrees with a model, and a third where two
    people do. So only an item's first two answers count, and those only if the item was drawn at
    random or had them before any model answered. Imported answers were not routed here.
    """
    table, team = state.answers, team_of(state)
    item, worker, _ = table.codes(rows)
    answers = pd.DataFrame({"item": item, "voice": team.group[worker]})
    people = answers[team.people[worker]].drop_duplicates()  # a group counts once
    place, items = people.index.to_numpy(), people["item"].to_numpy()
    turn, imported = (
        people.groupby("item").cumcount().to_numpy(),
        np.array(table.imported)[rows] > 0,
    )

    first_model = np.full(len(state.items), len(rows))
    by_model = np.flatnonzero(team.is_model[worker])
    np.minimum.at(first_model, item[by_model], by_model)
    second = place[turn == 1]
    paired, fair = np.zeros((2, len(state.items)), bool)
    paired[item[second]] = True
    # With a minimum of one, routing picks who gets a second answer even without a model.
    before_models = (second < first_model[item[second]]) & (state.policy.min_labels > 1)
    fair[item[second]] = imported[second] | before_models

    order = random_order(len(state.items))
    order = order[first_model[order] < len(rows)]
    excused = [*state.gold, *(skipped for skipped, _ in state.project.skips.values())]
    gaps = ~paired[order] & ~np.isin(order, excused)
    drawn = order[: np.append(gaps, True).argmax()]
    fair[drawn] = paired[drawn]
    kept: Codes = place[fair[items] & ((turn < 2) | imported[place])]
    return kept[np.argsort(item[kept], kind="stable")]
