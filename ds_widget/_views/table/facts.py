"""The answers and the live model at one moment, as arrays with a place for each item."""

from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ds_widget._aggregate.tables.items import winners
from ds_widget._aggregate.tables.several import overall_status
from ds_widget._base.ids import sort_order
from ds_widget._base.lazy import lazy
from ds_widget._base.questions import Label
from ds_widget._base.records import Status
from ds_widget._kinds.tags.space import chosen
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.live import LiveModel
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._views.table.columns import ItemColumns


class QuestionFacts:
    """One question's consensus and current answers."""

    def __init__(self, state: QuestionState, model: LiveModel) -> None:
        self.state, self.status, self.n_items = state, model.status, len(state.items)
        self.labelled = ~np.isin(model.status, [Status.UNLABELLED, Status.REMOVED])
        self.probability = np.where(self.labelled, model.confidence, np.nan)
        self.rows = state.answers.current_rows()
        self.item, self.worker, self.label = state.answers.codes(self.rows)
        self._probabilities = model.probabilities()

    @lazy
    def _consensus(self) -> NDArray[Any]:
        """Each item's class or, for tags, whether it has each one: (items, tags)."""
        if self.state.is_tags:
            return chosen(self._probabilities) & self.labelled[:, None]
        winner = winners(self._probabilities, self.state.classes.index())
        return np.where(self.labelled, winner, NONE)

    def consensus_of(self, key: int) -> Label | None:
        names = self.state.classes.ids
        if not self.labelled[key]:
            return None
        own = self._consensus[key]
        return tuple(compress(names, own)) if self.state.is_tags else names[own]

    def has_class(self, position: int) -> Mask:
        """Return whether each item's consensus is that class, or has that tag."""
        return self._consensus[:, position] if self.state.is_tags else self._consensus == position

    def has_no_tag(self) -> Mask:
        return self.labelled & ~self._consensus.any(axis=1)

    def consensus_ranks(self) -> Floats:
        """Return numbers that put the items in the order of the classes."""
        ranks = _ranks_of_sets(self._consensus) if self.state.is_tags else self._consensus
        return np.where(self.labelled, ranks, np.nan)

    def answer_ranks(self, worker: int) -> Floats:
        """Return the same for one worker's answers."""
        ranks, own = np.full(self.n_items, np.nan), self.worker == worker
        label = self.label[own]
        tags = self.state.is_tags
        ranks[self.item[own]] = _ranks_of_sets(self.state.tag_matrix())[label] if tags else label
        return ranks

    def gives_class(self, position: int) -> Mask:
        """Return whether each answer is that class, or has that tag."""
        if self.state.is_tags:
            return self.state.tag_matrix()[self.label, position]
        return self.label == position

    def differs(self, answers: Codes | Mask) -> Mask:
        """Return whether each of some answers is not its item's consensus."""
        item, label = self.item[answers], self.label[answers]
        if self.state.is_tags:
            other = (self.state.tag_matrix()[label] != self._consensus[item]).any(axis=1)
        else:
            other = label != self._consensus[item]
        return other & self.labelled[item]

    def items_with(self, answers: Codes | Mask) -> Mask:
        """Return whether each item has one of some answers."""
        return np.bincount(self.item[answers], minlength=self.n_items) > 0

    @lazy
    def disagreement(self) -> Floats:
        """The share of an item's answers that are not its commonest. NaN under two answers."""
        kept = self.state.project.voices()[self.worker] != NONE
        item, width = self.item[kept], int(self.label.max(initial=0)) + 1
        pairs, counts = np.unique(item * width + self.label[kept], return_counts=True)
        commonest, total = np.zeros(self.n_items, np.intp), np.bincount(item, None, self.n_items)
        np.maximum.at(commonest, pairs // width, counts)
        return np.where(total > 1, 1 - commonest / np.maximum(total, 1), np.nan)


class Facts:
    """All that the table can show. It holds views, so read it only under the project's lock."""

    def __init__(self, session: Session, items: ItemColumns) -> None:
        self.state, self.items = session.project.state, items
        items.follow(self.state)
        self.questions = [QuestionFacts(q, session.live(q)) for q in session.question_states()]
        self.status = overall_status([question.status for question in self.questions])
        self.removed = self.status == Status.REMOVED

    def among(self, keys: Iterable[int]) -> Mask:
        """Return whether each item is among some keys."""
        mask = np.zeros(len(self.status), bool)
        mask[list(keys)] = True
        return mask

    @lazy
    def workers(self) -> list[int]:
        """The workers who have a current answer, by name."""
        counts = [np.bincount(q.worker, None, len(self.state.workers)) for q in self.questions]
        has_answered = np.any(counts, axis=0)
        return [worker for worker in sort_order(self.state.workers.ids) if has_answered[worker]]

    @property
    def n_answers(self) -> Codes:
        """Each item's answers, on the question that has the most."""
        return np.max([np.bincount(q.item, None, q.n_items) for q in self.questions], axis=0)

    @property
    def disagreement(self) -> Floats:
        """Each item's disagreement, on the question that has the most."""
        return np.fmax.reduce([question.disagreement for question in self.questions])

    @property
    def priority(self) -> Floats:
        """Each item's place among those that go first, or NaN."""
        places = np.full(len(self.status), np.nan)
        places[list(self.state.priority)] = list(self.state.priority.values())
        return places


def _ranks_of_sets(holds: Mask) -> Codes:
    """Number the rows of (sets, tags): those with the first tag first, and equal rows alike."""
    ranks = np.zeros(len(holds), np.intp)
    for byte in np.packbits(~holds, axis=1).T:
        ranks = np.unique(ranks * 256 + byte, return_inverse=True)[1]
    return ranks
