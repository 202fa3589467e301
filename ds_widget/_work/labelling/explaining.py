"""What the model makes of an item, in the words of the card and of review."""

import numpy as np

from ds_widget._base.wording import sureness
from ds_widget._model.live import LiveModel
from ds_widget._state.estimates import results_of
from ds_widget._state.project_state import QuestionState

STRONG = 0.8  # the crowd's probability for another answer, from which gold is worth a second look


def odds_of(state: QuestionState, model: LiveModel, key: int) -> str:
    """Say between which labels an item is in doubt."""
    return results_of(state).odds(model, key, state.content_for(key))


def guess_of(state: QuestionState, model: LiveModel, key: int) -> str:
    """Say what the model leans to. Gold's answer is never given away."""
    if key in state.gold or not model.n_labels[key]:
        return "The model has no guess."
    results = results_of(state)
    [code], labels = results.consensus(model, np.array([key]))
    best = results.quoted(labels[code], state.content_for(key))
    return f"The model leans to {best} ({model.confidence[key]:.0%})."


def doubtful_gold(state: QuestionState, model: LiveModel) -> dict[int, str]:
    """Explain gold that the crowd contradicts, most strongly first. It would misjudge workers."""
    objections = results_of(state).objections(model, state.gold_codes(), STRONG).items()
    return {
        key: f"The gold is “{state.in_words(state.gold[key], key)}”, but the workers {words} "
        f"({sureness(probability)}). Confirm the gold or correct it."
        for key, (probability, words) in sorted(objections, key=lambda each: -each[1].probability)
        if model.n_labels[key] > 1 and state.gold_source(key) == "given"
    }
