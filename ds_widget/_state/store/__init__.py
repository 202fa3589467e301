"""The append-only event log."""

from ds_widget._state.store.address import locate
from ds_widget._state.store.copying import copy_log, restore_log
from ds_widget._state.store.log import Entry, Log
from ds_widget._state.store.memory import MemoryLog
from ds_widget._state.store.opening import open_log

__all__ = ["Entry", "Log", "MemoryLog", "copy_log", "locate", "open_log", "restore_log"]
