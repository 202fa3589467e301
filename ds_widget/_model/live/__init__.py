"""The online model: one answer at a time, in any order, with undo."""

from ds_widget._model.live.history import History
from ds_widget._model.live.model import LiveModel

__all__ = ["History", "LiveModel"]
