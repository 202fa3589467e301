"""The cells of a page of the table, as pieces of text. None of it ever becomes HTML."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ds_widget._base.records import Status
from ds_widget._base.wording import count, shorten, sureness
from ds_widget._views.table.listing import Column, Listing
from ds_widget._views.table.search import excerpt

_LONGEST = {"id": 60, "content": 240, "own": 120}  # characters in a cell
_MOST_LABELS, _MOST_NAMES = 4, 6  # for one question, in the column that workers share
_LONGEST_NOTE = 200


class Span(Struct, omit_defaults=True):
    text: str
    style: str = ""  # js/table/protocol.d.ts lists them
    title: str = ""


Cell = list[Span]


class _Answer(NamedTuple):
    question: int
    worker: int
    label: str
    differs: bool
    informed: bool  # it was given with others' answers in view
    note: str


class RowMaker:
    """Makes the cells of a few items. Use it only while the project's lock is held."""

    def __init__(self, listing: Listing, keys: Sequence[int]) -> None:
        self._facts, self._state, self._terms = listing.facts, listing.facts.state, listing.terms
        self._columns = [column for column in listing.columns.values() if column.role]
        self._answers = defaultdict[int, list[_Answer]](list)
        wanted = self._facts.among(keys)
        for at, question in enumerate(self._facts.questions):
            table, own = question.state.answers, np.flatnonzero(wanted[question.item])
            for row, differs in zip(
                question.rows[own].tolist(), question.differs(own), strict=True
            ):
                label = question.state.in_words(table.label[row], table.item[row])
                marks = bool(differs), row in table.saw, table.notes.get(row, "")
                self._answers[table.item[row]].append(_Answer(at, table.worker[row], label, *marks))

    def cells(self, key: int) -> list[Cell]:
        makers: dict[str | None, Callable[[Column, int], Cell]] = {
            "id": lambda column, key: self._text(self._facts.items.ids.words[key], _LONGEST["id"]),
            "content": self._own,
            "own": self._own,
            "label": self._label,
            "probability": self._probability,
            "status": self._status,
            "worker": self._worker,
            "answers": self._everybody,
            "queue": self._queue,
        }
        return [makers[column.role](column, key) for column in self._columns]

    def _text(self, words: str, limit: int) -> Cell:
        pieces = excerpt(words, self._terms, limit)
        return [Span(text, style) for text, style in zip(pieces, cycle(["", "match"])) if text]

    def _own(self, column: Column, key: int) -> Cell:
        if key in self._state.contents.erased:
            return [Span("erased", "muted")] if column is self._columns[1] else []
        own = self._facts.items.columns[column.name]
        if (
            own.words[key] == self._facts.items.ids.words[key].rpartition("/")[2]
            and own.has_pictures
        ):
            return []  # a file's name, which the id has already
        return self._text(self._facts.items.all_words(column.name, key), _LONGEST[str(column.role)])

    def _label(self, column: Column, key: int) -> Cell:
        label = self._facts.questions[column.question].consensus_in_words(key)
        return [] if label is None else [Span(shorten(label, _LONGEST["own"]))]

    def _probability(self, column: Column, key: int) -> Cell:
        question = self._facts.questions[column.question]
        return [Span(sureness(question.probability[key]))] if question.labelled[key] else []

    def _status(self, _: Column, key: int) -> Cell:
        name = Status(self._facts.status[key]).name.lower()
        each = [
            f"{q.state.name}: {Status(q.status[key]).name.lower()}" for q in self._facts.questions
        ]
        return [Span(name, f"status {name}", "\n".join(each) if each[1:] else "")]

    def _worker(self, column: Column, key: int) -> Cell:
        own = [answer for answer in self._answers[key] if answer.worker == column.worker]
        return [
            self._answer_span(answer, shorten(answer.label, _LONGEST["own"]), "answer")
            for answer in own
        ]

    def _everybody(self, _: Column, key: int) -> Cell:
        """Return each label that was given, the commonest first, with those who gave it."""
        spans = []
        for question in range(len(self._facts.questions)):
            groups = defaultdict[str, list[_Answer]](list)
            for answer in self._answers[key]:
                if answer.question == question:
                    groups[answer.label].append(answer)
            ranked = sorted(groups.values(), key=lambda group: (group[0].differs, -len(group)))
            for group in ranked[:_MOST_LABELS]:
                spans += self._group(group, max(_MOST_NAMES // len(ranked), 2))
            if rest := ranked[_MOST_LABELS:]:
                spans.append(Span(f"and {count(sum(map(len, rest)), 'other')}", "name"))
        return spans

    def _group(self, group: list[_Answer], most: int) -> Cell:
        names, first = self._state.workers.ids, group[0]
        asked = self._facts.questions[first.question].state.name
        title = asked if len(self._facts.questions) > 1 else ""
        spans = [
            Span(
                shorten(first.label, _LONGEST["own"]),
                "answer differs" if first.differs else "answer",
                title,
            )
        ]
        for answer in group[:most]:
            spans.append(self._answer_span(answer, shorten(names[answer.worker], 16), "name"))
        return spans + [Span(f"+{len(group) - most:,}", "name")] * (len(group) > most)

    def _answer_span(self, answer: _Answer, text: str, style: str) -> Span:
        several = len(self._facts.questions) > 1
        asked = f", {self._facts.questions[answer.question].state.name}" * several
        marks = {
            "differs": answer.differs and "Differs from the consensus.",
            "informed": answer.informed and "Given with others' answers in view.",
            "excluded": answer.worker in self._state.excluded and "The worker is excluded.",
            "noted": answer.note and f"Note: {shorten(answer.note, _LONGEST_NOTE)}",
        }
        lines = {name: line for name, line in marks.items() if line}
        said = f"{self._state.workers.ids[answer.worker]}{asked}: {answer.label}"
        return Span(text, " ".join([style, *lines]), "\n".join([said, *lines.values()]))

    def _queue(self, _: Column, key: int) -> Cell:
        spans = [Span("first", "badge", "Goes first in every queue")] * (
            key in self._state.priority
        )
        if team := self._state.assigned.get(key):
            text = f"for {', '.join(map(str, team))}"
            spans.append(Span(shorten(text, 40), "badge", f"Only {text}"))
        return spans
