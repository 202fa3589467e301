"""What a worker's card does to a project."""

from collections.abc import Sequence
from math import isnan

from msgspec.structs import replace

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id, spelling
from ds_widget._operations.recording import Labels, annotation_of, save_together, stage_retraction
from ds_widget._serving.backend import (
    CardBackend,
    Evidence,
    Given,
    ListRow,
    QueueState,
    Receipt,
    accuracies_of,
    answers_on,
)
from ds_widget._serving.explaining import guess_of
from ds_widget._serving.schema import Choice, label_in_words, names_in
from ds_widget._serving.selection_queue import SelectionQueue
from ds_widget._serving.work_queue import WorkQueue
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session


class LabellingBackend(CardBackend):
    """Serves a worker's items and takes their answers.

    A store can fail after it has committed, so repeating any action changes nothing more.
    """

    worker: Id

    def __init__(self, session: Session, worker: Id) -> None:
        super().__init__(session)
        self.worker = as_id(worker, "worker")
        self._queue = (SelectionQueue if session.selection else WorkQueue)(session, self.worker)

    def queue(self, showing: int | None, n: int) -> QueueState:
        return self._queue.rank(showing, n)

    def refit(self) -> None:
        self._queue.consult_full_fit()

    def release(self) -> None:
        self._queue.release()

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        with self.session.writing() as batch:
            return self._save_answers(batch, key, choice.labels(self.session), note, seconds)

    def skip(self, key: int, note: str) -> Receipt:
        with self.session.writing() as batch:
            state = batch.state
            seq = self._skips(state).get(key)
            if seq is None or state.skip_notes.get(seq, "") != note:
                names = state.items.ids[key], state.workers.present(self.worker)
                seq = batch.add(events.Skip(*names, note or None)).seq
        return Receipt(key, seq)

    def set_note(self, key: int, note: str) -> Receipt:
        with self.session.writing() as batch:
            if rows := self._rows_on(key):
                labels = {q: q.label_of(q.answers.label[row]) for q, row in rows.items()}
                timed = (q.answers.seconds[row] for q, row in rows.items())
                seconds = next((spent for spent in timed if not isnan(spent)), None)
                return self._save_answers(batch, key, labels, note, seconds)
            if key not in self._skips(batch.state):
                raise InputError("The answer that this note belongs to has been withdrawn.")
        return self.skip(key, note)

    def latest(self) -> Receipt:
        """Return the latest answer or skip. What was imported is not the card's to undo."""
        with self.session.reading() as state:
            actions = [
                Receipt(key, question.answers.id[row], note=question.answers.notes.get(row))
                for question in self.session.question_states()
                for key, row in self._answers(question).items()
                if not question.answers.imported[row]
            ]
            for key, id in self._skips(state).items():
                actions.append(Receipt(key, id, note=state.skip_notes.get(id)))
        return max(actions, key=lambda action: action.event) if actions else super().latest()

    def undo(self, receipt: Receipt) -> None:
        with self.session.writing() as batch:
            stage_retraction(batch, receipt.event)

    def list_keys(self) -> list[int]:
        """Return this worker's answers and skips, the latest first."""
        with self.session.reading() as state:
            answered: dict[int, int] = {}
            for question in self.session.question_states():
                for key, row in self._answers(question).items():
                    answered[key] = max(answered.get(key, 0), question.answers.id[row])
            latest = self._skips(state) | answered
        return sorted(latest, key=latest.__getitem__, reverse=True)

    def list_row(self, key: int) -> ListRow | None:
        with self.session.reading() as state:
            if row := self._answered_row(key):
                return row
            id = self._skips(state).get(key)
            return None if id is None else ListRow("skipped", note=state.skip_notes.get(id))

    def begun(self, keys: Sequence[int]) -> dict[int, ListRow]:
        with self.session.reading():
            return {key: row for key in keys if (row := self._answered_row(key))}

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        with self.session.reading():
            each = {q.name: self._evidence_of(q, keys) for q in self.session.question_states()}
        if len(each) == 1:
            return next(iter(each.values()))
        return [
            Evidence(
                "\n".join(f"{name}: {own[at].explanation}" for name, own in each.items()),
                [replace(a, question=name) for name, own in each.items() for a in own[at].answers],
            )
            for at in range(len(keys))
        ]

    def _evidence_of(self, question: QuestionState, keys: Sequence[int]) -> list[Evidence]:
        """Return others' answers and the live model's guess. Gold's answer is never given away."""
        model = self.session.live(question)
        accuracy = accuracies_of(question.workers.ids, model.reliability())
        accuracy.pop(question.workers.present(self.worker), None)
        return [
            Evidence(guess_of(question, model, key), answers_on(question, key, accuracy))
            for key in keys
        ]

    def _save_answers(
        self, batch: Batch, key: int, labels: Labels, note: str, seconds: float | None
    ) -> Receipt:
        rows = self._rows_on(key)
        names = batch.state.items.ids[key], batch.state.workers.present(self.worker)
        saved_already = rows.keys() == labels.keys() and all(
            (q.answers.label[row], q.answers.notes.get(row, "")) == (q.code_of(labels[q]), note)
            and seconds in (None, q.answers.seconds[row])
            for q, row in rows.items()
        )
        if saved_already:
            question, row = next(iter(rows.items()))
            seq, time = question.answers.id[row], question.answers.time[row]
            saved = annotation_of(batch, seq, *names, labels, time, note or None, seconds)
        else:
            # An answer that was informed stays so, on whichever card it is changed.
            informed = any(row in q.answers.saw for q, row in rows.items())
            informed |= bool(self.session.selection and self.session.selection.from_table)
            saved = save_together(batch, *names, labels, note or None, seconds, informed=informed)
        return Receipt(key, saved.id, saved)

    def _answered_row(self, key: int) -> ListRow | None:
        if not (rows := self._rows_on(key)):
            return None
        questions = self.session.question_states()
        labels = {q: q.answers.label[row] for q, row in rows.items()}
        given: Given = [names_in(q, labels[q]) if q in labels else None for q in questions]
        words = [label_in_words(q, labels[q]) if q in labels else "?" for q in questions]
        # A note that was saved with several answers stands on each of them.
        notes = dict.fromkeys(q.answers.notes.get(row) for q, row in rows.items())
        return ListRow(" · ".join(words), given, " ".join(filter(None, notes)) or None)

    def _rows_on(self, key: int) -> dict[QuestionState, int]:
        """Return the row of each answer that the worker has given on an item."""
        rows = ((q, self._answers(q).get(key)) for q in self.session.question_states())
        return {question: row for question, row in rows if row is not None}

    def _answers(self, question: QuestionState) -> dict[int, int]:
        """Return the worker's answers, as item -> row of the table."""
        code = question.workers.find(self.worker)
        return {} if code is None else question.answers.current[code]

    def _skips(self, state: ProjectState) -> dict[int, int]:
        """Return the worker's latest skip of each item, as item -> the skip's id."""
        code = state.workers.find(self.worker)
        skips = {} if code is None else state.skipped(code)
        return {key: id for id, key in skips.items() if key not in state.items.removed}


def backend_for(session: Session, worker: Id | None) -> CardBackend:
    return CardBackend(session) if worker is None else LabellingBackend(session, worker)


def worker_spelled(session: Session, typed: str) -> Id:
    """Return the worker that a typed name means: "Ann" on Tuesday is Monday's "ann"."""
    name = as_id(" ".join(typed.split()), "worker")
    with session.reading() as state:
        alike = (worker for worker in state.workers.ids if spelling(worker) == spelling(name))
        return name if name in state.workers.codes else next(alike, name)
