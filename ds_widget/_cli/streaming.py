"""`ds-widget aggregate --stream`: learn from the whole file, then label it, a chunk at a time."""

import os
import pickle
import sys
import tempfile
from contextlib import ExitStack
from typing import Any

import pandas as pd

from ds_widget._aggregate.online import OnlineDawidSkene
from ds_widget._aggregate.streaming import consensus_so_far
from ds_widget._aggregate.tables.exports import flat
from ds_widget._base import marks
from ds_widget._base.cells import name_key
from ds_widget._base.errors import InputError, listing
from ds_widget._base.files import as_path, atomic_write
from ds_widget._base.frames import long_frame
from ds_widget._base.ids import Id
from ds_widget._base.model_names import names_a_model
from ds_widget._base.progress import Progress
from ds_widget._cli import terminal
from ds_widget._io.options import ReadOptions
from ds_widget._io.stream import Stream
from ds_widget._io.tables import archive
from ds_widget._io.writers import write_csv
from ds_widget._work.importing.staging import worker_named


def aggregate_stream(
    path: str, options: ReadOptions, said: dict[Id, bool], output: str | None
) -> None:
    """Write the consensus in the file's order. Nothing is written if the file has a fault."""
    model, votes, n_chunks = OnlineDawidSkene(), _Votes(said), 0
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
            for chunk in map(votes.of, stream):
                model.partial_fit(chunk)
                pickle.dump(chunk, spool)
                n_chunks += 1
                bar.update(0)
        for notice in [*stream.notices(), *votes.notices(name)]:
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


class _Votes:
    """Keeps models from outvoting people, whom the online scheme cannot tell from them."""

    def __init__(self, said: dict[Id, bool]) -> None:
        self._said = said
        self._said_by_key = {name_key(name): is_model for name, is_model in said.items()}
        self._is_model: dict[Id, bool] = {}
        self._guessed: list[Id] = []
        self._n_left_out = 0

    def of(self, chunk: pd.DataFrame) -> pd.DataFrame:
        """Return a chunk in which a model's answer has its label only where no person answered."""
        stated, chunk = marks.stated_models(chunk), long_frame(chunk)
        workers = chunk["worker"].dropna().unique().tolist()
        for worker in workers:
            if worker not in self._is_model:
                known = self._said_by_key.get(name_key(worker), stated.get(worker))
                self._is_model[worker] = names_a_model(worker) if known is None else known
                if known is None and self._is_model[worker]:
                    self._guessed.append(worker)
        if not (models := [worker for worker in workers if self._is_model[worker]]):
            return chunk
        voted, by_model = chunk["label"].notna(), chunk["worker"].isin(models)
        left_out = voted & by_model & chunk["item_id"].isin(chunk["item_id"][voted & ~by_model])
        self._n_left_out += int(left_out.sum())
        return chunk[~left_out]

    def notices(self, source: str) -> list[str]:
        """Return what the user should know, once the stream has ended. An unknown name raises."""
        for name in self._said:
            worker_named(name, self._is_model, source)
        notices = []
        if self._guessed:
            undo = f"give --person {self._guessed[0]!r}"
            notices.append(marks.taken_for_models(self._guessed, undo))
        if self._n_left_out:
            models = [worker for worker, is_model in self._is_model.items() if is_model]
            notices.append(
                f"With --stream, models ({listing(models)}) "
                f"count only on items that no person answered, so {self._n_left_out:,} of their "
                "answers were left out."
            )
        return notices
