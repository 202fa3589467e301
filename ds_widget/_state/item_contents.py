"""The items' content, kept as the JSON that the log holds."""

import json
from collections.abc import Iterator, Sequence

from ds_widget._base.errors import StoreError
from ds_widget._state.content import Stored


class ItemContents:
    """Decodes an item when it is asked for. As text, a wide table takes a fifth of the memory."""

    def __init__(self) -> None:
        self.texts: list[str] = []  # by item

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, item: int) -> Stored:
        return _decoded([self.texts[item]])[0]

    def __iter__(self) -> Iterator[Stored]:
        for start in range(0, len(self.texts), 200):
            yield from _decoded(self.texts[start : start + 200])

    def holds(self, item: int, text: str) -> bool:
        """Whether an item has the content that `text` spells, in whatever order of columns."""
        return self.texts[item] == text or self[item] == json.loads(text)


def _decoded(texts: Sequence[str]) -> list[Stored]:
    try:
        return list(json.loads(f"[{','.join(texts)}]"))
    except (ValueError, TypeError) as error:
        raise StoreError("An item is damaged. Restore the project from a backup.") from error
