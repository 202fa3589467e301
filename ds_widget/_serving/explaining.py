"""What the model makes of an item, in the words of the card and of review."""

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.wording import count, label_text, sureness
from ds_widget._kinds.scale.ranges import stated_range
from ds_widget._kinds.scale.space import near_miss
from ds_widget._kinds.tags.space import chosen, sureness_of
from ds_widget._model.answers import NONE
from ds_widget._model.fit import Fit
from ds_widget._model.live import LiveModel
from ds_widget._state.project_state import QuestionState

STRONG = 0.8  # the crowd's probability for another answer, from which gold is worth a second look
NAMED_TAGS = 4  # in one sentence


def odds_of(state: QuestionState, model: LiveModel, key: int) -> str:
    """Name an item's two likeliest classes, or the tags that are in doubt, or its range."""
    if state.is_tags:
        return _tag_odds(state, model, key)
    if state.kind == "scale":
        return _step_odds(state, model, key)
    shares, names = model.probabilities()[key], state.classes.ids
    leading = np.argsort(-shares, kind="stable")[:2]
    return ", ".join(f"“{names[code]}” {sureness(shares[code])}" for code in leading)


def guess_of(state: QuestionState, model: LiveModel, key: int) -> str:
    """Say what the model leans to. Gold's answer is never given away."""
    if key in state.gold or not model.n_labels[key]:
        return "The model has no guess."
    shares, names = model.probabilities()[key], state.classes.ids
    if state.is_tags:
        best = _quoted([names[tag] for tag in np.flatnonzero(chosen(shares))]) or "no tags"
    else:
        best = f"“{names[shares.argmax()]}”"
    return f"The model leans to {best} ({model.confidence[key]:.0%})."


def doubtful_gold(state: QuestionState, fit: Fit) -> dict[int, str]:
    """Explain gold that the crowd contradicts, most strongly first. It would misjudge workers."""
    pinned, names = np.flatnonzero(fit.evidence.gold != NONE), state.classes.ids
    gold = state.gold_codes()[pinned]
    pinned, gold, against = (each[gold != NONE] for each in (pinned, gold, fit.held_out))
    # The crowd's probability of each class, or of each tag's state, that the gold denies.
    if state.is_tags:
        holds = state.tag_matrix()[gold]
        against = np.where(holds, 1 - against, against)
    elif state.kind == "scale":
        near = near_miss(len(names), state.policy.tolerance)
        against *= np.abs(np.arange(len(names)) - gold[:, None]) > near
    else:
        against[np.arange(len(gold)), gold] = 0
    # On a scale, all the steps that are more than a near miss away speak against it together.
    sureties, doubtful = (np.sum if state.kind == "scale" else np.max)(against, axis=1), {}
    for at in np.argsort(-sureties, kind="stable")[: np.count_nonzero(sureties >= STRONG)]:
        key, best = int(pinned[at]), against[at].argmax()
        if fit.votes.n_labels[key] > 1 and state.gold_source(key) == "given":
            verb = ("leave off" if holds[at, best] else "add") if state.is_tags else "say"
            verb += " about" * (state.kind == "scale")
            doubtful[key] = (
                f"The gold is “{label_text(state.label_of(gold[at]))}”, but the workers {verb} "
                f"“{names[best]}” ({sureness(sureties[at])}). Confirm the gold or correct it."
            )
    return doubtful


def _step_odds(state: QuestionState, model: LiveModel, key: int) -> str:
    shares, names = model.probabilities()[key], state.classes.ids
    best, spread = shares.argmax(), model.votes.spread.item(key)
    first, last = np.concatenate(stated_range(shares[None], np.array([best]), model.policy))
    parts = [f"the answers are {count(spread, 'step')} apart"] if spread else []
    parts.append(f"“{names[best]}” {sureness(shares[best])}")
    if last > first:
        held = sureness(shares[first : last + 1].sum())
        parts.append(f"from “{names[first]}” to “{names[last]}” {held}")
    return "; ".join(parts)


def _tag_odds(state: QuestionState, model: LiveModel, key: int) -> str:
    shares, names = model.probabilities()[key], state.classes.ids
    sure = sureness_of(shares)
    order = np.argsort(sure, kind="stable")
    unsure = order[: max(np.count_nonzero(sure < model.policy.target), 1)]
    odds = [f"“{names[tag]}” {sureness(shares[tag])}" for tag in unsure[:NAMED_TAGS]]
    more = f" and {len(unsure) - NAMED_TAGS} more" if len(unsure) > NAMED_TAGS else ""
    settled = _quoted([names[t] for t in np.flatnonzero(chosen(shares)) if t not in unsure])
    return f"unsure of {', '.join(odds)}{more}" + (f"; sure of {settled}" if settled else "")


def _quoted(names: list[Id]) -> str:
    return ", ".join(f"“{name}”" for name in names)
