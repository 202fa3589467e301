"""What the widgets read of a project, beyond its public tables."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ds_widget._errors import InputError
from ds_widget._ids import Id
from ds_widget._model.agreement import alpha
from ds_widget._project.content import Content, unpack
from ds_widget._project.project import ProjectBase
from ds_widget._project.results import annotations_at
from ds_widget._records import Media
from ds_widget._tables.workers import history_table


class Overview:
    """Read-only and thread-safe. Estimates come from the live model."""

    def __init__(self, project: ProjectBase) -> None:
        self.project = project
        self._session = project._session

    @property
    def version(self) -> int:
        """Grows with each event, from any kernel."""
        with self._session.reading() as ledger:
            return ledger.seq

    @property
    def problem(self) -> str | None:
        """Why the store could not be read at the last poll."""
        return self._session.watcher.problem

    def watch(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Call back, on the polling thread, when `version` or `problem` changes.

        Returns the function that stops it.
        """
        return self._session.watcher.watch(callback)

    def content(self, item_id: Id) -> Content:
        with self._session.reading() as ledger:
            return unpack(ledger.contents[ledger.items.code(item_id)])

    def media_bytes(self, media: Media) -> bytes:
        """Return a file's or a blob's bytes, or raise an `Error` that says why not."""
        source = self.project._locate(media)
        if isinstance(source, str):
            raise InputError(f"{source} is a URL, which the browser loads by itself.")
        try:
            return source.read_bytes() if isinstance(source, Path) else source
        except OSError as error:
            raise InputError(
                f"The file {media.location} cannot be read: {error.strerror}."
            ) from None

    def answers(self, item_id: Id) -> pd.DataFrame:
        """Return one item's current answers, in the shape of `annotations()`."""
        with self._session.reading() as ledger:
            item = ledger.items.code(item_id)
            rows = sorted(own[item] for own in ledger.sheet.current if item in own)
            return annotations_at(ledger, np.array(rows, dtype=np.intp))

    def history(self, workers: Sequence[Id]) -> pd.DataFrame:
        """Return `worker_history()` for a few workers."""
        with self._session.reading() as ledger:
            history = self._session.live().history([ledger.workers.code(w) for w in workers])
            return history_table(ledger.workers.index(), history)

    def flag_sentences(self) -> dict[Id, dict[str, str]]:
        """Return each flagged worker's flags, with a sentence for each."""
        with self._session.reading() as ledger:
            names, flags = ledger.workers.ids, self._session.live().reliability().flags
            return {
                names[worker]: {
                    f.name: f.sentence.replace("{other}", str(names[f.other or 0])) for f in raised
                }
                for worker, raised in enumerate(flags)
                if raised
            }

    def cell_items(self, worker: Id, true_class: Id, answer: Id) -> list[Id]:
        """Return the items behind one cell of a worker's confusion matrix."""
        with self._session.reading() as ledger:
            sheet, given = ledger.sheet, ledger.classes.code(answer)
            own = sheet.current[ledger.workers.code(worker)]
            items = np.array([i for i, row in own.items() if sheet.label[row] == given], np.intp)
            best = self._session.live().probabilities()[items].argmax(axis=1)
            return [ledger.items.ids[i] for i in items[best == ledger.classes.code(true_class)]]

    def alpha(self) -> float:
        """Return Krippendorff's alpha, or NaN while no item has two answers."""
        with self._session.reading() as ledger:
            answers = ledger.answers()
        return alpha(answers)
