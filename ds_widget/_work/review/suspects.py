"""The lone answers that review offers: first the likely mistakes, and on request the rest."""

from collections.abc import Iterator

import numpy as np

from ds_widget._base.records import Status
from ds_widget._base.wording import sureness
from ds_widget._model.content.judging import likely_mistakes
from ds_widget._model.live import LiveModel
from ds_widget._state.project_state import QuestionState

WORTH_A_LOOK = 0.15  # the probability that the answer is wrong


def suspects(state: QuestionState, model: LiveModel) -> dict[int, str]:
    """Explain each such item, the likeliest mistake first."""
    learnt = model.content
    if learnt is None or not learnt.tells:
        return {}
    found, names = likely_mistakes(model), state.classes.ids
    rows = np.flatnonzero((model.votes.n_people[found.item] == 1) & (found.score >= WORTH_A_LOOK))
    rows = rows[np.argsort(-found.score[rows], kind="stable")]
    return {
        item: f"{state.workers.ids[worker]} answered “{names[label]}”, but items like this one are "
        f"mostly “{names[suggested]}”. The chance of a mistake is {sureness(score)}."
        for item, worker, label, suggested, score in zip(
            *(column[rows].tolist() for column in found), strict=True
        )
    }


def lone_answers(state: QuestionState, model: LiveModel) -> Iterator[tuple[int, str]]:
    """Explain each item that is done on one person's word. The content's least likely comes first.

    Without content they come as they were answered.
    """
    item, worker, label = state.answers.codes(state.counted_rows())
    lone = (model.status[item] == Status.DONE) & (model.votes.n_people[item] == 1)
    rows = np.flatnonzero(lone & ~np.isin(worker, [*state.project.models, *state.project.excluded]))
    if learnt := model.content:
        likely = learnt.of_items(len(model.status))[item[rows], label[rows]]
        rows = rows[np.argsort(likely, kind="stable")]
    for row in rows.tolist():
        key, name = int(item[row]), state.workers.ids[worker[row]]
        answer = state.in_words(int(label[row]), key)
        yield key, f"{name} answered “{answer}”, and no other person has checked it."
