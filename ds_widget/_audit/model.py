"""The live model of an audited question. The full fit is read through it too."""

from copy import copy

import numpy as np

from ds_widget._audit.recalibration import recalibrations
from ds_widget._audit.sample import Sample, unaided, votes_on
from ds_widget._audit.tuning import AUDIT
from ds_widget._base.policy import Policy
from ds_widget._estimators.auto import model_of
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.beliefs import by_class
from ds_widget._model.fit import Fit
from ds_widget._model.live import LiveModel
from ds_widget._model.scoring import ItemScores
from ds_widget._model.workers.marks import RIGHT, Marks
from ds_widget._questions.tags import TagEvidence, TagsModel
from ds_widget._questions.tags.em import as_states
from ds_widget._questions.tags.scoring import TagScores


def audited_model(fit: Fit, policy: Policy, sample: Sample) -> LiveModel:
    """Return the live model that starts from a fit, recalibrated if the sample is large enough."""
    sample = sample.answered_in(fit)
    if len(sample.items) < AUDIT.least_answers:
        return model_of(fit, policy)
    kind = AuditedTagsModel if isinstance(fit.evidence, TagEvidence) else AuditedModel
    return kind(fit, policy, sample)


class AuditedModel(LiveModel):
    """Judges items as any live model does, and then corrects the result by the audit.

    The correction does not feed back into the workers' counts.
    """

    def __init__(self, fit: Fit, policy: Policy, sample: Sample) -> None:
        super().__init__(fit, policy)
        stated = unaided(fit)[sample.items]
        self.recalibration = recalibrations(fit, sample, stated)[0]
        # How far workers are rated by the recalibrated probabilities, and not by the beliefs.
        self.reliance = len(sample.items) / (len(sample.items) + AUDIT.shared_answers)
        self.corrections = self._corrections(sample, stated)
        self._unpublished.update(range(self.index.n_items))
        self._published()

    def score(self, items: Codes) -> ItemScores:
        return AuditedScores(self, items)

    def _corrections(self, sample: Sample, stated: Floats) -> Floats:
        """Return what each worker's answers earn beyond what the probabilities expect of them."""
        votes, credit = votes_on(self.fit, sample.items), self.parameters.nearness.credit
        expected = self.recalibration.apply(stated, votes)
        real = sample.truth[:, None] == np.arange(self.n_classes)
        answers = votes.answers
        excess = credit(real - expected)[answers.item, answers.label]
        shared = np.zeros(answers.n_workers)
        for rows, kind in (votes.by_person, self.team.people), (votes.by_model, self.team.models):
            # Answers on one item stand or fall together, so it is the items that count.
            n = len(np.unique(answers.item[rows]))
            shared[kind] = excess[rows].sum() / max(rows.sum(), 1) * n / (n + AUDIT.shared_answers)
        own = answers.per_worker(excess - shared[answers.worker])
        corrections: Floats = shared + own / (answers.per_worker() + AUDIT.own_answers)
        return corrections


class AuditedScores(ItemScores):
    """What an audited model makes of some items."""

    _scorer: AuditedModel

    def probabilities(self) -> Floats:
        stated = super().probabilities()
        free = (self.votes.evidence.gold == NONE) & (self.votes.n_votes > 0)
        return np.where(free[:, None], self._scorer.recalibration.apply(stated, self.votes), stated)

    def marks(self, probabilities: Floats) -> Marks:
        model, judge = self._scorer, copy(self)
        belief, recalibrated = self._comparable(probabilities)
        judge.belief = belief + model.reliance * (recalibrated - belief)
        marks = super(AuditedScores, judge).marks(probabilities)
        # A worker who has joined since has no correction.
        worker = np.minimum(self.votes.answers.worker, len(model.corrections))
        marks[:, RIGHT] += np.append(model.corrections, 0)[worker] * ~self.votes.is_gold
        return marks

    def _comparable(self, probabilities: Floats) -> tuple[Floats, Floats]:
        """Return the beliefs and the probabilities in one shape."""
        return by_class(self.belief, probabilities.shape[1]), probabilities


class AuditedTagsModel(AuditedModel, TagsModel):
    """The same for tags, where workers are rated by the recalibrated probabilities alone."""

    def score(self, items: Codes) -> TagScores:
        return AuditedTagScores(self, items)

    def _corrections(self, sample: Sample, stated: Floats) -> Floats:
        return np.zeros(0)


class AuditedTagScores(AuditedScores, TagScores):
    """What an audited model makes of some items' tags."""

    _scorer: AuditedTagsModel

    def _comparable(self, probabilities: Floats) -> tuple[Floats, Floats]:
        return self.belief, as_states(probabilities)
