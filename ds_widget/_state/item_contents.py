"""The items' content, kept as the JSON that the log holds."""

import hashlib
import json
from collections.abc import Iterator, Sequence

from ds_widget._base.errors import StoreError
from ds_widget._state.content import Stored

ERASED = '{"value":null}'
_AT_ONCE = 1_000_000  # characters


class ItemContents:
    """Decodes an item when it is asked for. As text, a wide table takes a fifth of the memory."""

    def __init__(self) -> None:
        self.texts: list[str] = []  # by item
        self.earlier: dict[int, list[str]] = {}  # what edited items held before
        self.erased: dict[int, list[str]] = {}  # item -> the fingerprints of what it held
        self.revision = 0  # grows with each change to an item

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, item: int) -> Stored:
        return _decoded([self.texts[item]])[0]

    def __iter__(self) -> Iterator[Stored]:
        for start in range(0, len(self.texts), 200):
            texts = self.texts[start : start + 200]
            # Short ones are decoded together for speed, and long ones apart to save memory.
            for part in [texts] if sum(map(len, texts)) < _AT_ONCE else zip(texts, strict=True):
                yield from _decoded(part)

    def holds(self, item: int, text: str) -> bool:
        """Whether an item has or had the content that `text` spells, in any order of columns."""
        if self.texts[item] == text:
            return True
        if item in self.erased:
            return fingerprint(json.loads(text)) in self.erased[item]
        return json.loads(text) in self.versions(item)

    def versions(self, item: int) -> list[Stored]:
        """Return all that an item has held, the latest last."""
        return _decoded([*self.earlier.get(item, ()), self.texts[item]])

    def edition(self, item: int) -> int:
        """Return a number that changes whenever the item's content does. It starts at 0."""
        return -1 if item in self.erased else len(self.earlier.get(item, ()))

    def replace(self, item: int, text: str) -> None:
        self.earlier.setdefault(item, []).append(self.texts[item])
        self.texts[item] = text
        self.revision += 1

    def erase(self, item: int, fingerprints: list[str]) -> None:
        self.earlier.pop(item, None)
        self.texts[item], self.erased[item] = ERASED, fingerprints
        self.revision += 1


def fingerprint(content: object) -> str:
    """Return what tells some content when it comes again, but cannot be turned back into it."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _decoded(texts: Sequence[str]) -> list[Stored]:
    try:
        return list(json.loads(f"[{','.join(texts)}]"))
    except (ValueError, TypeError) as error:
        raise StoreError("An item is damaged. Restore the project from a backup.") from error
