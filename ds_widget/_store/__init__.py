"""The append-only event log."""

from ds_widget._store.address import locate
from ds_widget._store.copying import copy_log, restore_log
from ds_widget._store.log import Entry, Log
from ds_widget._store.memory import MemoryLog
from ds_widget._store.opening import open_log

__all__ = ["Entry", "Log", "MemoryLog", "copy_log", "locate", "open_log", "restore_log"]
