"""What a worker's card does to a project."""

from collections.abc import Sequence
from datetime import UTC, datetime
from math import isnan

from ds_widget._base.errors import InputError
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
from ds_widget._serving.explaining import guess_of
from ds_widget._serving.work_queue import WorkQueue
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import QuestionState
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
            return self._save_answer(
                batch, key, self._chosen(batch.question, choice), note, seconds
            )

    def skip(self, key: int, note: str) -> Receipt:
        with self.session.writing() as batch:
            state = batch.question
            seq = self._skips(state).get(key)
            if seq is None or state.project.skip_notes.get(seq, "") != note:
                names = state.items.ids[key], state.workers.present(self.worker)
                seq = batch.add(events.Skip(*names, note or None)).seq
        return Receipt(key, seq)

    def set_note(self, key: int, note: str) -> Receipt:
        with self.session.writing() as batch:
            table, row = batch.question.answers, self._answers(batch.question).get(key)
            if row is not None:
                label, spent = batch.question.classes.ids[table.label[row]], table.seconds[row]
                return self._save_answer(batch, key, label, note, None if isnan(spent) else spent)
            if key not in self._skips(batch.question):
                raise InputError("The answer that this note belongs to has been withdrawn.")
        return self.skip(key, note)

    def latest(self) -> Receipt:
        """Return the latest answer or skip. What was imported is not the card's to undo."""
        with self.session.reading_question() as state:
            table = state.answers
            actions = [
                Receipt(key, table.id[row], note=table.notes.get(row))
                for key, row in self._answers(state).items()
                if not table.imported[row]
            ]
            for key, id in self._skips(state).items():
                actions.append(Receipt(key, id, note=state.project.skip_notes.get(id)))
        return max(actions, key=lambda action: action.event) if actions else super().latest()

    def undo(self, receipt: Receipt) -> None:
        with self.session.reading_question() as state:
            row = state.answers.row_of(receipt.event)
            counts = row is not None and row not in state.answers.retracted
            if counts or receipt.event in state.project.skips:
                retract(self.session, receipt.event)

    def list_keys(self) -> list[int]:
        """Return this worker's answers and skips, the latest first."""
        with self.session.reading_question() as state:
            latest = self._skips(state)
            latest |= {key: state.answers.id[row] for key, row in self._answers(state).items()}
        return sorted(latest, key=latest.__getitem__, reverse=True)

    def list_row(self, key: int) -> ListRow | None:
        with self.session.reading_question() as state:
            if (row := self._answers(state).get(key)) is not None:
                label = str(state.classes.ids[state.answers.label[row]])
                return ListRow(label, label, state.answers.notes.get(row))
            id = self._skips(state).get(key)
            return None if id is None else ListRow("skipped", note=state.project.skip_notes.get(id))

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        """Return others' answers and the live model's guess. Gold's answer is never given away."""
        with self.session.reading_question() as state:
            model = self.session.live()
            accuracy = accuracies_of(state.workers.ids, model.reliability())
            accuracy.pop(state.workers.present(self.worker), None)
            return [
                Evidence(guess_of(state, model, key), answers_on(state, key, accuracy))
                for key in keys
            ]

    def _save_answer(
        self, batch: Batch, key: int, label: Id, note: str, seconds: float | None
    ) -> Receipt:
        state, table = batch.question, batch.question.answers
        names = state.items.ids[key], state.workers.present(self.worker)
        row, said = self._answers(state).get(key), (state.classes.code(label), note)
        same = row is not None and said == (table.label[row], table.notes.get(row, ""))
        if row is not None and same and seconds in (None, table.seconds[row]):
            seq, time = table.id[row], table.time[row]
        else:
            seq, time, *_ = batch.add(events.Answer(*names, label, seconds, note or None))
        when = datetime.fromtimestamp(time, UTC)
        return Receipt(key, seq, Annotation(seq, *names, label, when, seconds, note or None))

    def _answers(self, state: QuestionState) -> dict[int, int]:
        """Return the worker's answers, as item -> row of the table."""
        code = state.workers.find(self.worker)
        return {} if code is None else state.answers.current[code]

    def _skips(self, state: QuestionState) -> dict[int, int]:
        """Return the worker's latest skip of each item, as item -> the skip's id."""
        code = state.workers.find(self.worker)
        return {} if code is None else {key: id for id, key in state.project.skipped(code).items()}


def backend_for(session: Session, worker: Id | None) -> CardBackend:
    return CardBackend(session) if worker is None else LabellingBackend(session, worker)


def worker_spelled(session: Session, typed: str) -> Id:
    """Return the worker that a typed name means: "Ann" on Tuesday is Monday's "ann"."""
    name = as_id(" ".join(typed.split()), "worker")
    with session.reading_question() as state:
        alike = (worker for worker in state.workers.ids if spelling(worker) == spelling(name))
        return name if name in state.workers.codes else next(alike, name)
