"""An audit's sample or goal, and its answers."""

from dataclasses import dataclass

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label, frozen
from ds_widget._model.answers import NONE
from ds_widget._state.audits import Draw, ReplacedGold
from ds_widget._state.events.base import Change, Event, QuestionEvent
from ds_widget._state.goal_audit import NotedLabel
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.store.log import Entry


@dataclass(frozen=True)
class StartAudit(Event, event_type="start_audit"):
    items: list[Id]  # the sample
    n: int
    seed: int | None = None
    population: list[Id] | None = None  # unless it is every item that is not removed
    question: str | None = None  # unless it is about all

    def apply(self, state: ProjectState, entry: Entry) -> None:
        codes = state.items.codes
        population = state.items.kept()
        if self.population is not None:
            population = np.sort([codes[id] for id in self.population])
        draw = Draw(entry.seq, population, [codes[id] for id in self.items], self.n, self.seed)
        for question in state.questions:
            if self.question in (None, question.name):
                _start(question, by_goal=False)
                question.audits.draws.append(draw)


@dataclass(frozen=True)
class SetAuditGoal(QuestionEvent, event_type="audit_goal"):
    goal: float
    seed: int | None = None
    only: list[Id] | None = None  # unless it is about every item that has a label

    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        _start(question, by_goal=True)
        run, codes = question.audits.goal_audit, question.items.codes
        run.goal, run.seed, run.is_shown, run.was_shown = self.goal, self.seed, False, False
        run.only = None if self.only is None else [codes[id] for id in self.only]


@dataclass(frozen=True)
class AuditDraws(QuestionEvent, event_type="audit_draws"):
    """Where an audit with a goal stood, and the items that were then drawn, if any."""

    n_checked: int
    at_least: float
    shown: bool
    items: list[Id] | None = None
    chances: list[float] | None = None
    stakes: list[float] | None = None
    n_expected: int | None = None  # checks in all
    labels: list[tuple[Label, list[Id]]] | None = None  # newly at stake, each with its items
    dropped: list[Id] | None = None  # items that could be drawn before, and cannot now

    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        run, codes = question.audits.goal_audit, question.items.codes
        now, edition = len(run.place), question.project.contents.edition
        for id in self.dropped or ():
            del run.noted[codes[id]]
        for label, ids in self.labels or ():
            coded = question.kind.check(frozen(label), question.classes.codes.__getitem__)
            for item in map(codes.__getitem__, ids):
                open_since = run.noted[item].open_since if item in run.noted else now
                run.noted[item] = NotedLabel(coded, edition(item), now, open_since)
        run.place |= {codes[id]: at for at, id in enumerate(self.items or (), now)}
        run.chances += self.chances or ()
        run.stakes += self.stakes or ()
        run.history[self.n_checked], run.n_expected = self.at_least, self.n_expected or 0
        run.is_shown, run.was_shown = self.shown, run.was_shown or self.shown
        question.audits.n_changes += 1


@dataclass(frozen=True)
class EndAudit(QuestionEvent, event_type="end_audit"):
    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        question.audits.ended = True
        question.audits.n_changes += 1


@dataclass(frozen=True)
class AuditAnswer(QuestionEvent, event_type="audit"):
    """It replaces an earlier one, and pins the item. Without a label it is a skip."""

    item: Id
    label: Label | None = None
    worker: Id | None = None

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        item, audits = question.items.codes[self.item], question.audits
        _withdraw(question, item)
        audits.answers[item], audits.auditors[item] = NONE, self.worker
        if self.label is not None:
            if item in question.gold:
                audits.replaced[item] = ReplacedGold(question.gold[item], item in question.reviewed)
            question.gold[item] = audits.answers[item] = question.enter(self.label)
            question.had_gold.add(item)
            question.reviewed.pop(item, None)
        return Change(item)


@dataclass(frozen=True)
class ClearAudit(QuestionEvent, event_type="clear_audit"):
    """The item is asked for again, and has the gold that it had before."""

    item: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        item = question.items.codes[self.item]
        _withdraw(question, item)
        question.audits.withdrawn.add(item)
        return Change(item)


def _start(question: QuestionState, *, by_goal: bool) -> None:
    audits = question.audits
    if not audits.is_started:
        audits.early_gold = set(question.gold)
    audits.by_goal, audits.ended = by_goal, False
    audits.n_changes += 1


def _withdraw(question: QuestionState, item: int) -> None:
    audits = question.audits
    replaced = audits.replaced.pop(item, None)
    if question.gold_source(item) == "audit":
        del question.gold[item]
        if replaced:
            question.gold[item] = replaced.label
            question.reviewed |= {item: None} if replaced.reviewed else {}
    audits.answers.pop(item, None)
    audits.revision += 1
