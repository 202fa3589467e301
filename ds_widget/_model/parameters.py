"""What a fit has learnt, apart from its beliefs about the items."""

from dataclasses import dataclass, replace

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.evidence import recode
from ds_widget._model.priors import ItemPrior
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers.confusion import ConfusionPrior


@dataclass(frozen=True)
class Parameters:
    """The slow parts of the model. They stay as they are from one fit to the next."""

    workers: ConfusionPrior
    prior: ItemPrior
    leader: Codes  # (workers,): whom each one repeats, or NONE
    share: Floats  # (workers,): how often they do
    copies: Mask  # (workers,): whether that is sure enough for a flag
    information: Floats  # (workers,): in one answer of a person
    n_anchors: int  # items with gold or two people, which can show who is right
    agreement: float  # of two people on an item, on average
    correlation: float = 0.0  # between answers on one item, as far as they show it
    gold_temperature: float = 1.0

    def of_workers(self, workers: Codes) -> "Parameters":
        """Return the parameters of some workers, in this order. NONE adds a stranger."""
        known, n_classes = self.information > 1e-6, len(self.prior.class_shares)
        usual = self.information[known].mean() if known.any() else 1.0
        skill = np.append(self.workers.skill, TUNING.stranger_skill * n_classes)[workers]
        bias = np.vstack([self.workers.bias, np.ones(n_classes)])[workers]
        return replace(
            self,
            workers=replace(self.workers, skill=skill, bias=bias),
            prior=replace(self.prior, weight=np.append(self.prior.weight, 0)[workers]),
            leader=recode(np.append(self.leader, NONE)[workers], workers[workers != NONE]),
            share=np.append(self.share, 0)[workers],
            copies=np.append(self.copies, False)[workers],
            information=np.append(np.where(known, self.information, usual), usual)[workers],
        )

    def of_classes(self, classes: Codes) -> "Parameters":
        """Return the parameters with the classes in this order."""
        prior = self.prior
        prior = replace(
            prior,
            class_shares=prior.class_shares[classes],
            intercept=prior.intercept[classes],
            class_trust=prior.class_trust[classes],
        )
        workers = replace(self.workers, bias=self.workers.bias[:, classes])
        return replace(self, workers=workers, prior=prior)
