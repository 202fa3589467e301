"""The answers and the live model at one moment, as arrays with a place for each item."""

from collections.abc import Iterable

import numpy as np

from ds_widget._aggregate.tables.several import overall_status
from ds_widget._base.ids import sort_order
from ds_widget._base.lazy import lazy
from ds_widget._base.records import Status
from ds_widget._kinds.modelling import Consensus
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.live import LiveModel
from ds_widget._state.estimates import consensus_of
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
        self._model = model

    @lazy
    def _consensus(self) -> Consensus:
        found = consensus_of(self.state, self._model)
        return Consensus(np.where(self.labelled, found.codes, NONE), found.labels)

    @lazy
    def _classes(self) -> list[list[int]]:
        """The classes in each label that is an answer or a consensus, by the label's code."""
        return list(map(self.state.kind.classes_in, self._consensus.labels))

    @lazy
    def _ranks(self) -> Floats:
        """Each label's place by its classes, where one with none is last. NONE gets NaN."""
        keys = [(*classes, np.inf) for classes in self._classes]
        return np.append(np.argsort(sorted(range(len(keys)), key=keys.__getitem__)), np.nan)

    def _holding(self, position: int | None) -> Mask:
        """Return whether each label holds a class or, for None, no class. NONE does neither."""
        holds = [not own if position is None else position in own for own in self._classes]
        return np.array([*holds, False])

    def consensus_in_words(self, key: int) -> str | None:
        (codes, labels), kind = self._consensus, self.state.kind
        if codes[key] == NONE:
            return None
        return kind.describe(kind.named(labels[codes[key]]), self.state.content_for(key))

    def has_class(self, position: int | None) -> Mask:
        """Return whether each item's consensus holds that class or, for None, no class."""
        return self._holding(position)[self._consensus.codes]

    def consensus_ranks(self) -> Floats:
        """Return numbers that put the items in the order of the classes."""
        return self._ranks[self._consensus.codes]

    def answer_ranks(self, worker: int) -> Floats:
        """Return the same for one worker's answers."""
        ranks, own = np.full(self.n_items, np.nan), self.worker == worker
        ranks[self.item[own]] = self._ranks[self.label[own]]
        return ranks

    def gives_class(self, position: int) -> Mask:
        """Return whether each answer holds that class."""
        return self._holding(position)[self.label]

    def differs(self, answers: Codes | Mask) -> Mask:
        """Return whether each of some answers is not its item's consensus."""
        item = self.item[answers]
        other: Mask = self.label[answers] != self._consensus.codes[item]
        return other & self.labelled[item]

    def items_with(self, answers: Codes | Mask) -> Mask:
        """Return whether each item has one of some answers."""
        return np.bincount(self.item[answers], minlength=self.n_items) > 0

    @lazy
    def disagreement(self) -> Floats:
        """The share of an item's answers that are not its commonest. NaN under two answers."""
        kept = self.state.project.vote_groups()[self.worker] != NONE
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
