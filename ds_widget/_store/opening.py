"""Opening a log by its location."""

from pathlib import Path

from ds_widget._base.files import PathLike
from ds_widget._store.address import locate
from ds_widget._store.log import Log
from ds_widget._store.sqlite import SqliteLog


def open_log(location: PathLike, *, create: bool) -> Log:
    """Open the log in a file, or at a PostgreSQL URL."""
    place = locate(location)
    if isinstance(place, Path):
        return SqliteLog(place, create=create)
    from ds_widget._store.postgres import PostgresLog

    return PostgresLog(place, create=create)
