"""The blind card: it asks for an audit's answers, and shows no answers, gold or guess."""

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._base.questions import Label
from ds_widget._base.wording import count, percent
from ds_widget._model.answers import NONE
from ds_widget._model.audit.quality import ends
from ds_widget._state import events
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.audit.operations import answer_on, is_drawn, pending, stage_answer, start_audit
from ds_widget._work.audit.quality import quality_of
from ds_widget._work.labelling.card_backend import (
    CHECKING,
    CardBackend,
    Ending,
    ListRow,
    QueueState,
    Receipt,
)
from ds_widget._work.labelling.schema import Choice, label_in_words, names_in

Answers = dict[int, Label | None]  # by the question's position; None is a skip


class Audited(Receipt, kw_only=True):
    """An item's audit answers, and those before them."""

    after: Answers
    before: Answers


class AuditBackend(CardBackend):
    """Serves the latest sample in the order of its draw, so that any start of it is random too."""

    is_audit = True

    def __init__(self, session: Session, auditor: Id | None) -> None:
        super().__init__(session)
        self._auditor = None if auditor is None else as_id(auditor, "worker")
        self._again: set[int] = set()  # skipped items that were asked for once more
        self._result: tuple[int, list[str]] = NONE, []  # the audit's revision, and its sentences

    def queue(self, showing: int | None, n: int) -> QueueState:
        with self.session.reading():
            questions, sample = self.session.question_states(), self._sample()
            skipped = self._skipped()
            waiting = {key for each in questions for key in pending(each)} | skipped & self._again
            keys = [key for key in sample if key in waiting]
            keys.sort(key=lambda key: key != showing)
            n_skipped = len(skipped - waiting)
            n_answered = len(sample) - len(keys) - n_skipped
            progress = {"answered": n_answered, "skipped": n_skipped, "remaining": len(keys)}
            needs_fit = not keys and self._result[0] != self._revision()
            ending = None if keys else CHECKING if needs_fit else self._ending(n_skipped)
            gone = None if showing in keys or showing not in sample else showing
            return QueueState(keys[:n], progress, ending, gone, bool(n_answered), needs_fit)

    def refit(self) -> None:
        with self.session.reading():
            revision = self._revision()
        sessions, lines = self.session.questions(), []
        for name, session in sessions.items():
            if (found := quality_of(session)).is_audited:
                of = f" for “{name}”" * (len(sessions) > 1)
                lines.append(
                    f"{percent(found.accuracy.estimate)} of the labels{of} are right "
                    f"(95% interval: {ends(found.accuracy)})."
                )
        self._result = revision, lines

    def offer_more(self) -> None:
        with self.session.reading():
            self._again = self._skipped()

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        return self._save(key, choice)

    def skip(self, key: int, note: str) -> Receipt:
        """Say that the item's label cannot be told."""
        return self._save(key, None)

    def latest(self) -> Receipt:
        with self.session.reading():
            if not (keys := self.list_keys()):
                return super().latest()
            return Audited(keys[0], NONE, after=self._answers(keys[0]), before={})

    def undo(self, receipt: Receipt) -> None:
        assert isinstance(receipt, Audited)
        with self.session.writing() as batch:
            key, now = receipt.key, self._answers(receipt.key)
            for position, _ in receipt.after.items() & now.items():
                question = batch.state.questions[position]
                if position not in receipt.before:
                    batch.about(question).add(events.ClearAudit(question.items.ids[key]))
                    continue
                label = receipt.before[position]
                label = None if label is None else question.checked(label)
                stage_answer(batch, question, key, label, self._auditor)

    def list_keys(self) -> list[int]:
        """Return the sample's items that have an answer or a skip, the latest first."""
        with self.session.reading():
            sample, questions = set(self._sample()), self.session.question_states()
            keys = (key for each in questions for key in reversed(each.audits.answers))
            return [key for key in dict.fromkeys(keys) if key in sample]

    def list_row(self, key: int) -> ListRow | None:
        with self.session.reading():
            if not (answers := self._answers(key)):
                return None
            if all(label is None for label in answers.values()):
                return ListRow("skipped")
            codes = [(q, q.audits.answers.get(key, NONE)) for q in self.session.question_states()]
            words = ("?" if code == NONE else label_in_words(q, code) for q, code in codes)
            given = [None if code == NONE else names_in(q, code) for q, code in codes]
            return ListRow(" · ".join(words), given)

    def _save(self, key: int, choice: Choice | None) -> Receipt:
        with self.session.writing() as batch:
            if key in batch.state.items.removed:
                raise InputError("This item has been removed, so the audit no longer asks for it.")
            labels, before = choice.labels(self.session) if choice else {}, self._answers(key)
            asked = [question for question in batch.questions if is_drawn(question, key)]
            for question in asked:
                stage_answer(batch, question, key, labels.get(question), self._auditor)
        self._again.discard(key)
        after = {question.position: labels.get(question) for question in asked}
        return Audited(key, NONE, after=after, before=before)

    def _answers(self, key: int) -> Answers:
        questions = self.session.question_states()
        return {q.position: answer_on(q, key) for q in questions if key in q.audits.answers}

    def _sample(self) -> list[int]:
        questions = self.session.question_states()
        keys = (key for each in questions for draw in each.audits.draws[-1:] for key in draw.sample)
        return [key for key in dict.fromkeys(keys) if key not in questions[0].items.removed]

    def _skipped(self) -> set[int]:
        questions = self.session.question_states()
        return {
            k for k in self._sample() if any(q.audits.answers.get(k) == NONE for q in questions)
        }

    def _revision(self) -> int:
        return sum(question.audits.revision for question in self.session.question_states())

    def _ending(self, n_skipped: int) -> Ending:
        lines = self._result[1]
        if not n_skipped:
            return Ending("The audit is complete", lines)
        items = count(n_skipped, "skipped item")
        why = "A skipped item may be right or wrong, so each one widens the interval."
        return Ending(f"The audit is complete but for {items}", [*lines, why], f"Try the {items}")


def open_audit(session: Session, auditor: Id | None) -> AuditBackend:
    """Ask for the latest audit's answers. If there has been none, draw the usual sample first."""
    backend = AuditBackend(session, auditor)
    with session.reading():
        audited = [question for question in session.question_states() if question.audits.draws]
        waiting: list[QuestionState] = [each for each in audited if pending(each)] or audited
    if not audited:
        start_audit(session)
    if len(waiting) == 1:
        backend.session = session.questions()[waiting[0].name]
    return backend
