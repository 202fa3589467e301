"""A project of one kind, with simulated workers who mostly give each item its true label."""

import pandas as pd

import ds_widget as dsw
from ds_widget._state.mirroring import turned
from tests.work.support import frame

N_ITEMS, N_ANSWERED = 26, 24
DISPUTED = 0  # the item on which all three differ


class Job:
    """The kind is a project's only question, or the second of two."""

    def __init__(self, sample, folder, *, beside_another):
        self.sample, self.kind, self.labels = sample, sample.kind, sample.labels
        self.folder, self.beside_another, self._open = folder, beside_another, []

    def new(self, name="p.dsw"):
        """Return the kind's question in a project that has items and no answers."""
        questions = {"label": self.kind}
        if self.beside_another:
            questions = {"topic": ["this", "that"], "own": self.kind}
        items = {item: self.sample.item(item) for item in range(N_ITEMS)}
        return self.open(name, items=items, questions=questions, policy=dsw.Policy(max_labels=3))

    def open(self, name="p.dsw", **declared):
        self.whole = dsw.Project(self.folder / name, **declared)
        self._open.append(self.whole)
        return self.whole.question("own") if self.beside_another else self.whole

    def answered(self):
        project = self.new()
        project.record_many(self.answers())
        return project

    def truth(self, item):
        return self.labels[item % 3]

    def answers(self):
        """Ann and Bob are always right, but on one item, and Cy is wrong on a quarter."""
        slips = {"ann": (), "bob": (DISPUTED,), "cy": range(DISPUTED, N_ANSWERED, 4)}
        return frame(
            *(
                (item, worker, self.truth(item + turn * (item in wrong)))
                for item in range(N_ANSWERED)
                for turn, (worker, wrong) in enumerate(slips.items())
            )
        )

    def has_the_truth(self, consensus):
        """Whether a consensus has the true label on every answered item that is not disputed."""
        labels = consensus["label"]
        return all(labels[item] == self.truth(item) for item in range(1, N_ANSWERED))

    def coded(self, label):
        return self.kind.check(label, self.kind.code_of)

    def as_saved(self, project, label):
        """Return what a label that was given on a card means in the row's own order."""
        mirrored = project.annotations().get("shown_mirrored", pd.Series()).any()
        return turned(self.kind, label, mirrored)

    def close(self):
        for project in self._open:
            project.close()


def same_tables(one, other):
    for table in ("annotations", "consensus", "workers"):
        pd.testing.assert_frame_equal(getattr(one, table)(), getattr(other, table)())
