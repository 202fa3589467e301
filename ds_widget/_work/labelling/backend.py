"""What a worker's card does to a project."""

from collections.abc import Callable, Sequence
from math import isnan

import numpy as np
from msgspec.structs import replace

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id, spelling
from ds_widget._base.questions import Label
from ds_widget._base.records import Annotation
from ds_widget._model.answers import NONE
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.content import Content
from ds_widget._state.mirroring import draws_mirrored, in_mirror, mirror_of, turned, words_as_shown
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session
from ds_widget._work.items.bulk_actions import vote_at_stake, votes_stay
from ds_widget._work.labelling.card_backend import (
    CardBackend,
    ListRow,
    OthersAnswers,
    Outdated,
    OwnAnswer,
    QueueState,
    Receipt,
    accuracies_of,
    answers_on,
)
from ds_widget._work.labelling.explaining import guess_of
from ds_widget._work.labelling.recording import (
    Labels,
    annotation_of,
    save_together,
    stage_retraction,
)
from ds_widget._work.labelling.schema import Choice
from ds_widget._work.labelling.selection_queue import SelectionQueue
from ds_widget._work.labelling.settled import (
    Resettled,
    gold_in_words,
    settled_after,
    stage_resettling,
    stage_undo,
)
from ds_widget._work.labelling.work_queue import WorkQueue


class LabellingBackend(CardBackend):
    """Serves a worker's items and takes their answers.

    A store can fail after it has committed, and a page sends again what had no reply. So repeating
    any action changes nothing more. A visitor learns no gold, and cannot change it.
    """

    worker: Id

    def __init__(self, session: Session, worker: Id, *, visitor: bool = False) -> None:
        super().__init__(session)
        self._visitor = visitor
        self._saved_here: set[int] = set()  # events
        self.worker = as_id(worker, "worker")
        self._queue = (SelectionQueue if session.selection else WorkQueue)(session, self.worker)

    def queue(self, showing: int | None, n: int) -> QueueState:
        return self._queue.rank(showing, n)

    def contents(self, keys: Sequence[int]) -> list[Content]:
        with self.session.reading():
            mirror = mirror_of(self.session.question_states())
            return [
                in_mirror(content, mirror) if self._is_mirrored(key) else content
                for key, content in zip(keys, super().contents(keys), strict=True)
            ]

    def _is_mirrored(self, key: int) -> bool | None:
        """Whether an item is shown mirrored. None where the row's own order must stay."""
        selection, state = self.session.selection, self.session.project.state
        if self.shows_answers or self.is_rendered or (selection and selection.from_table):
            return None
        is_shuffled = mirror_of(self.session.question_states())
        return draws_mirrored(state.created, key, self.worker) if is_shuffled else None

    def attend(self, attended: bool) -> None:
        self._queue.attend(attended)

    def refit(self) -> None:
        self._queue.consult_full_fit()

    def release(self) -> None:
        self._queue.release()

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        def stage(batch: Batch) -> Receipt:
            labels, elsewhere = choice.labels(self.session, key), self._answer_from_elsewhere(key)
            mirrored = self._is_mirrored(key)
            labels = {q: turned(q.kind, label, mirrored) for q, label in labels.items()}
            receipt = self._save_answers(batch, key, labels, note, seconds, mirrored)
            if elsewhere and self._labels_on(key) != labels:
                receipt.notice = (
                    f"You had answered “{elsewhere.status}” in another window. "
                    "Your later answer from here has replaced that."
                )
            return self._telling_of_gold(receipt, labels)

        return self._change(key, note, stage)

    def skip(self, key: int, note: str) -> Receipt:
        def stage(batch: Batch) -> Receipt:
            receipt = self._save_skip(batch, key, note)
            if elsewhere := self._answer_from_elsewhere(key):
                receipt.notice = (
                    f"You had answered “{elsewhere.status}” in another window, "
                    "and the skip leaves that as it is."
                )
            return receipt

        return self._change(key, note, stage)

    def set_note(self, key: int, note: str) -> Receipt:
        def stage(batch: Batch) -> Receipt:
            if rows := self._rows_on(key):
                timed = (q.answers.seconds[row] for q, row in rows.items())
                seconds = next((spent for spent in timed if not isnan(spent)), None)
                sides = (q.answers.mirrored.get(row) for q, row in rows.items() if q.kind.mirror)
                labels = self._labels_on(key)
                return self._save_answers(batch, key, labels, note, seconds, next(sides, None))
            if key not in self._skips(batch.state):
                raise InputError("The answer that this note belongs to has been withdrawn.")
            return self._save_skip(batch, key, note)

        return self._change(key, note, stage)

    def settle(self, key: int) -> Receipt:
        if self._visitor:
            return super().settle(key)
        with self.session.writing() as batch:
            if not (labels := self._against_gold(key, self._labels_on(key))):
                notice = "It is not settled against your answer, so nothing was changed."
                return Outdated(key, NONE, notice=notice)
            if self.request and any(q.gold_events.get(key, 0) > self.request.seen for q in labels):
                notice = f"It has since been settled as {self._gold_in_words([*labels], key)}."
                return Outdated(key, NONE, notice=notice)
            return stage_resettling(batch, key, labels)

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
            actions = [action for action in actions if not self._is_later(action.event)]
        return max(actions, key=lambda action: action.event) if actions else super().latest()

    def undo(self, receipt: Receipt) -> None:
        with self.session.writing() as batch:
            if isinstance(receipt, Resettled):
                stage_undo(batch, receipt)
                return
            self._name(batch)
            stage_retraction(batch, receipt.event)
        self._queue.keep(receipt.key)

    def list_keys(self) -> list[int]:
        """Return this worker's items, the newest first. A changed answer keeps its place."""
        with self.session.reading() as state:
            code = state.workers.find(self.worker)
            skips = {} if code is None else state.skipped(code)
            first = {k: id for id, k in reversed(skips.items()) if k not in state.items.removed}
            for question in self.session.question_states():
                table, own = question.answers, self._answers(question)
                for row in np.flatnonzero(np.array(table.worker) == code).tolist():
                    if (key := table.item[row]) in own and row not in table.retracted:
                        first[key] = min(first.get(key, table.id[row]), table.id[row])
        return sorted(first, key=first.__getitem__, reverse=True)

    def list_row(self, key: int) -> ListRow | None:
        with self.session.reading() as state:
            if row := self._answered_row(key):
                return replace(row, settled=self._settlement(key))
            id = self._skips(state).get(key)
            return None if id is None else ListRow("skipped", note=state.skip_notes.get(id))

    def begun(self, keys: Sequence[int]) -> dict[int, ListRow]:
        with self.session.reading():
            return {key: row for key in keys if (row := self._answered_row(key))}

    def evidence(self, keys: Sequence[int]) -> list[OthersAnswers]:
        with self.session.reading():
            each = {q.name: self._evidence_of(q, keys) for q in self.session.question_states()}
        if len(each) == 1:
            return next(iter(each.values()))
        return [
            OthersAnswers(
                "\n".join(f"{name}: {own[at].explanation}" for name, own in each.items()),
                [replace(a, question=name) for name, own in each.items() for a in own[at].answers],
            )
            for at in range(len(keys))
        ]

    def _evidence_of(self, question: QuestionState, keys: Sequence[int]) -> list[OthersAnswers]:
        """Return others' answers and the live model's guess. Gold's answer is never given away."""
        model = self.session.live(question)
        accuracy = accuracies_of(question.workers.ids, model.reliability())
        accuracy.pop(question.workers.present(self.worker), None)
        shown = [answers_on(question, key, accuracy) for key in keys]
        no_vote = " With people's answers in view, yours is kept but is no vote."
        return [
            OthersAnswers(
                guess_of(question, model, key) + no_vote * any(not a.model for a in own), own
            )
            for key, own in zip(keys, shown, strict=True)
        ]

    def _change(self, key: int, note: str, stage: Callable[[Batch], Receipt]) -> Receipt:
        """Save a change, unless it is a repeat or the worker has since done something later."""
        with self.session.writing() as batch:
            if self.request and (earlier := self.receipt_of(self.request.name)):
                return replace(earlier, annotation=self._annotation(batch, key, earlier.event))
            if later := self._later_action(key):
                lost = f" Its note was “{note}”." * bool(note)
                notice = (
                    f"You {later} later in another window, and that stands. "
                    f"What you did here before is not saved.{lost}"
                )
                return Outdated(key, NONE, notice=notice)
            self._name(batch)
            receipt = stage(batch)
            self._saved_here.update(range(batch.state.seq + 1, batch.state.seq + len(batch) + 1))
            if self.is_removed(key):
                receipt.notice = "It has been removed from the project, so this does not count."
        return receipt

    def _name(self, batch: Batch) -> None:
        if self.request:
            batch.request = self.request.name
            batch.now = min(batch.now, max(self.request.time, batch.state.created))

    def _is_later(self, event: int) -> bool:
        return self.request is not None and self.request.is_before(self.session, event)

    def _later_action(self, key: int) -> str | None:
        """Say what the worker did to an item after the key that is being carried out."""
        ids = (q.answers.id[row] for q, row in self._rows_on(key).items())
        if any(map(self._is_later, ids)) and (row := self._answered_row(key)):
            return f"answered “{row.status}”"
        skip = self._skips(self.session.project.state).get(key)
        return "skipped it" if skip and self._is_later(skip) else None

    def _answer_from_elsewhere(self, key: int) -> ListRow | None:
        """Return the worker's answer on an item, if the page cannot have known of it."""
        ids = {q.answers.id[row] for q, row in self._rows_on(key).items()} - self._saved_here
        unheard = self.request is not None and max(ids, default=0) > self.request.seen
        return self._answered_row(key) if unheard else None

    def _settled(self, key: int) -> list[QuestionState]:
        settled = settled_after(self.session.question_states(), key, self.worker)
        return [q for q in settled if not (self._visitor and q.gold_source(key) == "audit")]

    def _settlement(self, key: int) -> str | None:
        if not (settled := self._settled(key)):
            return None
        if self._visitor:
            return "The project's lead has settled this item, so your answer does not decide it."
        return f"This item is settled as {self._gold_in_words(settled, key)}, which exports give."

    def _gold_in_words(self, questions: list[QuestionState], key: int) -> str:
        return gold_in_words(questions, key, self._is_mirrored(key))

    def _against_gold(self, key: int, labels: Labels) -> dict[QuestionState, Label]:
        return {q: labels[q] for q in self._settled(key) if q.code_of(labels[q]) != q.gold[key]}

    def _telling_of_gold(self, receipt: Receipt, labels: Labels) -> Receipt:
        if self._visitor:
            receipt.notice = self._settlement(receipt.key) or receipt.notice
        elif against := self._against_gold(receipt.key, labels):
            gold = self._gold_in_words([*against], receipt.key)
            receipt.notice = f"Your answer is saved, but the item stays settled as {gold}."
            own = " · ".join(
                words_as_shown(q, label, receipt.key, self._is_mirrored(receipt.key))
                for q, label in against.items()
            )
            receipt.offer = f"Settle it as “{own}” instead"
        return receipt

    def _save_skip(self, batch: Batch, key: int, note: str) -> Receipt:
        state = batch.state
        seq = self._skips(state).get(key)
        if seq is None or state.skip_notes.get(seq, "") != note:
            names = state.items.ids[key], state.workers.present(self.worker)
            seq = batch.add(events.Skip(*names, note or None)).seq
        return Receipt(key, seq)

    def _save_answers(
        self,
        batch: Batch,
        key: int,
        labels: Labels,
        note: str,
        seconds: float | None,
        mirrored: bool | None,
    ) -> Receipt:
        rows = self._rows_on(key)
        names = batch.state.items.ids[key], batch.state.workers.present(self.worker)
        saved_already = rows.keys() == labels.keys() and all(
            (q.answers.label[row], q.answers.notes.get(row, "")) == (q.code_of(labels[q]), note)
            and seconds in (None, q.answers.seconds[row])
            for q, row in rows.items()
        )
        if saved_already:
            first = min(q.answers.id[row] for q, row in rows.items())
            return Receipt(key, first, self._annotation(batch, key, first))
        # An answer that was informed stays so, on whichever card it is changed.
        informed = any(row in q.answers.saw for q, row in rows.items())
        informed |= bool(self.session.selection and self.session.selection.from_table)
        informed |= self.shows_answers
        changed = [q for q in labels if labels[q] != q.answer_of(key, self.worker)]
        if informed and any(vote_at_stake(q, key, self.worker) for q in changed):
            raise InputError(votes_stay(1))
        saved = save_together(
            batch, *names, labels, note or None, seconds, informed=informed, mirrored=mirrored
        )
        return Receipt(key, saved.id, saved)

    def _annotation(self, batch: Batch, key: int, id: int) -> Annotation | None:
        """Return an answer that was saved before, if it still stands."""
        for question, row in self._rows_on(key).items():
            if (table := question.answers).id[row] == id:
                names = batch.state.items.ids[key], batch.state.workers.present(self.worker)
                seconds = None if isnan(table.seconds[row]) else table.seconds[row]
                labels, note = self._labels_on(key), table.notes.get(row)
                return annotation_of(batch, id, *names, labels, table.time[row], note, seconds)
        return None

    def _labels_on(self, key: int) -> Labels:
        return {q: q.label_of(q.answers.label[row]) for q, row in self._rows_on(key).items()}

    def _answered_row(self, key: int) -> ListRow | None:
        if not (rows := self._rows_on(key)):
            return None
        questions = self.session.question_states()
        mirrored = self._is_mirrored(key)
        labels = {
            q: q.code_of(turned(q.kind, own, mirrored)) for q, own in self._labels_on(key).items()
        }
        given: OwnAnswer = [q.book.coded[labels[q]] if q in labels else None for q in questions]
        words = [q.in_words(labels[q], key) if q in labels else "?" for q in questions]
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
