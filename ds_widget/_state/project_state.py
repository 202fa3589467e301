"""What a project holds at one moment. Only the events in `events.py` change it."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.display import Display, Markup, Verdict
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id, spelling
from ds_widget._base.messages import message_of
from ds_widget._base.policy import Policy
from ds_widget._base.questions import Label
from ds_widget._io.sensitive_columns import Asked, judge_columns
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.label_book import LabelBook
from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._state.answer_table import AnswerTable
from ds_widget._state.audits import Audits, GoldSource
from ds_widget._state.codebook import Codebook
from ds_widget._state.column_samples import column_samples
from ds_widget._state.content import Content, Stored, unpack
from ds_widget._state.item_contents import ItemContents
from ds_widget._state.shown_columns import ShownColumns
from ds_widget._state.stored_features import StoredFeatures
from ds_widget._state.trials import Instructions, Trials


class Invitation(NamedTuple):
    worker: Id  # as they were called then
    time: float
    secret: str
    expires: float | None

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and time.time() >= self.expires


class SavedRequest(NamedTuple):
    event: int  # the first that it saved
    item: int
    action: int  # the id of the answer or skip that it saved, or withdrew


class ProjectState:
    """Items, workers, questions and rules. Each of the first three goes by its code."""

    def __init__(self) -> None:
        self.seq = 0  # of the last event applied
        self.created = 0.0  # the time of the first
        self.items = Codebook("item id")
        self.workers = Codebook("worker")
        self.questions: list[QuestionState] = []
        self.first_answers: list[int] = []  # the ids of the answers that brought a new worker
        self.detailed_answers: list[int] = []  # and of those that say more than a table's row
        self.saved_together: dict[int, list[int]] = {}  # an answer's id -> all, in order
        self.contents = ItemContents()
        self.features = StoredFeatures()
        self.policy = Policy()
        self.earlier_policy = self.policy  # the last one that was not solo
        self.declared_policy: Policy | None = None  # the last one given to the constructor
        self.guidelines = ""
        self.instructions: list[Instructions] = []  # each edition of those, and of each prompt
        self.markup: Markup = "text"
        self.columns = ShownColumns()
        self._unstored_verdicts: tuple[int, dict[str, Verdict]] = 0, {}  # for so many items
        self.skips: dict[int, tuple[int, int]] = {}  # id -> item, worker
        self.skip_notes: dict[int, str] = {}  # by id
        self.undone_skips: set[tuple[int, int]] = set()  # item, worker
        self.priority: dict[int, int] = {}  # item -> place; the lowest goes first
        self.assigned: dict[int, tuple[Id, ...]] = {}  # item -> the only workers to get it
        self.invitations: dict[str, Invitation] = {}  # the links not revoked, by their digest
        self.invited: dict[Id, str] = {}  # everyone who has ever had a link -> its secret
        self.requests: dict[str, SavedRequest] = {}  # what came through those links
        self.excluded: set[int] = set()
        self.models: set[int] = set()
        self.people: set[int] = set()  # said to be people, whatever their names suggest
        self.unanswered: dict[Id, dict[int, int]] = {}  # function -> item -> its latest failure
        self.sources: set[str] = set()  # the SHA-256 of each file that was read in
        self.groups: dict[int, int] = {}  # worker -> the id of the event that grouped them

    @property
    def column_verdicts(self) -> dict[str, Verdict]:
        """What each column was taken for. Formats 1 and 2 stored none, so theirs are made here."""
        if self.columns.verdicts:
            return self.columns.verdicts
        if self._unstored_verdicts[0] != len(self.contents):
            judged = self._unstored_verdicts[0]
            asked = Asked.of({q.name: [*q.classes.ids, *q.classes.former] for q in self.questions})
            verdicts = judge_columns(column_samples(self.contents.texts[judged:]), asked)
            self._unstored_verdicts = len(self.contents), verdicts | self._unstored_verdicts[1]
        return self._unstored_verdicts[1]

    @property
    def shown_columns(self) -> list[str] | None:
        """The columns that labellers and models see, perhaps none. None if no item is a row."""
        verdicts = self.column_verdicts
        shown = self.columns.among(verdicts) if verdicts else self.columns.chosen
        return None if shown is None else self.as_questions_need(shown)

    @property
    def secret_columns(self) -> list[str]:
        return [name for question in self.questions for name in question.kind.secret_columns]

    def as_questions_need(self, chosen: list[str]) -> list[str]:
        """Return a choice of columns with those that the questions are about, and no secret one."""
        needed = (name for question in self.questions for name in question.kind.columns)
        secret = self.secret_columns
        return [name for name in dict.fromkeys([*chosen, *needed]) if name not in secret]

    @property
    def display(self) -> Display:
        return Display(self.shown_columns, self.markup)

    def shown_content(self, item: int) -> Stored:
        """Return an item without its hidden columns."""
        stored = self.contents[item]
        if "row" not in stored:
            return stored
        row = stored["row"]
        return {"row": {name: row[name] for name in self.shown_columns or () if name in row}}

    def question(self, name: object) -> "QuestionState":
        """Return the question that a user named, or say why there is none."""
        names = [question.name for question in self.questions]
        if name not in names:
            raise InputError(
                f"The project has no question {name!r}. It has: {listing(names)}."
                f"{did_you_mean(name, names)}"
            )
        return self.questions[names.index(name)]

    def find_answer(self, id: int) -> "tuple[QuestionState, int] | None":
        """Return the question and the row of an answer, even of one that was retracted."""
        rows = ((question, question.answers.row_of(id)) for question in self.questions)
        return next(((question, row) for question, row in rows if row is not None), None)

    def vote_groups(self) -> Codes:
        """Return whose vote each worker's counts as: shared within a group, NONE if excluded."""
        shared = np.arange(len(self.workers))
        first: dict[int, int] = {}
        for worker, group in self.groups.items():
            shared[worker] = first.setdefault(group, worker)
        shared[list(self.excluded)] = NONE
        return shared

    def skipped(self, worker: int) -> dict[int, int]:
        """Return a worker's skips, as id -> item."""
        return {id: item for id, (item, by) in self.skips.items() if by == worker}

    def assigned_to_others(self, worker: Id) -> list[int]:
        """Return the items that are not for this worker, who need not have answered yet."""
        own = spelling(self.workers.present(worker))
        shut = {
            team
            for team in set(self.assigned.values())
            if all(spelling(self.workers.present(name)) != own for name in team)
        }
        return [item for item, team in self.assigned.items() if team in shut]

    def invited_worker(self, digest: str) -> Id | None:
        """Return whose link has this digest, unless it is unknown or revoked."""
        link = self.invitations.get(digest)
        return None if link is None else self.workers.present(link.worker)

    def links_of(self, worker: Id) -> list[str]:
        """Return the digests of a worker's links."""
        return [digest for digest in self.invitations if self.invited_worker(digest) == worker]

    def enrol(self, worker: Id) -> int:
        """Return a worker's code, giving a newcomer the next one."""
        code = self.workers.find(worker)
        if code is None:
            code = self.workers.add(worker)
            for question in self.questions:
                question.answers.add_worker()
        return code


class QuestionState:
    """One question's classes, answers and gold. A label goes by its code in `book`."""

    def __init__(self, project: ProjectState, position: int, name: str, kind: Kind) -> None:
        self.project, self.position, self.name = project, position, name
        self.book = LabelBook(kind)
        self.classes = Codebook(kind.terms.one)
        self.classes.extend(kind.names)
        self.descriptions: dict[Id, str] = {}
        self.first_classes = list(range(len(self.classes)))  # those that the project was made with
        self.added_classes: dict[int, int] = {}  # any other class -> the event that added it
        self.answers = AnswerTable()
        self.gold: dict[int, int] = {}  # item -> label
        self.reviewed: dict[int, None] = {}  # items whose gold was set in review, in that order
        self.gold_events: dict[int, int] = {}  # item -> the event that last set or cleared its gold
        self.had_gold: set[int] = set()  # items, though it may have been cleared since
        self.audits = Audits()
        self.trials = Trials()
        self.aside: dict[int, list[int]] = {}  # removed item -> the ids of its answers
        self.relabelled: dict[int, list[int]] = {}  # a relabel's id -> those of its answers
        # (item, model) -> its labels, as shown, for the item as it is and mirrored
        self.both_ways: dict[tuple[int, Id], tuple[int, int]] = {}
        self.informed_items: set[int] = set()  # somebody answered them with others' in view

    @property
    def items(self) -> Codebook:
        return self.project.items

    @property
    def workers(self) -> Codebook:
        return self.project.workers

    @property
    def policy(self) -> Policy:
        return self.project.policy

    @property
    def kind(self) -> Kind:
        """The question's kind, with the classes as they are now."""
        return self.book.kind

    def checked(self, value: object, item: int | None = None) -> Label:
        """Return the project's own form of a label that a user gave, or say what is wrong."""
        try:
            return self.kind.named(
                self.kind.check(value, self.classes.code, self.content_for(item))
            )
        except InputError as error:
            if len(self.project.questions) == 1:
                raise
            raise InputError(f"Question {self.name!r}: " + message_of(error)) from None

    def content_for(self, item: int | None) -> Content:
        """Return an item's content, if the kind needs it to check or describe a label."""
        if item is None or not self.kind.reads_content:
            return None
        return unpack(self.project.contents[item])

    def code_of(self, label: Label) -> int:
        """Return the code of a label, or NONE if it has none yet."""
        if all(name in self.classes.codes for name in self.kind.classes_in(label)):
            return self.book.find(self.kind.check(label, self.classes.codes.__getitem__))
        return NONE

    def enter(self, label: Label) -> int:
        """Return the code of an event's label, giving a new label one."""
        return self.book.enter(self.kind.check(label, self.classes.codes.__getitem__))

    def label_of(self, code: int) -> Label:
        """Return the label that a code stands for."""
        return self.book.named(code)

    def in_words(self, code: int, item: int | None = None) -> str:
        """Describe the label that a code stands for."""
        return self.kind.describe(self.label_of(code), self.content_for(item))

    def answer_of(self, item: int, worker: Id) -> Label | None:
        """Return a worker's current answer on an item, if they have one."""
        code = self.workers.find(self.workers.present(worker))
        label = NONE if code is None else self.answers.label_of(item, code)
        return None if label == NONE else self.label_of(label)

    def labels(self) -> pd.Index:
        """Return every label, in the order of the codes."""
        if self.kind.one_class:
            return self.classes.index()
        labels = list(map(self.label_of, range(len(self.book))))
        return pd.Index(labels, dtype=object, tupleize_cols=False)

    def coded_answers(self) -> Answers:
        """Return the answers that count, in the order of their arrival."""
        sizes = len(self.items), len(self.workers), len(self.book)
        return Answers(*self.answers.codes(self.counted_rows()), *sizes)

    def counted_rows(self) -> Codes:
        """Return the current rows, of which no two were given with one in view of the other.

        An answer beside people's is no vote. One beside models' alone takes their place.
        """
        table, rows = self.answers, self.answers.current_rows()
        if not table.saw:
            return rows
        rows = rows[~np.isin(rows, [row for row, saw in table.saw.items() if saw == "people"])]
        item, worker, _ = table.codes(rows)
        informed = np.isin(rows, list(table.saw)) & (self.project.vote_groups()[worker] != NONE)
        return rows[~(np.isin(item, item[informed]) & np.isin(worker, list(self.project.models)))]

    def set_aside(self, rows: Sequence[int]) -> None:
        """Withdraw some rows until their items are restored."""
        for row, id in zip(rows, self.answers.withdraw(rows), strict=True):
            self.aside.setdefault(self.answers.item[row], []).append(id)

    def set_aside_removed(self, rows: Sequence[int]) -> None:
        """Set aside those of some rows that are on removed items."""
        if removed := self.items.removed:
            self.set_aside([row for row in rows if self.answers.item[row] in removed])

    def gold_codes(self) -> Codes:
        """Return the code of each item's gold, or NONE."""
        gold = np.full(len(self.items), NONE)
        gold[list(self.gold)] = list(self.gold.values())
        gold[list(self.items.removed)] = NONE
        return gold

    def gold_source(self, item: int) -> GoldSource | None:
        """Return how an item came by its gold, if it has any."""
        if item not in self.gold:
            return None
        if item in self.reviewed:
            return "review"
        return "audit" if self.audits.answers.get(item) == self.gold[item] else "given"

    def count_reviewed_then_audited(self) -> int:
        """Count the items that were settled in review, and whose gold is now the audit's."""
        reviewed = {item for item, was in self.audits.replaced.items() if was.reviewed}
        return sum(self.gold_source(item) == "audit" for item in reviewed - self.items.removed)

    def follow_names(self) -> None:
        """Follow a change of `classes` or `descriptions` that moves no class."""
        self.book.kind = self._kind_now()

    def _kind_now(self) -> Kind:
        described = {name: self.descriptions.get(name, "") for name in self.classes.ids}
        return self.kind.restore(described, self.kind.settings)

    def recode_classes(self, new_code: list[int]) -> None:
        """Follow a renumbering of `classes`, in which NONE is a class that has gone."""
        since: dict[int, int] = {}
        for old, new in enumerate(new_code):  # merged classes are as old as the older one
            since[new] = min(since.get(new, seq := self.added_classes.get(old, 0)), seq)
        self.added_classes = {code: seq for code, seq in since.items() if seq and code != NONE}
        self.first_classes = [new_code[c] for c in self.first_classes if new_code[c] != NONE]
        self.answers.recode_probabilities(new_code)
        self.trials.recode(self._kind_now(), new_code)
        kind, kept = self._kind_now(), {old: new for old, new in enumerate(new_code) if new != NONE}
        self.audits.goal_audit.recode(lambda coded: kind.recode(coded, kept.get))
        self.recode_labels(*self.book.recoded(kind, new_code))

    def recode_labels(self, book: LabelBook, new_code: list[int]) -> None:
        """Take another book, given each label's code in it. NONE is a label that has gone."""
        self.book = book
        self.answers.recode_labels(new_code)
        self.audits.recode(new_code)
        self.gold = {item: new_code[c] for item, c in self.gold.items() if new_code[c] != NONE}
