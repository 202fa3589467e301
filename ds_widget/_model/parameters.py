"""What a fit has learnt, apart from its beliefs about the items."""

from dataclasses import dataclass, field, replace

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.nearness import Nearness
from ds_widget._model.priors import ItemPrior
from ds_widget._model.workers.confusion import ConfusionPrior


@dataclass(frozen=True)
class Parameters:
    """The slow parts of the model. They stay as they are from one fit to the next."""

    workers: ConfusionPrior
    prior: ItemPrior
    leader: Codes  # (workers,): whom each one repeats, or NONE
    share: Floats  # (workers,): how often they do
    copies: Mask  # (workers,): whether that is sure enough for a flag
    n_anchors: int  # items with gold or two people, which can show who is right
    agreement: float  # of two people on an item, on average
    correlation: float = 0.0  # between answers on one item, as far as they show it
    gold_temperature: float = 1.0
    nearness: Nearness = field(default_factory=Nearness)
    upheld: bool = False  # whether a person's answer stands wherever it is the only vote

    @property
    def n_classes(self) -> int:
        """The number of classes between which a worker decides."""
        return len(self.prior.class_shares)

    def of_workers(self, workers: Codes) -> "Parameters":
        """Return the parameters of some workers, in this order. NONE adds a stranger."""
        leader = np.append(self.leader, NONE)[workers]
        return replace(
            self,
            workers=self.workers.of_workers(workers),
            prior=self.prior.of_workers(workers),
            leader=np.append(np.argsort(workers[workers != NONE]), NONE)[leader],
            share=np.append(self.share, 0)[workers],
            copies=np.append(self.copies, False)[workers],
        )
