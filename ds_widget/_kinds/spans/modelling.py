"""Binds spans to a model of their own, since they are no fixed set of decisions."""

from collections.abc import Sequence
from typing import Any

from ds_widget._base.questions import Label
from ds_widget._base.size_limits import Load
from ds_widget._kinds.modelling import Consensus, Modelling
from ds_widget._kinds.spans.estimate import SpanFit, among
from ds_widget._kinds.spans.scoring import SpanSpace
from ds_widget._model.answers import NONE, Codes
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence


class SpanModelling(Modelling):
    asks_each_class = True

    def space(self, labels: Sequence[Label]) -> SpanSpace:
        return SpanSpace(len(self.kind.names), labels, len(labels))

    @classmethod
    def fit_bytes(cls, load: Load) -> int:
        """It goes by the spans that were marked."""
        labels: Sequence[Any] = load.labels
        n_spans = load.n_answers * sum(map(len, labels)) // max(len(labels), 1)
        return (300 + 50 * load.n_classes) * n_spans

    def own_fit(self, evidence: Evidence, on_round: OnRound | None = None) -> SpanFit:
        return SpanFit.of(evidence, on_round)

    def consensus(self, model: Any, labels: Sequence[Label], items: Codes) -> Consensus:
        labelled = (model.n_labels[items] > 0) | (model.gold[items] != NONE)
        return among(model.labels(items), labels, labelled)
