"""One module for each source. To add one, write it and list it in `SOURCES`."""

from dataclasses import replace
from typing import Protocol

from ds_widget._base.errors import InputError, did_you_mean
from ds_widget._io.readers.request import Request
from ds_widget._io.readers.sources import (
    argilla,
    crowdflower,
    doccano,
    label_studio,
    label_studio_flat,
    long,
    mturk,
    prodigy,
    toloka,
    wide,
)
from ds_widget._io.readers.sources.found import Found
from ds_widget._io.readers.table import Table
from ds_widget._io.readers.vocabulary import key, names


class Source(Protocol):
    """What a source's module offers."""

    def recognises(self, table: Table, request: Request) -> bool:
        """Whether the table has this source's shape."""

    def read(self, table: Table, request: Request) -> Found:
        """Return the annotations, or raise an `InputError` that says what is missing."""


# The most particular shapes come first.
SOURCES: dict[str, Source] = {
    "mturk": mturk,
    "toloka": toloka,
    "crowdflower": crowdflower,
    "label-studio": label_studio,
    "label-studio-flat": label_studio_flat,
    "prodigy": prodigy,
    "argilla": argilla,
    "doccano": doccano,
    "wide": wide,
    "long": long,
}


_ALIASES = {"amt": "mturk", "appen": "crowdflower", "figureeight": "crowdflower"}
_CONTAINERS = names("csv tsv json jsonl ndjson xlsx excel parquet zip auto")


def with_known_format(request: Request) -> Request:
    """Return the request with a name in `SOURCES`, or none. Kinds of file are told by content."""
    if request.format is None or key(request.format) in _CONTAINERS:
        return replace(request, format=None)
    known = {key(name): name for name in SOURCES} | _ALIASES
    if key(request.format) not in known:
        raise InputError(
            f"format={request.format!r} is unknown. Choose from {', '.join(SOURCES)}."
            f"{did_you_mean(request.format, SOURCES)}"
        )
    return replace(request, format=known[key(request.format)])


def recognise(table: Table, request: Request) -> str | None:
    """Return the name of the table's source, or of the one that the request asks for."""
    if request.format is None:
        return next((n for n, source in SOURCES.items() if source.recognises(table, request)), None)
    if request.format == "label-studio" and not label_studio.recognises(table, request):
        return "label-studio-flat"
    return request.format
