"""Frozen records that pass between the layers."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Literal

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label


class Status(IntEnum):
    """Where an item stands. Tables show the name in lower case."""

    UNLABELLED = 0
    OPEN = 1
    DONE = 2
    CONTESTED = 3
    GOLD = 4
    REMOVED = 5  # no table lists such an item


@dataclass(frozen=True)
class Annotation:
    """One saved answer. `id` is its number in the log, which `Project.retract` takes.

    `label` is a class, a tuple of tags, or for several questions a dictionary of those.

    The `worker` gave it on `item_id` at `time`. It took `seconds`, and may have a `note`.
    """

    id: int
    item_id: Id
    worker: Id
    label: Label | dict[str, Label]
    time: datetime
    seconds: float | None = None
    note: str | None = None


@dataclass(frozen=True)
class Counts:
    """What `Project.record_many` did with a frame's rows."""

    added: int
    changed: int
    unchanged: int
    missing: int


@dataclass(frozen=True)
class Media:
    """An image, a sound or a film in an item.

    `location` is a path relative to the project, the digest of a blob in the store, or a URL.
    """

    kind: Literal["image", "audio", "video"]
    source: Literal["path", "blob", "url"]
    location: str
    mime: str


STATUS_NAMES = [status.name.lower() for status in Status if status != Status.REMOVED]
