"""The live model: the latest full fit, and one online step for each change since."""

from ds_widget._model.live.model import LiveModel

__all__ = ["LiveModel"]
