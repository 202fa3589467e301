"""`ds-widget aggregate --stream`: learn from the whole file, then label it, a chunk at a time."""

import os
import pickle
import sys
import tempfile
from contextlib import ExitStack
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._base.files import as_path, atomic_write
from ds_widget._base.progress import Progress
from ds_widget._cli import terminal
from ds_widget._estimators.online import OnlineDawidSkene
from ds_widget._estimators.streaming import consensus_so_far
from ds_widget._io.options import ReadOptions
from ds_widget._io.stream import Stream
from ds_widget._io.tables import archive
from ds_widget._io.writers import write_csv
from ds_widget._tables.exports import flat


def aggregate_stream(path: str, options: ReadOptions, output: str | None) -> None:
    """Write the consensus in the file's order. Nothing is written if the file has a fault."""
    model, n_chunks = OnlineDawidSkene(), 0
    with ExitStack() as stack:
        with archive.reading(path):
            file: Any = (
                sys.stdin.buffer if path == "-" else stack.enter_context(as_path(path).open("rb"))
            )
        size = os.fstat(file.fileno()).st_size if path != "-" and file.seekable() else None
        name = "standard input" if path == "-" else path
        # The chunks wait in a file of our own that has no name, so that a pipe will do as input.
        spool = stack.enter_context(tempfile.TemporaryFile())
        with Progress("Learning", size, unit="bytes") as bar:
            stream = Stream(name, file, options, bar)
            for chunk in stream:
                model.partial_fit(chunk)
                pickle.dump(chunk, spool)
                n_chunks += 1
                bar.update(0)
        for notice in stream.notices():
            terminal.tell(notice)
        if not model.n_steps_:
            raise InputError(f"{name} has no annotations. Export it again.")
        spool.seek(0)
        target = stack.enter_context(atomic_write(output) if output else terminal.standard_output())
        with Progress("Labelling", n_chunks, unit="chunks") as bar:
            for number in range(n_chunks):
                consensus = consensus_so_far(model, pickle.load(spool))
                write_csv(flat(consensus), target, header=not number)
                bar.update()
