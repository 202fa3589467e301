"""What a location means, and how to show it without its password."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ds_widget._base.errors import InputError
from ds_widget._base.extras import require
from ds_widget._base.files import PathLike

DEFAULT_NAME = "default"

_POSTGRES = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(.*)", re.IGNORECASE | re.DOTALL)
# A URL of another kind, one that a Path has squeezed, or libpq's keywords. Taken for a file's
# name, any of them would carry its password into messages.
_NO_PATH = re.compile(
    r"\w\w://|^\W*postgres(?:ql)?:|\w\w:/.*:.*@|^postgres.*:.*@|password\s*=", re.IGNORECASE
)
# libpq would read `host?password=a@b` as a user at the host b, and move the rest of a password
# with an unescaped @ or / into the host or the database. All of those are shown, as is
# an option that follows & in place of ?.
_STRAY_AT = re.compile(r"[^@/]*\?[^@/]*=[^@/]*@|(?:[^@/]*@)?+[^?]*[@=]")
_PASSWORD = re.compile(r"^([^:@/]*):[^@/]*@")
_SHOWN = ("host", "hostaddr", "port", "dbname", "user", "service", "project")
_PROJECT = re.compile(r"(?<=[?&])project=([^&]*)&?")
_MALFORMED = (
    "The PostgreSQL URL is malformed (it is not repeated here, as it may hold a password). Write "
    "postgresql://user:password@host:5432/database?project=name, with special characters "
    "percent-encoded: @ is %40, / is %2F, & is %26 and % is %25."
)


@dataclass(frozen=True)
class Database:
    """One project in a PostgreSQL database."""

    location: str  # a URL that is fit to show
    name: str
    options: Mapping[str, Any] = field(repr=False)  # for libpq


def locate(location: PathLike) -> Path | Database:
    """Tell a file from a PostgreSQL URL, where `?project=` picks the project."""
    if not isinstance(location, str | os.PathLike):
        raise InputError(
            f"The path has the type {type(location).__name__}. Give a file's path or a URL."
        )
    text = os.fsdecode(location)
    if not text.strip() or "\0" in text or text == ":memory:":
        raise InputError("The path names no file. Give a file's path, or use Project.in_memory().")
    if url := _POSTGRES.fullmatch(text.strip()):
        return _server(url[1])
    if _NO_PATH.search(text):
        raise InputError(
            "The path is neither a file nor a PostgreSQL URL (it is not repeated here, as it may "
            "hold a password). Give a file, or text that starts with postgresql://."
        )
    return Path(os.path.realpath(os.path.expanduser(text)))


def _server(rest: str) -> Database:
    require("psycopg", extra="postgres", purpose="A project in PostgreSQL")
    from psycopg import Error
    from psycopg.conninfo import conninfo_to_dict

    options = None
    # libpq's own error would quote the URL, so it is neither shown nor chained.
    with suppress(Error, UnicodeError):
        options = conninfo_to_dict(f"postgresql://{_PROJECT.sub('', rest).rstrip('?')}")
    if (
        options is None
        or _STRAY_AT.match(rest)
        or str(options.get("port", "")).strip(",0123456789")
    ):
        raise InputError(_MALFORMED)
    name, *others = map(unquote, set(_PROJECT.findall(rest)) or [DEFAULT_NAME])
    if others:
        raise InputError(
            f"The project has more than one name: {sorted([name, *others])}. Give one."
        )
    if not name.strip() or not name.isprintable() or len(name) > 200:
        raise InputError(f"{name!r} cannot name a project. Use text of 1 to 200 characters.")
    start, _, query = _PASSWORD.sub(r"\1@", rest, count=1).partition("?")
    shown = "&".join(option for option in query.split("&") if option.partition("=")[0] in _SHOWN)
    return Database(f"postgresql://{start}?{shown}".rstrip("?"), name, options)
