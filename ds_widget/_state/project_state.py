"""What the log's events add up to. Each kind of event has its meaning here, and only here."""

from collections.abc import Callable, Iterable
from enum import Enum
from itertools import groupby
from math import nan
from typing import Any

import numpy as np

from ds_widget._base.errors import StoreError
from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._state.answer_table import AnswerTable
from ds_widget._state.codebook import Codebook
from ds_widget._store.log import Columns, events_from

_MISUNDERSTOOD = LookupError, TypeError, ValueError, AttributeError


class Effect(Enum):
    """What an event asks of the live model."""

    NOTHING = 0
    ANSWER = 1  # the answer of the event's worker on its item has changed
    GOLD = 2  # the gold of the event's item has changed
    RELOAD = 3  # codes or voices have changed


class ProjectState:
    """A project's present state. Events were checked when written, so none is checked here."""

    def __init__(self) -> None:
        self.seq = 0  # of the last event applied
        self.items = Codebook("item id")
        self.workers = Codebook("worker")
        self.classes = Codebook("class")
        self.answers = AnswerTable()
        self.contents: list[dict[str, Any]] = []  # by item, as stored
        self.descriptions: dict[Id, str] = {}
        self.first_classes: list[int] = []  # those that the project was made with
        self.policy = Policy()
        self.declared_policy: Policy | None = None  # the last one given to the constructor
        self.guidelines = ""
        self.gold: dict[int, int] = {}  # item -> class
        self.reviewed: set[int] = set()  # items whose gold was set with the answers in view
        self.skips: dict[int, tuple[int, int]] = {}  # id -> item, worker
        self.excluded: set[int] = set()
        self.models: set[int] = set()
        self.groups: dict[int, int] = {}  # worker -> the id of the event that grouped them

    def apply(self, event: Any) -> Effect:
        """Take in the next event. Which of its fields are set depends on its kind."""
        effect = self._apply(event)
        self.answers.link()
        return effect or Effect.NOTHING

    def apply_all(self, chunks: Iterable[Columns]) -> None:
        """Take in many events. Runs of answers go by whole columns, which is much quicker."""
        for chunk in chunks:
            start = 0
            for kind, same in groupby(chunk[2]):
                end = start + len(list(same))
                run, start = [column[start:end] for column in chunk], end
                if KINDS.get(kind) is not ProjectState._on_label:
                    for event in events_from(run):
                        self._apply(event)
                    continue
                try:
                    self._add_answers(run)
                except _MISUNDERSTOOD as error:
                    raise _not_understood(f"An answer after event {self.seq}") from error
                self.seq = run[0][-1]
        self.answers.link()

    def _apply(self, event: Any) -> Effect | None:
        try:
            effect = KINDS[event.kind](self, event)
        except _MISUNDERSTOOD as error:
            raise _not_understood(f"Event {event.seq} ({event.kind!r})") from error
        self.seq = event.seq
        return effect

    def coded_answers(self) -> Answers:
        """Return the current answers, in the order of their arrival."""
        sizes = len(self.items), len(self.workers), len(self.classes)
        return Answers(*self.answers.codes(self.answers.current_rows()), *sizes)

    def gold_codes(self) -> Codes:
        gold = np.full(len(self.items), NONE)
        gold[list(self.gold)] = list(self.gold.values())
        return gold

    def voices(self) -> Codes:
        """Return each worker's voice: shared within a group, NONE if they are excluded."""
        voice = np.arange(len(self.workers))
        first: dict[int, int] = {}
        for worker, group in self.groups.items():
            voice[worker] = first.setdefault(group, worker)
        voice[list(self.excluded)] = NONE
        return voice

    def skipped(self, worker: int) -> dict[int, int]:
        """Return a worker's skips, as id -> item."""
        return {id: item for id, (item, by) in self.skips.items() if by == worker}

    def _worker(self, name: Id) -> int:
        code = self.workers.find(name)
        if code is None:
            code = self.workers.add(name)
            self.answers.add_worker()
        return code

    def _on_create(self, event: Any) -> None:
        self.first_classes = [self.classes.add(name) for name in event.detail["classes"]]

    def _on_item(self, event: Any) -> None:
        self.items.add(event.item)
        self.contents.append(event.detail)

    def _on_label(self, event: Any) -> Effect:
        self._add_answers([[field] for field in event])
        return Effect.ANSWER

    def _add_answers(self, columns: Columns) -> None:
        ids, times, kinds, items, workers, labels, details = columns
        for row, detail in enumerate(details, len(self.answers.id)):
            if detail and "note" in detail:
                self.answers.notes[row] = detail["note"]
        known = self.workers.codes
        self.answers.extend(
            ids,
            list(map(self.items.codes.__getitem__, items)),
            [known[name] if name in known else self._worker(name) for name in workers],
            list(map(self.classes.codes.__getitem__, labels)),
            times,
            [detail.get("seconds", nan) if detail else nan for detail in details],
            imported=kinds[0] != "label",
        )

    def _on_skip(self, event: Any) -> None:
        self.skips[event.seq] = self.items.codes[event.item], self._worker(event.worker)

    def _on_retract(self, event: Any) -> Effect:
        row = self.answers.row_of(event.detail["id"])
        if row is None:
            del self.skips[event.detail["id"]]
            return Effect.NOTHING
        self.answers.retract(row)
        return Effect.ANSWER

    def _on_gold(self, event: Any) -> Effect:
        item = self.items.codes[event.item]
        self.gold[item] = self.classes.codes[event.label]
        (self.reviewed.add if (event.detail or {}).get("reviewed") else self.reviewed.discard)(item)
        return Effect.GOLD

    def _on_clear_gold(self, event: Any) -> Effect:
        del self.gold[self.items.codes[event.item]]
        return Effect.GOLD

    def _on_policy(self, event: Any) -> None:
        self.policy = Policy(**event.detail["policy"])
        if event.detail.get("declared"):
            self.declared_policy = self.policy

    def _on_guidelines(self, event: Any) -> None:
        self.guidelines = event.detail["text"]

    def _on_add_class(self, event: Any) -> Effect:
        self.classes.add(event.label)
        return Effect.RELOAD

    def _on_describe_class(self, event: Any) -> None:
        self.descriptions[event.label] = event.detail["text"]

    def _on_rename_class(self, event: Any) -> None:
        self.classes.rename(event.label, event.detail["to"])
        if event.label in self.descriptions:
            self.descriptions[event.detail["to"]] = self.descriptions.pop(event.label)

    def _on_merge_classes(self, event: Any) -> Effect:
        new_code = self.classes.merge(event.label, event.detail["into"])
        self.answers.recode_labels(new_code)
        self.gold = {item: new_code[label] for item, label in self.gold.items()}
        self.first_classes = [new_code[code] for code in self.first_classes]
        self.descriptions.pop(event.label, None)
        return Effect.RELOAD

    def _on_merge_workers(self, event: Any) -> Effect:
        gone = self.workers.codes[event.worker]
        new_code = self.workers.merge(event.worker, event.detail["into"])
        self.answers.recode_workers(new_code)
        self.skips = {id: (item, new_code[by]) for id, (item, by) in self.skips.items()}
        self.excluded = {new_code[worker] for worker in self.excluded - {gone}}
        self.models = {new_code[worker] for worker in self.models}
        self.groups = {new_code[w]: group for w, group in self.groups.items() if w != gone}
        return Effect.RELOAD

    def _on_model(self, event: Any) -> None:
        self.models.add(self._worker(event.worker))

    def _on_exclude(self, event: Any) -> Effect:
        self.excluded.add(self.workers.codes[event.worker])
        return Effect.RELOAD

    def _on_restore(self, event: Any) -> Effect:
        self.excluded.remove(self.workers.codes[event.worker])
        return Effect.RELOAD

    def _on_group(self, event: Any) -> Effect:
        self.groups |= {self._worker(name): event.seq for name in event.detail["workers"]}
        return Effect.RELOAD

    def _on_ungroup(self, event: Any) -> Effect:
        del self.groups[self.workers.codes[event.worker]]
        return Effect.RELOAD


def _not_understood(what: str) -> StoreError:
    return StoreError(
        f"{what} of the project cannot be understood. If a newer ds_widget wrote it, upgrade; "
        "otherwise restore the project from a backup."
    )


KINDS: dict[str, Callable[[ProjectState, Any], Effect | None]] = {
    "create": ProjectState._on_create,
    "item": ProjectState._on_item,
    "label": ProjectState._on_label,
    "imported_label": ProjectState._on_label,
    "skip": ProjectState._on_skip,
    "retract": ProjectState._on_retract,
    "gold": ProjectState._on_gold,
    "clear_gold": ProjectState._on_clear_gold,
    "policy": ProjectState._on_policy,
    "guidelines": ProjectState._on_guidelines,
    "add_class": ProjectState._on_add_class,
    "describe_class": ProjectState._on_describe_class,
    "rename_class": ProjectState._on_rename_class,
    "merge_classes": ProjectState._on_merge_classes,
    "merge_workers": ProjectState._on_merge_workers,
    "model": ProjectState._on_model,
    "exclude": ProjectState._on_exclude,
    "restore": ProjectState._on_restore,
    "group": ProjectState._on_group,
    "ungroup": ProjectState._on_ungroup,
}
