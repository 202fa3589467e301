"""The card on which a worker labels items."""

from ds_widget._jupyter.card.labelling import Card

__all__ = ["Card"]
