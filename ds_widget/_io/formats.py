"""The formats that annotations come in.

Each has a module with `recognises(table, options)`, which says whether a table is in that format,
and `read(table, options)`, which returns `RawAnnotations` or says what the table lacks.
`read` is about one question. A tool that names its questions also has `questions(table, options)`.
"""

from dataclasses import replace
from types import ModuleType

from ds_widget._base.errors import InputError, did_you_mean
from ds_widget._base.messages import worded
from ds_widget._io.options import ReadOptions
from ds_widget._io.shapes import long, wide, worker_rows, worker_sheets
from ds_widget._io.table import Table
from ds_widget._io.tools import (
    arena,
    argilla,
    crowdflower,
    doccano,
    label_studio,
    label_studio_flat,
    mturk,
    prodigy,
    toloka,
)
from ds_widget._io.vocabulary import key, names

# The most particular shapes come first.
TOOLS: dict[str, ModuleType] = {
    "mturk": mturk,
    "toloka": toloka,
    "crowdflower": crowdflower,
    "label-studio": label_studio,
    "label-studio-flat": label_studio_flat,
    "prodigy": prodigy,
    "argilla": argilla,
    "doccano": doccano,
    "arena": arena,
}
FORMATS: dict[str, ModuleType] = {
    **TOOLS,
    "worker-sheets": worker_sheets,
    "worker-rows": worker_rows,
    "wide": wide,
    "long": long,
    "tag-rows": long,
}


_CONTAINERS = names("csv tsv json jsonl ndjson xlsx excel parquet zip auto")


def with_known_format(options: ReadOptions) -> ReadOptions:
    """Return the options with a name in `FORMATS`, or none. Kinds of file are told by content."""
    if options.format is None or key(options.format) in _CONTAINERS:
        return replace(options, format=None)
    known = {key(name): name for name in FORMATS}
    if key(options.format) not in known:
        raise InputError(
            worded("{format} is unknown.", format=options.format)
            + f" Choose from {', '.join(FORMATS)}.{did_you_mean(options.format, FORMATS)}"
        )
    return replace(options, format=known[key(options.format)])


def tool_of(table: Table, options: ReadOptions) -> str | None:
    """Return the tool that wrote a table, if one did."""
    if options.format is None and options.worker_columns is None:
        return next((name for name, tool in TOOLS.items() if tool.recognises(table, options)), None)
    return recognise(table, options) if options.format in TOOLS else None


def recognise(table: Table, options: ReadOptions) -> str | None:
    """Return the name of the table's source, or of the one that the options asks for."""
    if options.format is None and options.worker_columns is not None:
        return "wide"
    if options.format is None:
        return next((n for n, source in FORMATS.items() if source.recognises(table, options)), None)
    if options.format == "label-studio" and not label_studio.recognises(table, options):
        return "label-studio-flat"
    return options.format
