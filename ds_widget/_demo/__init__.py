"""The demo: its notebook, its tickets and its simulated colleagues."""

from ds_widget._demo.launcher import launch

__all__ = ["launch"]
