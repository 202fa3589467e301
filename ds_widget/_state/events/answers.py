"""Answers, skips and gold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from math import nan

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label, frozen
from ds_widget._state.answer_table import Saw
from ds_widget._state.events.base import LABEL_KEYS, Change, Event, QuestionEvent, label_in
from ds_widget._state.project_state import ProjectState, QuestionState, SavedRequest
from ds_widget._state.store.log import Columns, Entry
from ds_widget._state.store.values import details_from, to_json

_IN_THE_TABLE = {"question", "seconds", *LABEL_KEYS}  # details that an answer's row holds whole


@dataclass(frozen=True)
class Answer(QuestionEvent, event_type="label"):
    """It replaces the worker's earlier answer to that question on the item."""

    item: Id
    worker: Id
    label: Label
    seconds: float | None = None
    note: str | None = None
    saved_with: int | None = None  # the id of the first of several that were given together
    saw: Saw | None = None  # whose answers were in view, if anybody's
    request: str | None = field(default=None, kw_only=True)  # see `Batch.request`
    probabilities: list[tuple[Id, float]] | None = None  # a model's own, of those above 0
    mirrored: bool | None = field(default=None, kw_only=True)  # how a shuffled item was shown

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        state = question.project
        _enrol(state, [entry.seq], [self.worker])
        self._append(question, [[part] for part in entry], [question.enter(self.label)])
        item = state.items.codes[self.item]
        return _changed_answer(question, item, state.workers.codes[self.worker])

    @classmethod
    def apply_run(cls, state: ProjectState, run: Columns) -> None:
        """Apply many at once."""
        decoded = [*run[:-1], details := details_from(run[-1])]
        _enrol(state, run[0], run[4])  # in the order of the log, whatever the question
        asked = [each["question"] for each in details] if len(state.questions) > 1 else []
        if not set(asked) <= {question.name for question in state.questions}:
            raise LookupError("An answer is to an unknown question.")
        for question in state.questions:
            own = [name == question.name for name in asked]
            part = [list(compress(column, own)) for column in decoded] if asked else decoded
            if question.kind.one_class:
                labels = list(map(question.classes.codes.__getitem__, part[5]))
            else:
                given = list(map(label_in, part[6], part[5]))
                codes = {label: question.enter(label) for label in dict.fromkeys(given)}
                labels = list(map(codes.__getitem__, given))
            cls._append(question, part, labels)

    @classmethod
    def _append(cls, question: QuestionState, decoded: Columns, labels: list[int]) -> None:
        ids, times, _, items, workers, _, details = decoded
        state, table, known = question.project, question.answers, question.workers.codes
        seconds = [nan] * len(ids)
        for at in compress(range(len(ids)), details):
            seconds[at] = details[at].get("seconds", nan)
            if details[at].keys() <= _IN_THE_TABLE:
                continue
            state.detailed_answers.append(ids[at])
            if (first := details[at].get("saved_with")) is not None:
                together = state.saved_together.setdefault(first, [first])
                together.append(ids[at])
                state.saved_together[ids[at]] = together
            if "note" in details[at]:
                table.notes[len(table.id) + at] = details[at]["note"]
            if pairs := details[at].get("probabilities"):
                odds = {question.classes.codes[name]: value for name, value in pairs}
                table.probabilities[len(table.id) + at] = odds
            if "request" in details[at]:
                saved = SavedRequest(ids[at], state.items.codes[items[at]], ids[at])
                state.requests[details[at]["request"]] = saved
            if "mirrored" in details[at]:
                table.mirrored[len(table.id) + at] = details[at]["mirrored"]
            if "saw" in details[at]:
                table.saw[len(table.id) + at] = details[at]["saw"]
                question.informed_items.add(state.items.codes[items[at]])
        table.extend(
            list(ids),
            list(map(state.items.codes.__getitem__, items)),
            list(map(known.__getitem__, workers)),
            labels,
            list(times),
            seconds,
            [cls is ImportedAnswer] * len(ids),
        )
        # An answer may have been on its way when its item was removed.
        question.set_aside_removed(range(len(table.id) - len(ids), len(table.id)))


def _enrol(state: ProjectState, ids: Sequence[int], workers: Sequence[Id]) -> None:
    known = state.workers.codes
    if not all(map(known.__contains__, workers)):
        for id, name in zip(ids, workers, strict=True):
            if name not in known:
                state.first_answers.append(id)
                state.enrol(name)


class ImportedAnswer(Answer, event_type="imported_label"):
    """An answer from a frame or a file."""

    @staticmethod
    def detail(
        seconds: float | None, note: str | None, question: str | None, tags: Label | None
    ) -> str | None:
        """Return the detail's JSON, for `Batch.add_many`."""
        if note is None and question is None and tags is None:
            return None if seconds is None else f'{{"seconds":{seconds!r}}}'
        parts = {"question": question, "seconds": seconds, "note": note, "tags": tags}
        return to_json({name: part for name, part in parts.items() if part is not None})


@dataclass(frozen=True)
class AskedBothWays(QuestionEvent, event_type="both_ways"):
    """What a model replied, as shown, about an item as it is and mirrored. It is no vote."""

    item: Id
    worker: Id
    plain: Label
    mirrored: Label

    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        labels = question.enter(frozen(self.plain)), question.enter(frozen(self.mirrored))
        question.both_ways[question.items.codes[self.item], self.worker] = labels


@dataclass(frozen=True)
class Skip(Event, event_type="skip"):
    item: Id
    worker: Id
    note: str | None = None
    request: str | None = None

    def apply(self, state: ProjectState, entry: Entry) -> None:
        if self.request:
            item = state.items.codes[self.item]
            state.requests[self.request] = SavedRequest(entry.seq, item, entry.seq)
        state.skips[entry.seq] = state.items.codes[self.item], state.enrol(self.worker)
        if self.note:
            state.skip_notes[entry.seq] = self.note


@dataclass(frozen=True)
class Retract(Event, event_type="retract"):
    item: Id
    worker: Id
    id: int  # of an answer or a skip
    request: str | None = None

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        if self.request:
            item = state.items.codes[self.item]
            state.requests[self.request] = SavedRequest(entry.seq, item, self.id)
        found = state.find_answer(self.id)
        if found is None:
            state.undone_skips.add(state.skips.pop(self.id))
            return None
        question, row = found
        question.answers.retract(row)
        return _changed_answer(question, question.answers.item[row], question.answers.worker[row])


def _changed_answer(question: QuestionState, item: int, worker: int) -> Change:
    """Return the change in one answer. Beside an informed one, it may decide which others count."""
    if item in question.informed_items:
        return Change(question=question.position)
    return Change(item, worker, question.position)


@dataclass(frozen=True)
class SetGold(QuestionEvent, event_type="gold"):
    item: Id
    label: Label
    reviewed: bool | None = None

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        item = question.items.codes[self.item]
        question.gold[item] = question.enter(self.label)
        question.gold_events[item] = entry.seq
        question.had_gold.add(item)
        question.reviewed.pop(item, None)
        if self.reviewed:
            question.reviewed[item] = None
        return Change(item)


@dataclass(frozen=True)
class ClearGold(QuestionEvent, event_type="clear_gold"):
    item: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        item = question.items.codes[self.item]
        del question.gold[item]
        question.gold_events[item] = entry.seq
        return Change(item)
