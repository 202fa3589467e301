"""Gathers from a project all that hints at a wrong label."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.audit.accuracy import unaided_labels
from ds_widget._model.audit.risk import Cues, risks
from ds_widget._model.content.ngrams import count_words
from ds_widget._model.fit import Fit
from ds_widget._model.own_fit import OwnFit
from ds_widget._state.estimates import space_of
from ds_widget._state.item_contents import ItemContents
from ds_widget._state.item_features import own_features
from ds_widget._state.project_state import ProjectState, QuestionState

_GOLD_CHANCE = 0.98  # that gold is right, until the audit shows otherwise
_MOST_CHARACTERS = 10_000_000  # of all items; the words of more would hold up the card
_counted: WeakKeyDictionary[ProjectState, tuple[object, sparse.csr_array | None]]
_counted = WeakKeyDictionary()


def risks_of(state: QuestionState, fit: Fit) -> Callable[[], Floats]:
    """Return what works out each label's chance of being wrong, which needs no lock."""
    n_items, n_fitted = len(state.items), len(fit.evidence.gold)
    found = {item: label for item, label in state.audits.labels().items() if item < n_fitted}
    checked, truth = (np.fromiter(each, np.intp) for each in (found, found.values()))
    gold = state.gold_codes()[:n_fitted]
    gold[checked] = [state.audits.replaced.get(item, [NONE])[0] for item in found]
    space, classes, words = space_of(state), state.classes.index(), _words_of(state.project)

    def work_out() -> Floats:
        if isinstance(fit, OwnFit):
            own = fit.unaided_labels(space)
            options, chance = own.codes[:, None], own.chance
        else:
            options, chance = unaided_labels(fit, classes)
        pinned, answers = gold != NONE, fit.evidence.answers
        label = np.unique(options, axis=0, return_inverse=True)[1].ravel() + 1
        given = fit.evidence.space.options(answers.label).reshape(-1, options.shape[1])
        agrees = (given == options[answers.item]).all(axis=1)
        chance = np.where(pinned, _GOLD_CHANCE, chance)
        counts = words() if len(checked) else None
        cues = Cues(chance, _conviction(fit, options), label * ~pinned, answers, agrees, counts)
        wrong = (space.options(truth).reshape(-1, options.shape[1]) != options[checked]).any(axis=1)
        wrong = np.where(pinned[checked], gold[checked] != truth, wrong)
        return np.append(risks(cues, checked, wrong), np.full(n_items - n_fitted, 0.5))

    return work_out


def _conviction(fit: Fit, options: Codes) -> Floats:
    """Return the log-odds that the models' own probabilities add to the chosen options."""
    if (odds := fit.evidence.model_odds) is None:
        return np.zeros(len(options))
    odds = odds.reshape(*options.shape, -1)
    chosen = np.take_along_axis(odds, options[..., None], 2)[..., 0]
    return np.asarray((chosen - odds.mean(axis=2)).sum(axis=1))


def _words_of(state: ProjectState) -> Callable[[], sparse.csr_array | None]:
    """Return what counts the words in the columns on show, once for as long as they stay."""
    contents, shown = ItemContents(), state.shown_columns
    contents.texts = list(state.contents.texts)
    edition = len(contents), state.contents.revision, shown

    def count() -> sparse.csr_array | None:
        if _counted.get(state, [None])[0] != edition:
            texts = None
            if sum(map(len, contents.texts)) <= _MOST_CHARACTERS:
                texts, _ = own_features(contents, None if shown is None else ["content", *shown])
            _counted[state] = edition, count_words(texts) if texts else None
        return _counted[state][1]

    return count
