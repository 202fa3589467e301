"""All that a panel knows of the group that it belongs to."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ds_widget._serving.dashboard_queries import DashboardQueries
from ds_widget._state.session import Session

Selectable = Literal["selected_worker", "selected_item", "selected_cell"]


@dataclass
class PanelContext:
    """What the panels of one group share. A panel reaches the others only through this."""

    queries: DashboardQueries
    select: Callable[[Selectable, object], None]
    redraw: Callable[[], None]  # at once
    request_redraw: Callable[[], None]  # soon, in the background
    most_workers: int  # that a chart shows at a time
    search: str = ""  # narrows the workers on show
    order: str = "notable"  # picks them from a crowd
    # Browser messages, cells and the redraw thread all touch the panels.
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def session(self) -> Session:
        return self.queries.session
