"""The likely mistakes that review offers: lone answers which the content speaks against."""

import numpy as np

from ds_widget._base.wording import sureness
from ds_widget._content.lesson import lesson_of
from ds_widget._model.live import LiveModel
from ds_widget._operations.predicting import mistakes_of
from ds_widget._state.project_state import QuestionState

WORTH_A_LOOK = 0.15  # the probability that the answer is wrong


def suspects(state: QuestionState, model: LiveModel) -> dict[int, str]:
    """Explain each such item, the likeliest mistake first."""
    lesson = lesson_of(model.fit)
    if lesson is None or not lesson.tells:
        return {}
    found, names = mistakes_of(model), state.classes.ids
    rows = np.flatnonzero((model.votes.n_people[found.item] == 1) & (found.score >= WORTH_A_LOOK))
    rows = rows[np.argsort(-found.score[rows], kind="stable")]
    return {
        item: f"{state.workers.ids[worker]} answered “{names[label]}”, but items like this one are "
        f"mostly “{names[suggested]}”. The chance of a mistake is {sureness(score)}."
        for item, worker, label, suggested, score in zip(
            *(column[rows].tolist() for column in found), strict=True
        )
    }
