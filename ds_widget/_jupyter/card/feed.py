"""Tells the browser how things stand, leaving out what it already has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._jupyter.card.inbox import Message
from ds_widget._jupyter.card.options import Options
from ds_widget._jupyter.card.wording import ending_of, progress_of, reliability_of
from ds_widget._jupyter.content import from_markdown, parts_of, summary_of
from ds_widget._serving.backend import CardBackend, Evidence, LabelSchema, QueueState, Standing
from ds_widget._state.content import Content

MOST_CHARACTERS = 2_000_000  # of text in the queue; long documents are fetched less far ahead
MOST_ANSWERS = 200  # shown with an item


@dataclass(frozen=True)
class Edition:
    """Who was at the card and what its classes were. A key counts for the one that it saw."""

    station: CardBackend
    scheme: LabelSchema


class Feed:
    def __init__(self, options: Options, fixed: Message) -> None:
        self.editions: list[Edition] = []
        self._options = options
        self._fixed = fixed
        self._sitting = 0
        self._version = 0
        self._sent: dict[int, Message] = {}
        self._last: Message | None = None

    def forget(self) -> None:
        """Make the next state a whole one."""
        self._last = None

    def state(self, station: CardBackend, hand: QueueState) -> Message | None:
        """Return the next state, or None if the browser has it already."""
        items = self._items(station, hand.keys)
        edition = Edition(station, station.scheme())
        changed = self.editions[-1:] != [edition]
        if changed:
            self._sitting += bool(self.editions) and self.editions[-1].station is not station
            self.editions.append(edition)
        whole = self._last is None or changed
        news = [item for key, item in items.items() if whole or item != self._sent.get(key)]
        now = {
            "queue": list(items),
            "stale": hand.stale,
            "progress": progress_of(hand.progress),
            "ending": ending_of(hand),
            "watchful": hand.watchful,
            "mayUndo": hand.may_undo,
        }
        if not (whole or news or now != self._last):
            return None
        self._sent, self._last = items, now
        self._version += 1
        setup = {"setup": self._setup(edition)} if whole else {}
        return {**now, **setup, "version": self._version, "whole": whole, "items": news}

    def item(self, station: CardBackend, key: int) -> Message:
        return self._items(station, [key])[key]

    def listed(self, station: CardBackend, standings: Sequence[Standing]) -> list[Message]:
        """Return items as the rows of a list, each ready to be opened."""
        contents = station.contents([standing.key for standing in standings])
        return [
            self.item(station, standing.key)
            | {
                "summary": summary_of(content, self._options.columns),
                "standing": standing.text,
                "given": _name(standing.given),
                "note": standing.note,
            }
            for standing, content in zip(standings, contents, strict=True)
        ]

    def _items(self, station: CardBackend, keys: Sequence[int]) -> dict[int, Message]:
        items: dict[int, Message] = {}
        characters = 0
        for key, content in zip(keys, station.contents(keys), strict=True):
            parts = self._sent[key]["parts"] if key in self._sent else self._parts(content)
            items[key] = {"key": key, "parts": parts}
            characters += sum(len(part.get("text") or part.get("html", "")) for part in parts)
            if characters > MOST_CHARACTERS and len(items) > 2:
                break
        if self._options.show_answers:
            for item, known in zip(items.values(), station.evidence(list(items)), strict=True):
                item |= _evidence(known)
        return items

    def _parts(self, content: Content) -> list[Message]:
        if self._options.render is not None:
            return [{"kind": "rendered"}]
        return parts_of(content, self._options.columns, self._options.markup)

    def _setup(self, edition: Edition) -> Message:
        scheme = edition.scheme
        classes = [
            {"name": str(name), "description": scheme.descriptions.get(name, ""), "key": key}
            for name, key in zip(scheme.classes, self._options.keys_for(scheme), strict=True)
        ]
        return self._fixed | {
            "edition": len(self.editions) - 1,
            "sitting": self._sitting,
            "worker": _name(edition.station.worker),
            "classes": classes,
            "guidelines": from_markdown(scheme.guidelines),
            "inMemory": edition.station.session.location is None,
        }


def _evidence(known: Evidence) -> dict[str, Any]:
    answers = [
        {
            "worker": str(opinion.worker),
            "label": str(opinion.label),
            "reliability": reliability_of(opinion),
            "model": opinion.is_model,
            "note": opinion.note,
        }
        for opinion in known.opinions[:MOST_ANSWERS]
    ]
    return {"answers": answers, "verdict": known.verdict, "given": _name(known.given)}


def _name(name: Id | None) -> str | None:
    return None if name is None else str(name)
