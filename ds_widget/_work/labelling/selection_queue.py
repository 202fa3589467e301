"""The queue of a card that was opened on some items."""

from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._state.session import Session
from ds_widget._work.labelling.card_backend import Ending, QueueState


class SelectionQueue:
    """Serves each of the session's selected items once, in their order, whatever their status."""

    def __init__(self, session: Session, worker: Id) -> None:
        assert session.selection is not None
        self._session, self._selection, self._worker = session, session.selection, worker

    def rank(self, showing: int | None, n: int) -> QueueState:
        with self._session.reading() as state:
            barred = set(state.items.removed)
            if not self._selection.from_table:
                barred.update(state.assigned_to_others(self._worker))
            items = [item for item in self._selection.items if item not in barred]
            answered, skipped = (seen.intersection(items) for seen in self._seen())
        skipped -= answered
        keys = [item for item in items if item not in answered and item not in skipped]
        if showing in keys:
            keys.insert(0, keys.pop(keys.index(showing)))
        progress = {
            "answered": len(answered),
            "skipped": len(skipped),
            "remaining": len(keys),
            "done": len(answered),
            "items": len(items),
        }
        lines = [f"You have answered {len(answered):,} of {count(len(items), 'chosen item')}."]
        if n_barred := len(self._selection.items) - len(items):
            lines.append(f"Left out, as removed or assigned to others: {count(n_barred, 'item')}.")
        return QueueState(
            keys[:n],
            progress,
            None if keys else Ending("That was all of them", lines),
            answered_elsewhere=None if showing in keys else showing,
            may_undo=bool(answered or skipped),
        )

    def consult_full_fit(self) -> None:
        """The model has no say in this queue."""

    def attend(self, attended: bool) -> None:
        """It claims nothing."""

    def keep(self, key: int) -> None:
        """It gives up no item to a colleague."""

    def release(self) -> None:
        """It claims nothing."""

    def _seen(self) -> tuple[set[int], set[int]]:
        """Return the items answered and those skipped. From the table, only since it opened."""
        state, since = self._session.project.state, self._selection.since
        code = state.workers.find(self._worker)
        if code is None:
            return set(), set()
        tables = [question.answers for question in self._session.question_states()]
        each = [{i for i, row in t.current[code].items() if t.id[row] > since} for t in tables]
        return set.intersection(*each), {i for id, i in state.skipped(code).items() if id > since}
