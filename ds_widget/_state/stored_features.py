"""Whether a project learns from content, and where the features are that it was given.

Given features are kept in blobs of many items each. A blob is one line of JSON, with the `items`
and either their `texts` or the `width` of their vectors, which then follow as 32-bit floats.
"""

import json
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np

from ds_widget._aggregate.tables.features import Vectors
from ds_widget._base.ids import Id

FeatureSource = Literal["items", "given", "function"]
Rows = list[str] | Vectors


class StoredFeatures:
    def __init__(self) -> None:
        self.source: FeatureSource | None = None
        self.columns: list[str] | None = None  # of the items themselves; None is their text
        self.named_hidden: list[str] = []  # those that were asked for although they were hidden
        self.chosen_at = 0  # the event that last changed these
        self.changed_at = 0  # the same for the blobs
        self.blobs: dict[str, list[int]] = {}  # digest -> its items; superseded ones too
        self.blob_of: dict[int, str] = {}  # item -> the digest that has its present features

    @property
    def is_on(self) -> bool:
        return self.source is not None

    def holding(self, items: Collection[int]) -> list[str]:
        """Return every blob that holds features of any of these items, present or past."""
        wanted = set(items)
        return [digest for digest, own in self.blobs.items() if not wanted.isdisjoint(own)]

    def erase(self, items: Collection[int]) -> None:
        for digest in self.holding(items):
            del self.blobs[digest]
        self.blob_of = {item: at for item, at in self.blob_of.items() if at in self.blobs}


def pack(ids: Sequence[Id], rows: Rows) -> bytes:
    """Return the blob of some items' features."""
    if isinstance(rows, list):
        return json.dumps({"items": ids, "texts": rows}).encode() + b"\n"
    head = json.dumps({"items": ids, "width": rows.shape[1]})
    return head.encode() + b"\n" + rows.astype("<f4").tobytes()


def unpack(blob: bytes) -> Rows:
    line, _, numbers = blob.partition(b"\n")
    head = json.loads(line)
    if "texts" in head:
        return head["texts"]
    return np.frombuffer(numbers, "<f4").reshape(-1, head["width"])


def take(rows: Rows, places: Sequence[int]) -> Rows:
    return [rows[at] for at in places] if isinstance(rows, list) else rows[list(places)]
