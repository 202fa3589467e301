"""The card on which the lead settles items."""

from typing import Any

from ds_widget._project.project import ProjectBase
from ds_widget._project.reviewing import ReviewDesk
from ds_widget._project.station import Station
from ds_widget._ui.card.options import read_options
from ds_widget._ui.card.screen import Screen


class Review(Screen):
    """Walks through doubtful gold and contested items, with every answer. A key sets the gold.

    It takes the card's `columns`, `render`, `markup` and `keys`.
    """

    def __init__(self, project: ProjectBase, **options: Any) -> None:
        checked = read_options(Station(project), **options | {"show_answers": True})
        super().__init__(ReviewDesk(project), checked, review=True, may_rename=False)
