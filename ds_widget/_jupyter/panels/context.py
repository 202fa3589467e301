"""All that a panel knows of the group that it belongs to."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from ds_widget._base.ids import Id
from ds_widget._jupyter.panels.crowd import WorkerFilter
from ds_widget._state.session import Session
from ds_widget._views.card.previews import Preview, preview_of
from ds_widget._views.dashboard.project_queries import ProjectQueries

Selectable = Literal["selected_worker", "selected_item", "selected_cell", "question"]


@dataclass
class PanelContext:
    """What the panels of one group share. A panel reaches the others only through this."""

    project: ProjectQueries
    select: Callable[[Selectable, object], None]
    redraw: Callable[[], None]  # at once
    request_redraw: Callable[[], None]  # soon, in the background
    most_workers: int  # that a chart shows at a time
    filter: WorkerFilter = field(default_factory=WorkerFilter)
    # Browser messages, cells and the redraw thread all touch the panels.
    lock: threading.RLock = field(default_factory=threading.RLock)

    def __post_init__(self) -> None:
        # Making a thumbnail reads the whole image.
        self._previews = lru_cache(maxsize=2000)(lambda item, _: preview_of(self.session, item))

    def preview(self, item: Id) -> Preview:
        state = self.session.project.state
        return self._previews(item, (state.contents.revision, *(state.display.columns or ())))

    @property
    def session(self) -> Session:
        """The project, with all the questions that the group can show."""
        return self.project.session
