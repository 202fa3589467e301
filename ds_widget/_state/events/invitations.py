"""The events about colleagues' links."""

from dataclasses import dataclass

from ds_widget._base.ids import Id
from ds_widget._state.events.base import Event
from ds_widget._state.project_state import Invitation, ProjectState
from ds_widget._state.store.log import Entry


@dataclass(frozen=True)
class Invite(Event, event_type="invite"):
    worker: Id
    digest: str  # the SHA-256 of the link's token, which is itself stored nowhere
    secret: str  # disguises the items' positions from the link's holder, who never sees it
    expires: float | None = None  # in seconds since 1970

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.invitations[self.digest] = Invitation(
            self.worker, entry.time, self.secret, self.expires
        )
        state.invited[self.worker] = self.secret


@dataclass(frozen=True)
class Revoke(Event, event_type="revoke"):
    """Ends every link of a worker, also those made under a name that was merged into theirs."""

    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> None:
        for digest in state.links_of(self.worker):
            del state.invitations[digest]
