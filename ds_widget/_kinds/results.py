"""What an estimate says, in the labels, tables and words of one kind of question.

The default suits any label. It tells mistakes class by class: found, missed, added or left off.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.flags import Flag
from ds_widget._base.ids import id_index
from ds_widget._base.policy import Policy
from ds_widget._base.questions import Label
from ds_widget._base.records import STATUS_NAMES, Status
from ds_widget._base.wording import sureness
from ds_widget._kinds.facts import AnswerFacts, Rows
from ds_widget._kinds.modelling import Consensus
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import TIE, rows_at
from ds_widget._model.live import LiveModel

if TYPE_CHECKING:
    from ds_widget._kinds.kind import Kind

_IN_PLAY = 0.02  # the least probability that is worth a mention
OUTCOMES = ("found", "missed", "added", "left_off")
Figures = Mapping[str, float]  # a worker's further columns in `workers()`


class WorkerFigure(NamedTuple):
    """A further column of `workers()` that the report shows."""

    column: str
    title: str
    text: Callable[[float], str]


class Objection(NamedTuple):
    """What the workers hold against an item's gold."""

    probability: float
    words: str  # what follows "the workers"


class Results:
    """`labels` are the coded labels that have been given, in the order of their codes."""

    # The dashboard and the report draw what a kind has of: "confusion" or "outcomes", "leniency",
    # "precision".
    views: ClassVar[frozenset[str]] = frozenset({"outcomes"})
    worker_figures: ClassVar[tuple[WorkerFigure, ...]] = ()
    reads_facts: ClassVar[bool] = False  # it has results from `AnswerFacts`, with no model
    flags: ClassVar[tuple[Flag, ...]] = ()  # that `with_habits` may raise
    figures_mean: ClassVar[str] = ""
    exports: ClassVar[Mapping[str, tuple[str, str]]] = {}  # its own tables, with a title and a hint

    def __init__(self, kind: "Kind", labels: Sequence[Label]) -> None:
        self.kind, self.labels = kind, labels
        self.modelling = kind.modelling(kind)
        self.classes = id_index(kind.names)

    # Labels

    def consensus(self, model: LiveModel, items: Codes) -> Consensus:
        return self.modelling.consensus(model, self.labels, items)

    def named(self, found: Consensus) -> Any:
        """Return a column of labels as users see them, missing where there is none."""
        labels = np.fromiter((*map(self.kind.named, found.labels), None), object)
        return labels[found.codes]

    def holds(self, found: Consensus) -> Mask:
        """Return whether each label holds each class: (items, classes)."""
        holds = np.zeros((len(found.labels) + 1, len(self.classes)), bool)
        for code in np.unique(found.codes[found.codes != NONE]).tolist():
            holds[code, self.kind.classes_in(found.labels[code])] = True
        return holds[found.codes]

    def counts_by_class(self, found: Consensus, groups: Codes, n_groups: int) -> Codes:
        """Count the labels that hold each class, in each of some groups: (classes, groups)."""
        known, n_labels = found.codes != NONE, len(found.labels)
        cells = found.codes[known] * n_groups + groups[known]
        counts = np.bincount(cells, minlength=n_labels * n_groups).reshape(n_labels, n_groups)
        used = np.flatnonzero(counts.any(axis=1))
        return self.holds(Consensus(used, found.labels)).T.astype(np.intp) @ counts[used]

    # Tables

    def consensus_table(self, model: LiveModel, items: Codes, index: pd.Index) -> pd.DataFrame:
        """Return the rows of `consensus()` for some items."""
        probabilities = rows_at(model.probabilities(), items)
        estimate = probabilities, model.n_labels[items], model.status[items]
        return self.table_from(index, *estimate, model.policy)

    def table_from(
        self, index: pd.Index, probabilities: Floats, n_labels: Codes, status: Codes, policy: Policy
    ) -> pd.DataFrame:
        """Return the same from a model's probabilities."""
        labelled = status != Status.UNLABELLED
        found = self._leading(probabilities, labelled)
        columns = {
            "label": self.named(found),
            "probability": np.where(labelled, self._confidence(probabilities), np.nan),
            "n_annotations": n_labels,
            "status": pd.Index(STATUS_NAMES).take(status),
            "tie": labelled & self._tied(probabilities),
        }
        return pd.DataFrame(columns | self._further(probabilities, found.codes, policy), index)

    def probabilities(self, model: LiveModel, items: Codes) -> Floats:
        """Return how likely each item's label is to hold each class: (items, classes)."""
        probabilities = rows_at(model.probabilities(), items)
        if self.modelling.by_class:
            return probabilities
        every = Consensus(np.arange(len(self.labels)), self.labels)
        return probabilities[:, : len(self.labels)] @ self.holds(every)

    def without_gold(self, model: LiveModel) -> tuple[Codes, Consensus, Floats]:
        """Return the items with gold at the fit, the workers' label and its probability."""
        fit = model.fit
        pinned = np.flatnonzero(fit.evidence.gold != NONE)
        found = self._leading(fit.held_out, fit.votes.n_labels[pinned] > 0)
        return pinned, found, np.where(found.codes != NONE, self._confidence(fit.held_out), np.nan)

    def _leading(self, probabilities: Floats, labelled: Mask) -> Consensus:
        found = self.modelling.leading(probabilities, self.labels)
        return Consensus(np.where(labelled, found.codes, NONE), found.labels)

    def _confidence(self, probabilities: Floats) -> Floats:
        best: Floats = probabilities.max(axis=1, initial=0)
        return best

    def _tied(self, probabilities: Floats) -> Mask:
        tied: Mask = (probabilities >= self._confidence(probabilities)[:, None] - TIE).sum(1) > 1
        return tied

    def _further(self, probabilities: Floats, codes: Codes, policy: Policy) -> dict[str, Any]:
        """Return the columns of `consensus()` that only this kind has."""
        return {}

    # Workers' mistakes

    def mistake_axes(self) -> tuple[pd.Index, pd.Index]:
        """Return the rows and the columns of `confusion_matrix()`."""
        return self.classes.rename(self.kind.terms.one), pd.Index(OUTCOMES, name="outcome")

    def mistake_cells(self, true: Consensus, given: Codes) -> tuple[Codes, Codes, Codes]:
        """Return the cells of that table in which answers fall: the answer, the row, the column."""
        outcome = 2 * ~self.holds(true) + ~self.holds(Consensus(given, self.labels))
        answer, row = np.indices(outcome.shape).reshape(2, -1)
        return answer, row, outcome.ravel()

    def mistake_counts(self, model: LiveModel, workers: Codes) -> Floats:
        """Return some workers' expected counts in that table, together."""
        if self.modelling.by_class:
            return model.confusion_counts(workers)
        answers = model.index.answers_on(np.flatnonzero(model.n_labels > 1))[1]
        items = np.flatnonzero(model.n_labels > 1)[answers.item]
        own, counts = np.isin(answers.worker, workers), np.zeros((len(self.classes), len(OUTCOMES)))
        cells = self.mistake_cells(self.consensus(model, items[own]), answers.label[own])
        np.add.at(counts, cells[1:], 1)
        return counts

    def mistake_shares(self, model: LiveModel, worker: int) -> Floats:
        """Return how often a worker's answer falls in each cell, of those in which it could."""
        if self.modelling.by_class:
            return model.confusion_of(worker)
        pairs = self.mistake_counts(model, np.array([worker])).reshape(-1, 2) + 0.5
        shares: Floats = (pairs / pairs.sum(axis=1, keepdims=True)).reshape(len(self.classes), -1)
        return shares

    # From the answers and the items themselves

    def read_items(self, rows: Rows) -> Any:
        """Return what the methods below need of the items. It is kept until they change."""
        return None

    def with_habits(self, workers: pd.DataFrame, facts: AnswerFacts) -> pd.DataFrame:
        """Return `workers()` with further figures and flags."""
        return workers

    def turns(self, facts: AnswerFacts) -> Floats | None:
        """Return a number from 0 to 1 for each item. The highest unlabelled ones come first."""
        return None

    def ranking(self, facts: AnswerFacts) -> tuple[pd.DataFrame, list[str]]:
        """Return `ranking()` and its notices."""
        raise InputError("Only the systems behind a Pair are ranked, and this question is none.")

    def export_table(self, name: str, contents: Sequence[Any], labels: pd.Series) -> pd.DataFrame:
        """Return one of `exports`, from some items' content and their consensus."""
        raise KeyError(name)

    def training_table(self, contents: pd.DataFrame, labels: pd.Series) -> pd.DataFrame | None:
        """Return `training_data()`, if trainers want another shape than content and label."""
        return None

    # Words

    def odds(self, model: LiveModel, item: int, content: Any = None) -> str:
        """Say between which labels an item is in doubt."""
        shares = model.probabilities()[item, : len(self.labels)]
        leading = np.argsort(-shares, kind="stable")[:2].tolist()
        return ", ".join(
            f"{self.quoted(self.labels[c], content)} {sureness(shares[c])}" for c in leading
        )

    def details(self, model: LiveModel, item: int) -> list[str]:
        """Return what the dashboard says of an item, beyond its label and probability."""
        return []

    def _classes_in_play(self, shares: Floats) -> list[str]:
        """Name each class that is worth a mention, with its probability."""
        odds = zip(self.kind, shares.tolist(), strict=True)
        return [f"{name}: {sureness(share)}" for name, share in odds if share >= _IN_PLAY]

    def objections(self, model: LiveModel, gold: Codes, least: float) -> dict[int, Objection]:
        """Return the items whose `gold` the workers deny with at least that probability."""
        pinned, found, sure = self.without_gold(model)
        denied = (found.codes != gold[pinned]) & (gold[pinned] != NONE) & (sure >= least)
        return {
            int(pinned[at]): Objection(
                sure[at], f"say {self.quoted(found.labels[found.codes[at]])}"
            )
            for at in np.flatnonzero(denied)
        }

    def quoted(self, coded: Label, content: Any = None) -> str:
        return f"“{self.kind.describe(self.kind.named(coded), content)}”"

    @classmethod
    def target_of(cls, policy: Policy) -> str:
        """Name what further answers must be likely to keep, for an item to be done."""
        return "its label"

    @classmethod
    def habit(cls, figures: Figures) -> str:
        """Return a few words on a worker's further figures, if they are worth a look."""
        return ""

    @classmethod
    def about_worker(cls, figures: Figures) -> str:
        """Return a sentence with all of a worker's further figures."""
        return ""
