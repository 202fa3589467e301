"""`aggregate` for tags."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ds_widget._aggregate.auto import fit_auto, outcome
from ds_widget._aggregate.base import Estimator, coded_probabilities
from ds_widget._aggregate.tables.coding import Coded, tag_matrix
from ds_widget._aggregate.tables.tags import tag_consensus_table
from ds_widget._base.ids import id_index
from ds_widget._base.policy import Policy
from ds_widget._kinds.tags.kind import Tags
from ds_widget._kinds.tags.space import TagSpace, sureness_of
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.evidence import Evidence, Team
from ds_widget._model.status import VoteCounts, statuses


def aggregate_tags(
    coded: Coded, tags: Tags, gold: Codes, team: Team, estimator: Estimator | None
) -> pd.DataFrame:
    """Return the consensus of answers whose classes are tuples of tags."""
    names, sets = id_index(tags.names), tag_matrix(coded.classes, tags)
    if estimator is None:
        evidence = Evidence(TagSpace.of(sets), coded.answers, gold, team)
        fit = fit_auto(evidence, (coded.items, coded.workers, names))
        probabilities, sureness, votes = outcome(fit)
    else:
        probabilities = np.column_stack([_alone(estimator, coded, holds) for holds in sets.T])
        probabilities[gold != NONE] = sets[gold[gold != NONE]]
        votes = VoteCounts.plain(coded.answers.per_item())
        sureness = sureness_of(probabilities).min(axis=1)
    status = statuses(sureness, votes, gold, Policy())
    return tag_consensus_table(coded.items, names, probabilities, votes.n_labels, status)


def _alone(estimator: Estimator, coded: Coded, holds: Mask) -> Floats:
    """Run an estimator on one tag, as two classes. `holds` says which labels have the tag."""
    ticked = holds[coded.answers.label].astype(np.intp)
    if len(np.unique(ticked)) < 2:
        return np.where(coded.answers.per_item() > 0, float(ticked.any()), 0.5)
    answers = replace(coded.answers, label=ticked, n_classes=2)
    two_classes = replace(coded, answers=answers, classes=pd.Index([False, True]))
    return coded_probabilities(estimator, two_classes)[:, 1]
