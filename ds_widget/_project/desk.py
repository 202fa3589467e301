"""One worker's place at a project: what the card asks of it."""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from ds_widget._errors import StoreError
from ds_widget._ids import Id, as_id
from ds_widget._project.project import ProjectBase
from ds_widget._project.serving import Served, release, serve


class Desk:
    """Serves one worker's items, under one claim, and takes their answers."""

    def __init__(self, project: ProjectBase, worker: Id) -> None:
        self.project = project
        self.worker = as_id(worker, "worker")
        self._session = project._session
        self._holder = secrets.token_hex(8)

    def serve(self, n: int, holding: Sequence[Id] = ()) -> Served:
        """Return up to `n` more items, and renew the claim on those that the card holds."""
        return serve(self._session, self._holder, self.worker, n, holding=holding)

    def undo(self) -> Id | None:
        """Retract this worker's latest answer or skip, and return its item. Imports are kept."""
        with self._session.reading() as ledger:
            code, sheet = ledger.workers.find(self.worker), ledger.sheet
            if code is None:
                return None
            rows = sheet.current[code].items()
            actions = {sheet.id[row]: item for item, row in rows if not sheet.imported[row]}
            actions |= ledger.skipped(code)
            if not actions:
                return None
            self.project.retract(max(actions))
            return ledger.items.ids[actions[max(actions)]]

    def answers(self) -> dict[Id, Id]:
        """Return this worker's current answers, as item -> class, oldest first."""
        with self._session.reading() as ledger:
            code, sheet = ledger.workers.find(self.worker), ledger.sheet
            rows = [] if code is None else sorted(sheet.current[code].values())
            return {
                ledger.items.ids[sheet.item[r]]: ledger.classes.ids[sheet.label[r]] for r in rows
            }

    def release(self) -> None:
        """Give up the claim. If the store is out of reach, it expires by itself."""
        with suppress(StoreError):
            release(self._session, self._holder, self.worker)
