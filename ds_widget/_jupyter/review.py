"""The card on which the lead settles items."""

from ds_widget._jupyter.card.options import Options
from ds_widget._jupyter.card.screen import Screen
from ds_widget._serving.review import ReviewBackend
from ds_widget._state.session import Session


class Review(Screen):
    """Walks through doubtful gold and contested items, with every answer. A key sets the gold.

    It takes the card's `columns`, `render`, `markup` and `keys`.
    """

    def __init__(self, session: Session, options: Options) -> None:
        super().__init__(ReviewBackend(session), options, review=True, may_rename=False)
