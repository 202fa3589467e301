"""The items that are selected in a table."""

from collections.abc import Iterable, Iterator

from ds_widget._base.errors import InputError


class TableSelection:
    """Keys, in the order in which they were selected. Python and several pages may change it."""

    def __init__(self) -> None:
        self.version = 0
        self._keys: dict[int, None] = {}
        self._changed_at: dict[str | None, int] = {}  # by page; None is Python

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[int]:
        return iter(self._keys)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def set(self, keys: Iterable[int], page: str | None) -> None:
        new = dict.fromkeys(keys)
        if list(new) != list(self._keys):
            self._keys = new
            self._changed_at[page] = self.version = self.version + 1

    def change(self, keys: Iterable[int], page: str, *, on: bool) -> None:
        given = dict.fromkeys(keys)
        self.set(self._keys | given if on else (key for key in self if key not in given), page)

    def check_seen(self, page: str, seen: int) -> None:
        """Refuse to act on a selection that somebody else has changed since a page drew it."""
        if any(version > seen for who, version in self._changed_at.items() if who != page):
            raise InputError("The selection has just changed, so nothing was done. Check it first.")
        if not self._keys:
            raise InputError("Nothing is selected. Select some items first.")
