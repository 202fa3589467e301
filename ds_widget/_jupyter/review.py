"""The card on which the lead settles items."""

from typing import Any

from ds_widget._jupyter.card.options import read_options
from ds_widget._jupyter.card.screen import Screen
from ds_widget._operations.project import ProjectBase
from ds_widget._serving.backend import CardBackend
from ds_widget._serving.review import ReviewBackend


class Review(Screen):
    """Walks through doubtful gold and contested items, with every answer. A key sets the gold.

    It takes the card's `columns`, `render`, `markup` and `keys`.
    """

    def __init__(self, project: ProjectBase, **options: Any) -> None:
        checked = read_options(CardBackend(project), **options | {"show_answers": True})
        super().__init__(ReviewBackend(project), checked, review=True, may_rename=False)
