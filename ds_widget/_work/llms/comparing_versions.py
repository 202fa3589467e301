"""Sets models side by side on the settled items, whether they are at work or only tried."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ds_widget._aggregate.model_comparison import TOO_EARLY
from ds_widget._aggregate.paired_scores import ScoreInterval, mean_interval, paired_difference
from ds_widget._aggregate.tables import several
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id, id_index, sort_order
from ds_widget._base.questions import Label
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.llms import comparing as comparing_models
from ds_widget._work.llms.versions import examples_of, trial_events, trials_of
from ds_widget._work.results.tables import for_each_question

Fairness = Literal["yes", "no", "unknown"]

_COLUMNS = {
    "n_gold": int,
    **dict.fromkeys(["accuracy", "accuracy_low", "accuracy_high"], float),
    **dict.fromkeys(["difference", "difference_low", "difference_high"], float),
    "fair_sample": object,
    "at_work": bool,
}


@dataclass(frozen=True)
class Score:
    """How a version did on the settled items that it has answered."""

    n_gold: int
    accuracy: ScoreInterval
    difference: ScoreInterval  # from the best version, on the items that both have answered
    is_best: bool
    fair_sample: Fairness | None  # None, if there is no item
    at_work: bool


class _Said(NamedTuple):
    label: Label  # coded
    note: str | None


@for_each_question(several.stacked)
def compare_models(session: Session) -> pd.DataFrame:
    """Return `Project.compare_models`'s table: beside people, and against the gold."""
    with session.reading_question() as state:
        found, beside_people = scores(state), comparing_models.compare_models(session)
    index = id_index(list(found), "worker")
    table = beside_people.astype(object).reindex(index)
    if is_tried := [name not in beside_people.index for name in found]:
        table.loc[is_tried, ["n_compared", "more_answers", "verdict"]] = 0, 0, TOO_EARLY
        table["weak_classes"] = [c if isinstance(c, tuple) else () for c in table["weak_classes"]]
    rows = [
        (s.n_gold, *s.accuracy, *s.difference, s.fair_sample, s.at_work) for s in found.values()
    ]
    on_gold = pd.DataFrame(rows, index, list(_COLUMNS)).astype(_COLUMNS)
    return pd.concat([table.astype(beside_people.dtypes), on_gold], axis=1)


def scores(state: QuestionState) -> dict[Id, Score]:
    """Return each version's score, in the order of the names."""
    marks = {name: _marks(state, _labels(state, name)) for name in versions(state)}
    # A version that has answered few of the items could be the best by luck.
    enough = max(map(len, marks.values()), default=0) / 2
    rivals = [name for name, own in marks.items() if own and len(own) >= enough]
    best = max(rivals, key=lambda name: np.mean([*marks[name].values()]), default=None)
    found = {}
    for name, own in marks.items():
        other = {} if best is None else marks[best]
        gaps = np.array([own[item] - other[item] for item in own.keys() & other.keys()])
        found[name] = Score(
            len(own),
            mean_interval(np.array([*own.values()])),
            ScoreInterval(0.0, 0.0, 0.0) if name == best else paired_difference(gaps),
            name == best,
            _fairness(state, set(own)),
            state.workers.find(name) in state.project.models,
        )
    return found


def versions(state: QuestionState) -> list[Id]:
    """Return the names of the models that are at work or have been tried."""
    tried = map(state.workers.present, state.trials.by_worker)
    names = list({*(state.workers.ids[code] for code in state.project.models), *tried})
    return [names[at] for at in sort_order(names)]


def model_mistakes(session: Session, worker: Id, other: Id | None = None) -> pd.DataFrame:
    """Return `Project.model_mistakes`'s table."""
    tables = {name: _mistakes(each, worker, other) for name, each in session.questions().items()}
    return several.stacked(tables)


def _mistakes(session: Session, worker: Id, other: Id | None) -> pd.DataFrame:
    with session.reading_question() as state:
        names = [_known(state, name) for name in ([worker] if other is None else [worker, other])]
        said = [_with_notes(session, state, name) for name in names]
        gold = {item: state.book.coded[code] for item, code in state.gold.items()}
        against = gold if other is None else {item: each.label for item, each in said[1].items()}
        items = sorted(i for i, own in said[0].items() if against.get(i, own.label) != own.label)
        rows: list[list[object]] = [[state.kind.named(gold[item])] for item in items]
        for own in said:
            for row, item in zip(rows, items, strict=True):
                row += state.kind.named(own[item].label), own[item].note
        index = state.items.index("item_id").take(items)
    columns = ["gold", "label", "note", "other_label", "other_note"][: 1 + 2 * len(names)]
    return pd.DataFrame(rows, index, columns, dtype=object)


def _known(state: QuestionState, worker: Id) -> Id:
    name = state.workers.present(worker)
    known = list({n: None for each in state.project.questions for n in versions(each)})
    if name not in known:
        raise InputError(
            f"The project has no model {name!r}. It has: {listing(known) or 'none yet'}."
            f"{did_you_mean(name, known)}"
        )
    return name


def _votes(state: QuestionState, worker: Id) -> dict[int, int]:
    """Return the row of each of a worker's current answers, by item."""
    code = state.workers.find(worker)
    return {} if code is None else state.answers.current[code]


def _labels(state: QuestionState, worker: Id) -> dict[int, Label]:
    """Return a version's coded labels on the gold, but for that which it was shown as examples."""
    scored = state.gold.keys() - state.items.removed - examples_of(state.project, worker)
    tried, votes = trials_of(state, worker), _votes(state, worker)
    labels = {item: tried[item].label for item in scored & tried.keys()}
    coded, codes = state.book.coded, state.answers.label
    return labels | {item: coded[codes[votes[item]]] for item in scored & votes.keys()}


def _with_notes(session: Session, state: QuestionState, worker: Id) -> dict[int, _Said]:
    labels, votes, tried = _labels(state, worker), _votes(state, worker), trials_of(state, worker)
    events = trial_events(session, (tried[item] for item in labels.keys() - votes.keys()))
    notes = {i: events[tried[i].id].note for i in labels.keys() - votes.keys()}
    notes |= {i: state.answers.notes.get(votes[i]) for i in labels.keys() & votes.keys()}
    return {item: _Said(label, notes[item]) for item, label in labels.items()}


def _marks(state: QuestionState, labels: dict[int, Label]) -> dict[int, float]:
    """Return how right each label is. One that has parts, as tags have, can be partly right."""
    kind, gold = state.kind, {item: state.book.coded[state.gold[item]] for item in labels}
    if kind.one_class:
        return {item: float(label == gold[item]) for item, label in labels.items()}
    return {item: kind.similarity(label, gold[item]) for item, label in labels.items()}


def _fairness(state: QuestionState, items: set[int]) -> Fairness | None:
    """Say whether some gold stands for all items. How given gold was picked is not known."""
    if not items:
        return None
    drawn = {item for draw in state.audits.draws for item in draw.sample}
    if items <= drawn or len(items) == len(state.items.kept()):
        return "yes"
    return "unknown" if all(state.gold_source(i) == "given" for i in items - drawn) else "no"
