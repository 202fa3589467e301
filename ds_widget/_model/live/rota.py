"""Chooses the older items that are judged again, as the workers' estimates move."""

REFRESH = 4  # items with each change
HURRIED_REFRESH = 128
HURRIED_ROUNDS = 20


class Rota:
    """Takes the items in turn."""

    def __init__(self, items: list[int]) -> None:
        self._items, self._known = items, set(items)
        self._turn = 0
        self._hurried = 0  # the refreshes still to be made in a hurry

    def hurry(self) -> None:
        """Go quickly for a few rounds, since every item may have changed."""
        self._hurried = HURRIED_ROUNDS * len(self._items)

    def with_older(self, item: int) -> set[int]:
        """Return an item that has just changed, and the next few others."""
        if item not in self._known:
            self._known.add(item)
            self._items.append(item)
        if self._turn >= len(self._items):
            self._turn = 0
        count = HURRIED_REFRESH if self._hurried > 0 else REFRESH
        older = self._items[self._turn : self._turn + count]
        self._turn += len(older)
        self._hurried -= len(older)
        return {item, *older}
