"""What a location means, and how to show it without its password."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from ds_widget._base.errors import InputError

Location = str | os.PathLike[str]
DEFAULT_NAME = "default"

_POSTGRES = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(.*)", re.IGNORECASE | re.DOTALL)
# A URL of another kind, one that a Path has squeezed, or libpq's keywords. Taken for a file's
# name, any of them would carry its password into messages.
_NO_PATH = re.compile(
    r"\w\w://|^\W*postgres(?:ql)?:|\w\w:/.*:.*@|^postgres.*:.*@|password\s*=", re.IGNORECASE
)
_PARTS = re.compile(
    r"""(?: (?P<user>[^:@/?]*) (?: :(?P<password>[^@/]*) )? @ )?
    (?P<hosts> (?: (?: \[[\w:.%]+\] | [\w.%-]* ) (?: :\d{1,5} )? (?: , | (?=[/?]|$) ) )+? )
    (?P<database> /[^?@:=]* )? (?: \?(?P<query>.*) )?""",
    re.VERBOSE,
)
_SHOWN = ("host", "hostaddr", "port", "dbname", "user", "service")
_MALFORMED = (
    "The PostgreSQL URL is malformed (it is not repeated here, as it may hold a password). Write "
    "postgresql://user:password@host:5432/database?project=name, with special characters "
    "percent-encoded: @ is %40, / is %2F, & is %26 and % is %25."
)


@dataclass(frozen=True)
class Server:
    """One project in a PostgreSQL database."""

    location: str  # a URL that is fit to show
    name: str
    url: str = field(repr=False)  # for libpq


def locate(location: Location, name: str = DEFAULT_NAME) -> Path | Server:
    """Tell a file from a PostgreSQL URL, where `name` or `?project=` picks the project."""
    if not isinstance(location, str | os.PathLike):
        raise InputError(
            f"The path has the type {type(location).__name__}. Give a file's path or a URL."
        )
    text = os.fsdecode(location)
    if not text.strip() or "\0" in text or text == ":memory:":
        raise InputError("The path names no file. Give a file's path, or use Project.in_memory().")
    if url := _POSTGRES.fullmatch(text.strip()):
        return _server(url[1], name)
    if _NO_PATH.search(text):
        raise InputError(
            "The path is neither a file nor a PostgreSQL URL (it is not repeated here, as it may "
            "hold a password). Give a file, or text that starts with postgresql://."
        )
    if name != DEFAULT_NAME:
        raise InputError(f"A file holds one project, so it takes no name ({name!r}). Leave it out.")
    return Path(os.path.realpath(os.path.expanduser(text)))


def malformed() -> InputError:
    """Return the error for a URL that cannot be parsed. libpq's own would quote the URL."""
    return InputError(_MALFORMED)


def _server(rest: str, name: str) -> Server:
    # Strict, because an unescaped @ or / in a password moves its pieces into the host or the
    # database, which are shown.
    parts = _PARTS.fullmatch(rest)
    # libpq would likewise read `host?password=a@b` as a user at the host b.
    if parts is None or re.match(r"[^@/]*\?[^@/]*=[^@/]*@", rest):
        raise malformed()
    options = [option.partition("=") for option in (parts["query"] or "").split("&") if option]
    if any(not equals or "@" in key for key, equals, _ in options):
        raise malformed()
    name = _project_name([unquote(value) for key, _, value in options if key == "project"], name)
    shown = [f"{key}={value}" for key, _, value in options if key in _SHOWN]
    if name != DEFAULT_NAME:
        shown.append(f"project={quote(name, safe='')}")
    passed = [f"{key}={value}" for key, _, value in options if key != "project"]
    user = f"{parts['user']}@" if parts["user"] else ""
    start = rest[: parts.start("query") - 1] if parts["query"] is not None else rest
    return Server(
        location=_url(f"{user}{parts['hosts']}{parts['database'] or ''}", shown),
        name=name,
        url=_url(start, passed),
    )


def _project_name(in_url: list[str], name: str) -> str:
    names = {*in_url} if in_url and name == DEFAULT_NAME else {*in_url, name}
    if len(names) > 1:
        raise InputError(f"The project has more than one name: {sorted(names)}. Give one.")
    [name] = names
    if not isinstance(name, str) or not name.strip() or not name.isprintable() or len(name) > 200:
        raise InputError(f"{name!r} cannot name a project. Use text of 1 to 200 characters.")
    return name


def _url(start: str, options: list[str]) -> str:
    return f"postgresql://{start}" + ("?" + "&".join(options) if options else "")
