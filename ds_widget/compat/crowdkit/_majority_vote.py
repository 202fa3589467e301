"""crowd-kit's majority vote, which can weigh workers by their skill."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.coding import Coded
from ds_widget._aggregate.tables.items import winners
from ds_widget._base.errors import InputError, listing
from ds_widget._base.frames import Frame
from ds_widget._model.answers import Floats
from ds_widget._model.published.dawid_skene import vote_shares
from ds_widget.compat.crowdkit._coding import by_id, code, results

ON_MISSING = ("error", "ignore", "value")


@dataclass(eq=False)
class MajorityVote:
    """The class with the most votes, or the most skill. Sets `labels_`, `probas_`, `skills_`.

    Args:
        default_skill: The skill of a worker who is not in `skills`.
        on_missing_skill: What becomes of such a worker: "error", "ignore", or "value", which
            gives them `default_skill`.
    """

    default_skill: float | None = None
    on_missing_skill: str = "error"

    def fit(self, data: Frame, skills: pd.Series | None = None) -> Self:
        """Count the votes.

        Args:
            data: A frame of `task`, `worker` and `label`.
            skills: The weight of each worker's votes, indexed by worker.
        """
        coded = code(data, sort=True)
        answers, weights = coded.answers, None
        if skills is not None:
            weights = self._weights(coded, by_id(skills, "skills", "worker"))[answers.worker]
            known = ~np.isnan(weights)
            answers, weights = answers.take(known), weights[known]
            if (unheard := answers.per_item() == 0).any():
                raise InputError(
                    f"No worker on these tasks has a skill: {listing(coded.items[unheard])}. "
                    'Add their skills, or use on_missing_skill="value".'
                )
        shares = vote_shares(answers, weights)
        self.probas_, self.labels_ = results(coded, shares)
        best = winners(shares, coded.classes)
        agrees = pd.Series(answers.label == best[answers.item], name="skill")
        accuracy = agrees.groupby(answers.worker).mean()
        self.skills_ = accuracy.set_axis(coded.workers.take(accuracy.index.to_numpy()))
        return self

    def fit_predict(self, data: Frame, skills: pd.Series | None = None) -> pd.Series:
        """Return each task's label, after `fit` on `data` and `skills`."""
        return self.fit(data, skills).labels_

    def fit_predict_proba(self, data: Frame, skills: pd.Series | None = None) -> pd.DataFrame:
        """Return each class's share of each task's vote.

        It first calls `fit` on `data` and `skills`.
        """
        return self.fit(data, skills).probas_

    def _weights(self, coded: Coded, skills: pd.Series) -> Floats:
        """Return each worker's weight, NaN for one who is ignored."""
        if self.on_missing_skill not in ON_MISSING:
            raise InputError(
                f"on_missing_skill is {self.on_missing_skill!r}. Use one of {listing(ON_MISSING)}."
            )
        if (self.on_missing_skill == "value") != (self.default_skill is not None):
            raise InputError('Give default_skill together with on_missing_skill="value".')
        try:
            weights = skills.reindex(coded.workers).to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"The skills must be numbers ({error}).") from error
        missing = np.isnan(weights)
        if self.on_missing_skill == "error" and missing.any():
            raise InputError(
                f"These workers have no skill: {listing(coded.workers[missing])}. "
                'Add them, or set on_missing_skill to "ignore" or "value".'
            )
        if self.default_skill is None:
            return weights
        return np.where(missing, self.default_skill, weights)
