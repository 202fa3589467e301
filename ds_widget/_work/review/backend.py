"""Review: the lead settles the items that more answers will not finish, by setting their gold."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ds_widget._base.errors import InputError
from ds_widget._base.wording import count
from ds_widget._model.answers import NONE
from ds_widget._model.live import LiveModel
from ds_widget._state import events
from ds_widget._state.estimates import consensus_of
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.labelling.card_backend import (
    CHECKING,
    CardBackend,
    Ending,
    ListRow,
    OthersAnswers,
    OwnAnswer,
    QueueState,
    Receipt,
    Tab,
    accuracies_of,
    answers_on,
)
from ds_widget._work.labelling.explaining import doubtful_gold, odds_of
from ds_widget._work.labelling.schema import Choice, schema_of
from ds_widget._work.labelling.unfinished import (
    Unfinished,
    find_unfinished,
    leading_on,
)
from ds_widget._work.review.offers import (
    SKIPPED,
    among_questions,
    offering_mistakes,
    offering_more,
    on_request,
    reasons_of,
    skipped_title,
    usual_ending,
)
from ds_widget._work.review.suspects import lone_answers, suspects

DOUBTFUL = "doubtful gold"
MISTAKE = "likely mistake"
LONE = "one person's answer"
MISTAKES_AT_ONCE = 20
_EXPLANATIONS = {
    "contested": "Contested after {answers}: {odds}.",
    "disputed": "Disputed, and nobody is left to ask: {odds}.",
    "disputed so far": "Disputed after {answers}: {odds}.",
    "unconfirmed": "Still open after {answers}: {odds}.",
    "unanswered": "Nobody has answered it.",
}


class Settled(Receipt, kw_only=True):
    """Gold that was set, and the gold before it."""

    after: Choice
    before: Choice | None
    was_reviewed: bool


class ReviewBackend(CardBackend):
    """Offers one question's items, by the statuses that the dashboard and the export show."""

    is_review = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.reviews = [self]  # one for each question that the picker offers
        self._reasons: dict[int, str] = {}  # why each item is up for review, in their order
        self._settled: set[int] = set()  # since this review opened
        self._skipped: set[int] = set()
        self._asked_for: set[int] = set()  # of the items that review offers only on request
        self._mistakes: dict[int, str] = {}  # those that were asked for, each with its explanation
        self._lone: dict[int, str] = {}  # the same, of the other items with one person's answer
        self.refit()

    def refit(self) -> None:
        self._gold_has_changed = False
        _ = self.session.full_fit().fitted  # the live model adopts it

    def queue(self, showing: int | None, n: int) -> QueueState:
        with self.session.reading_question() as state:
            left = self._sort(state)
            skipped = len(self._skipped & self._reasons.keys())
            keys = [key for key in self._reasons if key not in self._skipped and key != showing]
            # The item on screen stays until somebody decides it, whatever its status becomes.
            decided = showing in state.gold and showing not in self._reasons
            gone = showing if decided or showing in state.items.removed else None
            if showing is not None and gone is None and showing not in self._skipped:
                keys.insert(0, showing)
            settled = sum(_is_settled(state, key) for key in self._settled)
            progress = {"settled": settled, "skipped": skipped, "remaining": len(keys)}
            # New gold rates the workers anew, which can leave other items in doubt.
            needs_fit = not keys and self._gold_has_changed
            ending = CHECKING if needs_fit else None
            if not keys and not needs_fit:
                ending = self._ending(state, left, skipped)
            tabs = [
                Tab(
                    question.name, len(keys) if review is self else review.waiting(), review is self
                )
                for question, review in zip(state.project.questions, self.reviews, strict=False)
            ]
            if ending and not needs_fit and len(tabs) > 1:
                ending = among_questions(ending, state.name, tabs)
            if ending and not needs_fit and len(state.items) and not any(t.waiting for t in tabs):
                ending = leading_on(ending, self.session.advice)
            return QueueState(keys[:n], progress, ending, gone, needs_fit=needs_fit, tabs=tabs)

    def _ending(self, state: QuestionState, left: Unfinished, skipped: int) -> Ending:
        if self.session.selection:
            if skipped:
                return Ending(skipped_title(skipped), [SKIPPED])
            return Ending("Nothing left to review", ["The chosen items are settled."])
        ending = usual_ending(state, left, self._asked_for, skipped, self.session.advice)
        if mistakes := self._next_mistakes(state, left):
            return offering_mistakes(ending, len(mistakes), skipped)
        if not ending.offer and (lone := self._next_lone(state)):
            return offering_more(ending, len(lone), skipped)
        return ending

    def waiting(self) -> int:
        """Return how many items this question has to settle."""
        with self.session.reading_question() as state:
            self._sort(state)
        return len(self._reasons.keys() - self._skipped)

    def pick(self, question: int) -> CardBackend:
        if question >= len(self.reviews):
            raise InputError(f"Review has no question at position {question}.")
        return self.reviews[question]

    def _sort(self, state: QuestionState) -> Unfinished:
        """Put the items to settle in order, and return the unfinished ones."""
        model = self.session.live()
        left, doubtful = find_unfinished(state, model), doubtful_gold(state, model)
        reasons = reasons_of(left, list(self._asked_for))
        least_sure = sorted(reasons, key=(-model.doubt()).__getitem__)
        self._reasons = dict.fromkeys(doubtful, DOUBTFUL) | {k: reasons[k] for k in least_sure}
        self._reasons |= {key: MISTAKE for key in self._mistakes if key not in state.gold}
        self._reasons |= {key: LONE for key in self._lone if key not in state.gold}
        if chosen := self.session.selection:
            settled = {key for key in self._settled if _is_settled(state, key)}
            keys = (key for key in chosen.items if key not in settled)
            self._reasons = {key: self._reasons.get(key, "chosen") for key in keys}
        self._reasons = {k: why for k, why in self._reasons.items() if k not in state.items.removed}
        return left

    def offer_more(self) -> None:
        with self.session.reading_question() as state:
            left = find_unfinished(state, self.session.live())
            mistakes = self._next_mistakes(state, left)
            if mistakes:
                self._mistakes |= mistakes
            elif unfinished := on_request(left, self._asked_for).tolist():
                self._asked_for.update(unfinished)
            else:
                self._lone |= islice(self._next_lone(state).items(), MISTAKES_AT_ONCE)

    def _next_lone(self, state: QuestionState) -> dict[int, str]:
        """Return the items with one person's answer that have not been offered yet."""
        found = lone_answers(state, self.session.live())
        return {key: why for key, why in found if key not in self._reasons}

    def _next_mistakes(self, state: QuestionState, left: Unfinished) -> dict[int, str]:
        """Return the likely mistakes to offer now: after disputes, and before the rest."""
        if not self._asked_for.issuperset(left.waiting_disputed.tolist()):
            return {}
        found = suspects(state, self.session.live()).items()
        offered = self._mistakes.keys() | self._reasons.keys()
        return dict(islice(((k, why) for k, why in found if k not in offered), MISTAKES_AT_ONCE))

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        with self.session.writing() as batch:
            state = batch.question
            before = None
            if key in state.gold:
                before = Choice(schema_of(self.session), [state.book.coded[state.gold[key]]])
            reviewed, label = key in state.reviewed, choice.labels(self.session, key)[state]
            event = batch.add(events.SetGold(state.items.ids[key], label, reviewed=True))
        self._settled.add(key)
        self._gold_has_changed = True
        return Settled(key, event.seq, after=choice, before=before, was_reviewed=reviewed)

    def skip(self, key: int, note: str) -> Receipt:
        """Leave an item for the next review."""
        self._skipped.add(key)
        return Receipt(key, NONE)

    def undo(self, receipt: Receipt) -> None:
        if not isinstance(receipt, Settled):
            self._skipped.discard(receipt.key)
            return
        with self.session.writing() as batch:
            state, item = batch.question, batch.question.items.ids[receipt.key]
            given = state.code_of(receipt.after.labels(self.session)[state])
            if state.gold.get(receipt.key) != given:
                return  # it is undone already, or somebody has decided again since
            if receipt.before is None:
                batch.add(events.ClearGold(item))
            else:
                label = receipt.before.labels(self.session)[state]
                batch.add(events.SetGold(item, label, receipt.was_reviewed))

    def list_keys(self) -> list[int]:
        """Return the items to settle, then all that any review has settled, the latest first."""
        with self.session.reading_question() as state:
            settled = [key for key in reversed(state.reviewed) if key in state.gold]
            settled = [key for key in settled if key not in state.items.removed]
            return [key for key in self._reasons if not _is_settled(state, key)] + settled

    def list_row(self, key: int) -> ListRow:
        with self.session.reading_question() as state:
            gold = _given(state, key)
            if _is_settled(state, key):
                return ListRow(f"settled: {_gold_of(state, key)}", gold)
        return ListRow(
            self._reasons.get(key, "not settled") + ", skipped" * (key in self._skipped), gold
        )

    def evidence(self, keys: Sequence[int]) -> list[OthersAnswers]:
        with self.session.reading_question() as state:
            model = self.session.live()
            accuracies = accuracies_of(state.workers.ids, model.reliability())
            doubtful = doubtful_gold(state, model)
            mistakes = self._lone | self._mistakes
            mistakes |= suspects(state, model) if self.session.selection else {}

            def explanation(key: int) -> str:
                if key in doubtful:
                    return doubtful[key]
                if key in state.gold:
                    return f"The gold is “{_gold_of(state, key)}”. Choose a class to correct it."
                if key in mistakes:
                    return mistakes[key]
                answers, odds = count(model.n_labels[key], "answer"), odds_of(state, model, key)
                text = _EXPLANATIONS.get(self._reasons.get(key, ""), "After {answers}: {odds}.")
                return text.format(answers=answers, odds=odds)

            return [
                OthersAnswers(explanation(key), answers_on(state, key, accuracies), start)
                for key, start in zip(keys, _starts(state, model, keys), strict=True)
            ]


def open_review(session: Session) -> ReviewBackend:
    """Review every question. Start on the session's own, or on the first with items to settle."""
    reviews = {name: ReviewBackend(each) for name, each in session.whole().questions().items()}
    for review in reviews.values():
        review.reviews = list(reviews.values())
    own = [reviews[name] for name in session.questions()]
    return next((review for review in own if len(own) == 1 or review.waiting()), own[0])


def _is_settled(state: QuestionState, key: int) -> bool:
    return key in state.gold and key in state.reviewed


def _gold_of(state: QuestionState, key: int) -> str | None:
    return state.in_words(state.gold[key], key) if key in state.gold else None


def _given(state: QuestionState, key: int) -> OwnAnswer | None:
    return [state.book.coded[state.gold[key]]] if key in state.gold else None


def _starts(state: QuestionState, model: LiveModel, keys: Sequence[int]) -> list[OwnAnswer | None]:
    """Return what the card has chosen at first: the gold, or a consensus that is work to mark."""
    given = [_given(state, key) for key in keys]
    if not state.kind.reads_content:
        return given
    codes, labels = consensus_of(state, model, np.array(keys, np.intp))
    agreed = (None if code == NONE else [labels[code]] for code in codes.tolist())
    return [gold or label for gold, label in zip(given, agreed, strict=True)]
