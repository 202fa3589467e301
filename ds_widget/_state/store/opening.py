"""Opening a log by its location."""

from pathlib import Path

from ds_widget._base.files import PathLike
from ds_widget._state.store.address import locate
from ds_widget._state.store.log import Log
from ds_widget._state.store.sqlite import SqliteLog


def open_log(location: PathLike, *, create: bool) -> Log:
    """Open the log in a file, or at a PostgreSQL URL."""
    place = locate(location)
    if isinstance(place, Path):
        return SqliteLog(place, create=create)
    from ds_widget._state.store.postgres import PostgresLog

    return PostgresLog(place, create=create)
