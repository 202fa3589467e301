import tempfile
from pathlib import Path

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import ds_widget as dsw
from tests.project.support import answers_of, frame, in_memory

items, workers, labels = st.integers(0, 5), st.sampled_from("abc"), st.sampled_from("xyz")


class Labelling(RuleBasedStateMachine):
    """Plays a project against a plain list of the answers that were not retracted."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / "p.db"
        self.project = dsw.Project(self.path, items=list("012345"), classes=list("xyz"))
        self.standing = []

    def teardown(self):
        self.project.close()
        self.folder.cleanup()

    @rule(item=items, worker=workers, label=labels)
    def record(self, item, worker, label):
        self.standing.append(self.project.record(item, worker=worker, label=label))

    @precondition(lambda self: self.standing)
    @rule(pick=st.integers(0), label=labels)
    def change(self, pick, label):
        earlier = self.standing[pick % len(self.standing)]
        self.record(earlier.item_id, earlier.worker, label)

    @precondition(lambda self: self.standing)
    @rule(pick=st.integers(0))
    def retract(self, pick):
        self.project.retract(self.standing.pop(pick % len(self.standing)).id)

    @rule(item=items, label=st.none() | labels)
    def gold(self, item, label):
        self.project.clear_gold(item) if label is None else self.project.set_gold(item, label)

    @rule()
    def reopen(self):
        self.project.close()
        self.project = dsw.Project(self.path)

    @invariant()
    def running_statistics_equal_a_recount(self):
        expected = {(a.item_id, a.worker): a.label for a in self.standing}
        assert answers_of(self.project) == expected
        counts = [sum(item == i for item, _ in expected) for i in range(6)]
        assert self.project.live.consensus()["n_annotations"].tolist() == counts
        assert self.project._session.live().discrepancy() < 1e-8


TestLabelling = Labelling.TestCase
TestLabelling.settings = settings(max_examples=15, stateful_step_count=30)


@settings(max_examples=20)
@given(st.dictionaries(st.tuples(items, workers), labels, min_size=1), st.randoms())
def test_the_full_fit_ignores_order_and_equals_aggregate(answers, random):
    rows = [(item, worker, label) for (item, worker), label in answers.items()]
    rows += [(6, "d", "x"), (7, "d", "y"), (8, "d", "z")]  # so that no class is unused
    expected = dsw.aggregate(frame(*rows))
    random.shuffle(rows)
    project = in_memory(9, classes=random.sample("xyz", 3))
    for item, worker, label in rows:
        project.record(item, worker=worker, label=label)
    for result in (project.consensus().loc[expected.index], dsw.aggregate(project.annotations())):
        pd.testing.assert_frame_equal(result, expected, check_exact=True)
