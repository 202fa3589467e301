"""What a fit has learnt, apart from its beliefs about the items."""

from dataclasses import dataclass, replace

from ds_widget._model.answers import Codes
from ds_widget._model.copying import Copying
from ds_widget._model.llm_prior import ItemPrior
from ds_widget._model.workers.confusion import WorkerPrior


@dataclass(frozen=True)
class Parameters:
    """The slow parts of the model. They stay as they are from one fit to the next."""

    workers: WorkerPrior
    prior: ItemPrior
    copying: Copying
    n_anchors: int  # items with gold or two people, which can show who is right
    agreement: float  # of two people on a decision, on average
    discord: float  # rises from 0 as that falls from weak to what chance would give
    shared_mistakes: float = 0.0  # how much more often than stated gold finds a sure decision wrong

    @property
    def chance(self) -> float:
        """The agreement of two people who guess."""
        return float((self.prior.use**2).sum() / len(self.prior.use))

    def of_workers(self, workers: Codes) -> "Parameters":
        """Return the parameters of some workers, in this order. NONE adds a stranger."""
        return replace(
            self,
            workers=self.workers.of_workers(workers),
            prior=self.prior.of_workers(workers),
            copying=self.copying.of_workers(workers),
        )
