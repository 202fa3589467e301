"""`Project` and the one-liners. Widgets are imported on first use, so scripts never load them."""

from typing import TYPE_CHECKING, Any

from ds_widget._ids import Id
from ds_widget._policy import Policy
from ds_widget._project.project import Classes, Location, ProjectBase

if TYPE_CHECKING:
    from ds_widget._ui.annotator import Annotator
    from ds_widget._ui.dashboard import Dashboard
    from ds_widget._ui.replay import Replay
    from ds_widget._ui.review import Review


class Project(ProjectBase):
    """Items, classes and everyone's answers, saved as they come.

    With `classes` it creates the project at `path`, a file or a PostgreSQL URL; without, it opens
    one. Running the same call again resumes and duplicates nothing, and a conflict raises.

    `items` is a mapping or a Series (id to content), a DataFrame (the index is the id), a list
    (ids are positions), a folder or a table file. `classes` is a list, or a mapping from class to
    description. `model` makes the paper's scheme the live model. `media` names more folders
    that items' files may be read from.

    >>> project = Project.in_memory(items={"t1": "It crashes"}, classes=["bug", "billing"])
    >>> project.record("t1", worker="ann", label="bug").label
    'bug'
    >>> project.consensus()[["label", "n_annotations", "status"]]
            label  n_annotations status
    item_id
    t1        bug              1   open
    """

    def annotate(
        self, worker: Id | None = None, *, panels: bool = True, **card: Any
    ) -> "Annotator":
        """Return the card, with live panels beside it unless `panels=False`."""
        from ds_widget._ui.annotator import Annotator

        return Annotator(self, worker, panels=panels, **card)

    def dashboard(self) -> "Dashboard":
        """Return the lead's view: progress, workers, and the items that need labels."""
        from ds_widget._ui.dashboard import Dashboard

        return Dashboard(self)

    def review(self, **card: Any) -> "Review":
        """Return a card that walks through contested items. A key settles each as gold."""
        from ds_widget._ui.review import Review

        return Review(self, **card)


def annotate(
    items: Any, *, classes: Classes, path: Location, worker: Id | None = None, **options: Any
) -> "Annotator":
    """Create or resume the project at `path`, and return its card. That has `.project`."""
    return Project(path, items=items, classes=classes).annotate(worker, **options)


def replay(
    annotations: Any, *, speed: float = 20, items: Any = None, policy: Policy | None = None
) -> "Replay":
    """Return a dashboard that plays a long frame's rows, in order, through the live model.

    `speed` is in labels a second. `items` gives the items' content, as for a `Project`.
    """
    from ds_widget._ui.replay import Replay, recording

    rows, ids, classes = recording(annotations)
    project = Project.in_memory(
        items=ids if items is None else items, classes=classes, policy=policy
    )
    return Replay(project, rows, speed)
