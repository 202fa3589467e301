"""The blind card: it asks for an audit's answers, and shows no answers, gold or guess."""

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._base.questions import Label
from ds_widget._base.wording import count, percent
from ds_widget._model.answers import NONE
from ds_widget._model.audit.quality import Quality, ends, exactly
from ds_widget._state import events
from ds_widget._state.session import Session
from ds_widget._work.audit.goal_auditing import advance, change_goal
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
from ds_widget._work.labelling.schema import Choice

AuditAnswers = dict[int, Label | None]  # by the question's position; None is a skip
_AHEAD = 12  # items that are kept drawn for a goal, so that no key waits for a plan


class Audited(Receipt, kw_only=True):
    """An item's audit answers, and those before them."""

    after: AuditAnswers
    before: AuditAnswers


class AuditBackend(CardBackend):
    """Serves the latest sample in the order of its draw, so that any start of it is random too."""

    is_audit = True

    def __init__(self, session: Session, auditor: Id | None) -> None:
        super().__init__(session)
        self.auditor = None if auditor is None else as_id(auditor, "worker")
        self._again: set[int] = set()  # skipped items that were asked for once more
        self._result: tuple[int, dict[str, Quality]] = NONE, {}  # with the audit's revision
        self._advanced = NONE  # the project's version when the goals were last looked at

    def queue(self, showing: int | None, n: int) -> QueueState:
        with self.session.reading() as state:
            questions, sample = self.session.question_states(), self._sample()
            skipped = self._skipped()
            waiting = {key for each in questions for key in pending(each)} | skipped & self._again
            keys = [key for key in sample if key in waiting]
            keys.sort(key=lambda key: key != showing)
            n_skipped = len(skipped - waiting)
            seen = {key for each in questions for key in each.audits.answers}.intersection(sample)
            n_answered = len(seen - waiting) - n_skipped
            aiming = [each.audits for each in questions if each.audits.open_goal]
            to_go = (each.goal_audit.n_expected - len(each.answers) for each in aiming)
            remaining = max([len(keys), *to_go]) if keys else 0
            progress = {"answered": n_answered, "skipped": n_skipped, "remaining": remaining}
            unknown = not keys and self._result[0] != self._revision()
            needs_fit = unknown or (bool(aiming) and self._advanced != state.seq)
            ending = None if keys else CHECKING if unknown else self._ending(n_skipped)
            gone = None if showing in keys or showing not in sample else showing
            # An item that the goal no longer needs was not answered by anybody else.
            gone = None if aiming and gone not in seen else gone
            return QueueState(keys[:n], progress, ending, gone, bool(n_answered), needs_fit)

    def refit(self) -> None:
        self._advanced = self.session.version()
        advance(self.session, _AHEAD, live=True)
        with self.session.reading():
            revision, waits = self._revision(), any(map(pending, self.session.question_states()))
        if not waits:
            found = {name: quality_of(each) for name, each in self.session.questions().items()}
            self._result = revision, found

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
                stage_answer(batch, question, key, label, self.auditor)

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
            words = ("?" if code == NONE else q.in_words(code, key) for q, code in codes)
            given = [None if code == NONE else q.book.coded[code] for q, code in codes]
            return ListRow(" · ".join(words), given)

    def _save(self, key: int, choice: Choice | None) -> Receipt:
        with self.session.writing() as batch:
            if key in batch.state.items.removed:
                raise InputError("This item has been removed, so the audit no longer asks for it.")
            labels, before = choice.labels(self.session, key) if choice else {}, self._answers(key)
            asked = [question for question in batch.questions if is_drawn(question, key)]
            for question in asked:
                stage_answer(batch, question, key, labels.get(question), self.auditor)
        self._again.discard(key)
        after = {question.position: labels.get(question) for question in asked}
        return Audited(key, NONE, after=after, before=before)

    def _answers(self, key: int) -> AuditAnswers:
        questions = self.session.question_states()
        return {q.position: answer_on(q, key) for q in questions if key in q.audits.answers}

    def _sample(self) -> list[int]:
        questions = self.session.question_states()
        keys = (key for each in questions for key in each.audits.sample())
        return [key for key in dict.fromkeys(keys) if key not in questions[0].items.removed]

    def _skipped(self) -> set[int]:
        questions = self.session.question_states()
        return {
            k for k in self._sample() if any(q.audits.answers.get(k) == NONE for q in questions)
        }

    def _revision(self) -> int:
        audits = [question.audits for question in self.session.question_states()]
        return sum(each.revision + each.n_changes for each in audits)

    def _ending(self, n_skipped: int) -> Ending:
        found = self._result[1]
        lines = [
            f"“{name}”: " * (len(found) > 1) + _in_words(each)
            for name, each in found.items()
            if each.is_audited
        ]
        goals = [each.goal for each in found.values() if each.goal]
        onward = [place for place in self.session.advice.onward if place[0] == "export"]
        if goals and all(goal.is_shown for goal in goals):
            least = exactly(min(goal.accuracy for goal in goals))
            return Ending(f"At least {least} of the labels are right", lines, onward=onward)
        if any(question.audits.ended for question in self.session.question_states()):
            return Ending("The audit was ended", lines, onward=onward)
        if not n_skipped:
            title = "The goal is out of reach" if goals else "The audit is complete"
            why = ["Too many of the audit's answers have been changed since."] * bool(goals)
            return Ending(title, [*lines, *why], onward=onward)
        items = count(n_skipped, "skipped item")
        effect = "counts as wrong in the proof" if goals else "widens the interval"
        why = [f"A skipped item may be right or wrong, so each one {effect}."]
        title = "The goal is out of reach for" if goals else "The audit is complete but for"
        return Ending(f"{title} {items}", [*lines, *why], f"Try the {items}")


def _in_words(quality: Quality) -> str:
    if quality.goal:
        return quality.source()
    share = percent(quality.accuracy.estimate)
    return f"{share} of the labels are right (95% interval: {ends(quality.accuracy)})."


def open_audit(session: Session, auditor: Id | None, goal: float | None = None) -> AuditBackend:
    """Ask for the latest audit's answers. If there has been none, draw the usual sample first."""
    backend = AuditBackend(session, auditor)
    if goal is not None:
        change_goal(session, goal)
    advance(session, _AHEAD, live=True)
    with session.reading():
        audited = [each for each in session.question_states() if each.audits.is_started]
        waiting = [each for each in audited if pending(each) or each.audits.open_goal] or audited
    if not audited:
        start_audit(session)
    if len(waiting) == 1:
        backend.session = session.questions()[waiting[0].name]
    return backend
