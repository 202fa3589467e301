"""What a worker's card does to a project."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ds_widget._base.ids import Id, as_id, spelling
from ds_widget._base.records import Annotation
from ds_widget._operations.recording import retract
from ds_widget._serving.backend import (
    CardBackend,
    Choice,
    Evidence,
    ListRow,
    QueueState,
    Receipt,
    accuracies_of,
    answers_on,
)
from ds_widget._serving.work_queue import WorkQueue
from ds_widget._state import events
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session


class LabellingBackend(CardBackend):
    """Serves a worker's items and takes their answers.

    A store can fail after it has committed, so repeating any action changes nothing more.
    """

    worker: Id

    def __init__(self, session: Session, worker: Id) -> None:
        super().__init__(session)
        self.worker = as_id(worker, "worker")
        self._queue = WorkQueue(session, self.worker)

    def queue(self, showing: int | None, n: int) -> QueueState:
        return self._queue.rank(showing, n)

    def refit(self) -> None:
        self._queue.consult_full_fit()

    def release(self) -> None:
        self._queue.release()

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        with self.session.writing() as batch:
            state, table = batch.state, batch.state.answers
            names = state.items.ids[key], state.workers.present(self.worker)
            label = self._chosen(state, choice)
            row, notes = self._answers(state).get(key), table.notes
            said = state.classes.code(label), seconds, note or None
            if row is not None and said == (table.label[row], table.seconds[row], notes.get(row)):
                seq, time = table.id[row], table.time[row]
            else:
                seq, time, *_ = batch.add(events.Answer(*names, label, seconds, note or None))
        when = datetime.fromtimestamp(time, UTC)
        return Receipt(key, seq, Annotation(seq, *names, label, when, seconds, note or None))

    def skip(self, key: int, note: str) -> Receipt:
        with self.session.writing() as batch:
            state = batch.state
            seq = next((id for id, item in self._skips(state).items() if item == key), None)
            if seq is None:
                names = state.items.ids[key], state.workers.present(self.worker)
                seq = batch.add(events.Skip(*names, note or None)).seq
        return Receipt(key, seq)

    def latest(self) -> Receipt:
        """Return the latest answer or skip. What was imported is not the card's to undo."""
        with self.session.reading() as state:
            table, rows = state.answers, self._answers(state).items()
            actions = {table.id[row]: key for key, row in rows if not table.imported[row]}
            actions |= self._skips(state)
        return Receipt(actions[max(actions)], max(actions)) if actions else super().latest()

    def undo(self, receipt: Receipt) -> None:
        with self.session.reading() as state:
            row = state.answers.row_of(receipt.event)
            counts = row is not None and row not in state.answers.retracted
            if counts or receipt.event in state.skips:
                retract(self.session, receipt.event)

    def list_keys(self) -> list[int]:
        """Return this worker's answers and skips, the latest first."""
        with self.session.reading() as state:
            latest = {key: id for id, key in self._skips(state).items()}
            latest |= {key: state.answers.id[row] for key, row in self._answers(state).items()}
        return sorted(latest, key=latest.__getitem__, reverse=True)

    def list_row(self, key: int) -> ListRow | None:
        with self.session.reading() as state:
            if (row := self._answers(state).get(key)) is not None:
                label = str(state.classes.ids[state.answers.label[row]])
                return ListRow(label, label, state.answers.notes.get(row))
            return ListRow("skipped") if key in self._skips(state).values() else None

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        """Return others' answers and the live model's guess. Gold's answer is never given away."""
        with self.session.reading() as state:
            model = self.session.live()
            accuracy = accuracies_of(state.workers.ids, model.reliability())
            accuracy.pop(state.workers.present(self.worker), None)

            def guess(key: int) -> str:
                if key in state.gold or not model.n_labels[key]:
                    return "The model has no guess."
                best = state.classes.ids[model.probabilities()[key].argmax()]
                return f"The model leans to “{best}” ({model.confidence[key]:.0%})."

            return [Evidence(guess(key), answers_on(state, key, accuracy)) for key in keys]

    def _answers(self, state: ProjectState) -> dict[int, int]:
        """Return the worker's answers, as item -> row of the table."""
        code = state.workers.find(self.worker)
        return {} if code is None else state.answers.current[code]

    def _skips(self, state: ProjectState) -> dict[int, int]:
        code = state.workers.find(self.worker)
        return {} if code is None else state.skipped(code)


def backend_for(session: Session, worker: Id | None) -> CardBackend:
    return CardBackend(session) if worker is None else LabellingBackend(session, worker)


def worker_spelled(session: Session, typed: str) -> Id:
    """Return the worker that a typed name means: "Ann" on Tuesday is Monday's "ann"."""
    name = as_id(" ".join(typed.split()), "worker")
    with session.reading() as state:
        alike = (worker for worker in state.workers.ids if spelling(worker) == spelling(name))
        return name if name in state.workers.codes else next(alike, name)
