"""An audit's sample and its answers."""

from dataclasses import dataclass

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._model.answers import NONE
from ds_widget._state.audits import Draw, ReplacedGold
from ds_widget._state.events.base import Change, Event, QuestionEvent
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.store.log import Entry


@dataclass(frozen=True)
class StartAudit(Event, kind="start_audit"):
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
                if not question.audits.draws:
                    question.audits.early_gold = set(question.gold)
                question.audits.draws.append(draw)


@dataclass(frozen=True)
class AuditAnswer(QuestionEvent, kind="audit"):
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
class ClearAudit(QuestionEvent, kind="clear_audit"):
    """The item is asked for again, and has the gold that it had before."""

    item: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        item = question.items.codes[self.item]
        _withdraw(question, item)
        question.audits.withdrawn.add(item)
        return Change(item)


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
