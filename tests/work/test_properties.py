import tempfile
import warnings
from pathlib import Path

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import ds_widget as dsw
from tests.model.streams import discrepancy
from tests.state.helpers import interrupted
from tests.work.support import answers_of, frame, in_memory

items, workers, labels = st.integers(0, 5), st.sampled_from("abcd"), st.sampled_from("xyz")
picks = st.integers(0, 99)


class Labelling(RuleBasedStateMachine):
    """Plays a project against a plain list of the answers that were not retracted."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / "p.db"
        self.classes = list("wxyz")
        self.project = dsw.Project(self.path, items=list("012345"), classes=self.classes)
        self.standing = []  # id, item, worker, label
        self.merged = {}  # a worker's old name to the present one
        self.met = set()
        self.tracebacks = []
        self.n_names = 0

    def teardown(self):
        self.project.close()
        self.folder.cleanup()

    def label(self, pick):
        return self.classes[pick % len(self.classes)]

    def new_name(self):
        self.n_names += 1
        return f"name {self.n_names}"

    def note_saved(self, item, worker, label):
        worker = self.merged.get(worker, worker)
        saved = self.project.annotations().set_index(["item_id", "worker"])
        self.standing.append((int(saved.loc[(item, worker), "id"]), item, worker, label))
        self.met.add(worker)

    def replace(self, old, new):
        self.standing = [
            (id, item, *(new if n == old else n for n in names))
            for id, item, *names in self.standing
        ]

    @rule(item=items, worker=workers, pick=picks)
    def record(self, item, worker, pick):
        self.project.record(item, worker=worker, label=self.label(pick))
        self.note_saved(item, worker, self.label(pick))

    @rule(item=items, worker=workers, pick=picks, moment=st.integers(0, 400))
    def record_and_press_stop(self, item, worker, pick, moment):
        before, label = len(self.project.events()), self.label(pick)
        self.tracebacks.append(
            interrupted(lambda: self.project.record(item, worker=worker, label=label), moment)
        )
        with dsw.Project(self.path) as colleague:
            if len(colleague.events()) > before:
                self.note_saved(item, worker, label)
            colleague.set_guidelines(self.new_name())  # which needs the lock

    @rule(
        answers=st.dictionaries(items, picks, min_size=1), moment=st.none() | st.integers(0, 30_000)
    )
    def import_twice(self, answers, moment):
        """The first import may be interrupted, and the second finishes it or changes nothing."""
        worker = self.new_name()
        rows = [(item, worker, self.label(pick)) for item, pick in answers.items()]
        with warnings.catch_warnings(action="ignore", category=dsw.Notice):
            self.tracebacks.append(
                interrupted(lambda: self.project.import_annotations(frame(*rows)), moment)
            )
            assert self.project.import_annotations(frame(*rows)).added in (0, len(rows))
        for row in rows:
            self.note_saved(*row)

    @precondition(lambda self: self.standing)
    @rule(which=picks, pick=picks)
    def change(self, which, pick):
        _, item, worker, _ = self.standing[which % len(self.standing)]
        self.record(item, worker, pick)

    @precondition(lambda self: self.standing)
    @rule(which=picks)
    def retract(self, which):
        self.project.retract(self.standing.pop(which % len(self.standing))[0])

    @rule(item=items, pick=st.none() | picks)
    def gold(self, item, pick):
        if pick is None:
            self.project.clear_gold(item)
        else:
            self.project.set_gold(item, self.label(pick))

    @rule(pick=picks)
    def rename_class(self, pick):
        old, new = self.label(pick), self.new_name()
        self.project.rename_class(old, new)
        self.classes[self.classes.index(old)] = new
        self.replace(old, new)

    @precondition(lambda self: len(self.classes) > 2)
    @rule(pick=picks, other=picks)
    def merge_classes(self, pick, other):
        self.classes.remove(source := self.label(pick))
        self.project.merge_classes(source, into=self.label(other))
        self.replace(source, self.label(other))

    @precondition(lambda self: len(self.met) > 1)
    @rule(pick=picks, other=picks)
    def merge_workers(self, pick, other):
        self.met.remove(source := sorted(self.met)[pick % len(self.met)])
        into = sorted(self.met)[other % len(self.met)]
        self.project.merge_workers(source, into=into)
        self.merged = {old: into if now == source else now for old, now in self.merged.items()}
        self.merged[source] = into
        self.replace(source, into)

    @rule()
    def reopen(self):
        self.project.close()
        self.project = dsw.Project(self.path)

    @invariant()
    def the_project_equals_a_recount(self):
        expected = {(item, worker): label for _, item, worker, label in sorted(self.standing)}
        assert answers_of(self.project) == expected
        assert self.project.classes == self.classes
        counts = [sum(item == i for item, _ in expected) for i in range(6)]
        assert self.project.live.consensus()["n_annotations"].tolist() == counts
        assert discrepancy(self.project._session.live()) < 1e-8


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
        pd.testing.assert_frame_equal(result, expected, rtol=1e-12, atol=0)
