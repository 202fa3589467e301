"""One worker's place at a project."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ds_widget._base.ids import Id, as_id
from ds_widget._base.records import Annotation
from ds_widget._operations.recording import retract
from ds_widget._serving.backend import (
    CardBackend,
    Choice,
    Evidence,
    QueueState,
    Receipt,
    Standing,
    opinions_on,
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
        self._dealer = WorkQueue(session, self.worker)

    def deal(self, showing: int | None, n: int) -> QueueState:
        return self._dealer.deal(showing, n)

    def look_further(self) -> None:
        self._dealer.consult_full_fit()

    def release(self) -> None:
        self._dealer.release()

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        with self.session.writing() as batch:
            state, table = batch.state, batch.state.answers
            names = state.items.ids[key], state.workers.present(self.worker)
            label = self._chosen(state, choice)
            row = self._answers(state).get(key)
            said = state.classes.code(label), seconds, note or None
            if row is not None and said == (
                table.label[row],
                table.seconds[row],
                table.notes.get(row),
            ):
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

    def standings(self, start: int, n: int) -> tuple[list[Standing], int]:
        """Return this worker's answers and skips, the latest first."""
        with self.session.reading() as state:
            table, answers = state.answers, self._answers(state)
            latest = {key: id for id, key in self._skips(state).items()}
            latest |= {key: table.id[row] for key, row in answers.items()}

            def standing(key: int) -> Standing:
                if key not in answers:
                    return Standing(key, "skipped")
                label = state.classes.ids[table.label[answers[key]]]
                return Standing(key, str(label), label, table.notes.get(answers[key]))

            keys = sorted(latest, key=latest.__getitem__, reverse=True)
            return [standing(key) for key in keys[start : start + n]], len(keys)

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        """Return others' answers and the live model's guess. Gold's answer is never given away."""
        with self.session.reading() as state:
            model = self.session.live()
            known = model.reliability()
            figures = zip(
                known.accuracy.tolist(), known.low.tolist(), known.high.tolist(), strict=True
            )
            accuracy = dict(zip(state.workers.ids, figures, strict=True))
            accuracy.pop(state.workers.present(self.worker), None)

            def verdict(key: int) -> str:
                if key in state.gold or not model.n_labels[key]:
                    return "The model has no guess."
                best = state.classes.ids[model.probabilities()[key].argmax()]
                return f"The model leans to “{best}” ({model.confidence[key]:.0%})."

            return [Evidence(verdict(key), opinions_on(state, key, accuracy)) for key in keys]

    def _answers(self, state: ProjectState) -> dict[int, int]:
        """Return the worker's answers, as item -> row of the table."""
        code = state.workers.find(self.worker)
        return {} if code is None else state.answers.current[code]

    def _skips(self, state: ProjectState) -> dict[int, int]:
        code = state.workers.find(self.worker)
        return {} if code is None else state.skipped(code)
