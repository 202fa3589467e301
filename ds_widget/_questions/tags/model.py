"""The live model of tags."""

from collections.abc import Sequence

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import blocks
from ds_widget._model.evidence import Evidence
from ds_widget._model.live import LiveModel
from ds_widget._model.scoring import BLOCK
from ds_widget._model.workers.marks import CHECKED
from ds_widget._questions.tags.evidence import TagEvidence
from ds_widget._questions.tags.marks import TagRatings
from ds_widget._questions.tags.scoring import TagScorer, sureness_of
from ds_widget._questions.tags.tuning import TAG_TUNING

OUTCOMES = "found", "missed", "added", "left_off"  # a present tag, twice; an absent tag, twice


class TagsModel(TagScorer, LiveModel):
    """A `LiveModel` whose classes are tags, and whose labels are sets of them.

    An item's confidence is that of its least sure tag, so it is done when all are sure enough. Its
    `rivals` name that tag.
    """

    ratings = TagRatings

    def know_sets(self, sets: Mask) -> None:
        """Take the question's sets (labels, tags), once an answer or gold has added one."""
        self.counts.sets, self.index.n_classes = sets, len(sets)

    def catch_up(self, evidence: Evidence, changes: Codes) -> None:
        assert isinstance(evidence, TagEvidence)
        self.know_sets(evidence.sets)
        super().catch_up(evidence, changes)

    def chance_right(self) -> Floats:
        """All of an item's tags have to be right."""
        chance: Floats = sureness_of(self.probabilities()).prod(axis=1)
        return chance

    def confusion_counts(self, workers: Sequence[int] | Codes) -> Floats:
        """Sum the expected `OUTCOMES` (tags, 4) of some workers' answers that can be checked."""
        self._published()
        index, counts = self.index, np.zeros((self.n_classes, len(OUTCOMES)))
        rows = index.by_worker.gather(np.asarray(workers, np.intp))[0]
        rows = rows[self._marks.marks[rows, CHECKED] > 0]
        for part in blocks(len(rows), self.n_classes, BLOCK):
            absent, present = np.hsplit(self.belief[index.item[rows[part]]], 2)
            ticked = self.sets[index.label[rows[part]]]
            outcomes = present * ticked, present * ~ticked, absent * ticked, absent * ~ticked
            counts += np.sum(outcomes, axis=1).T
        return counts

    def confusion_of(self, worker: int) -> Floats:
        """Return the `OUTCOMES` as shares of the items with each tag, and of those without it.

        One item of a stranger's is added to each, so an unseen tag shows a stranger.
        """
        found, added = TAG_TUNING.stranger_recall, TAG_TUNING.stranger_false
        added_by_tag = added * self.parameters.workers.use
        stranger = np.broadcast_arrays(found, 1 - found, added_by_tag, 1 - added_by_tag)
        counts = self.confusion_counts([worker]) + np.transpose(stranger)
        by_state = counts.reshape(-1, 2, 2)
        shares: Floats = (by_state / by_state.sum(axis=2, keepdims=True)).reshape(counts.shape)
        return shares

    def tick_chances(self, workers: Codes) -> Floats:
        """Return P(tick) where a tag is absent and where it is present: (workers, 2, tags)."""
        rates = self.parameters.workers
        if not self.index.n_workers:  # then they are all strangers
            no_counts = np.zeros((len(workers), 2, self.n_classes))
            return rates.of_workers(np.array([NONE])).chances(slice(None), no_counts, no_counts)
        return self.counts.chances(rates, workers)

    def sharpness_of(self, worker: int) -> Floats:
        """Return how well a worker tells whether each tag is present; last, for NONE, the best."""
        absent, present = self.tick_chances(np.array([worker]))[0]
        overlap = np.sqrt(absent * present) + np.sqrt((1 - absent) * (1 - present))
        hellinger = np.sqrt(np.maximum(1 - overlap, 0))
        return np.append(hellinger, hellinger.max())

    def _leaders(self, probabilities: Floats) -> tuple[Floats, Codes]:
        sureness = sureness_of(probabilities)
        return sureness.min(axis=1), sureness.argmin(axis=1)
