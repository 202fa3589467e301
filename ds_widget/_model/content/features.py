"""The items' content as the classifier takes it."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Self

import numpy as np
from scipy import sparse

from ds_widget._base.ids import Id
from ds_widget._model.answers import Codes, Mask
from ds_widget._model.content.ngrams import count_ngrams
from ds_widget._model.content.ridge import Ridge, Singles, TextRidge, vector_ridges
from ds_widget._model.em import OnRound

NOT_FOR_TAGS = (
    "Learning from content is for classes and scales, and not for tags. "
    "To learn a tag, ask about it in a question of its own, with two classes."
)


class Features:
    """Texts, vectors or both, with a row for each item. Rows that are not `known` are blank."""

    def __init__(
        self,
        ids: Sequence[Id],
        known: Mask,
        texts: Sequence[str] | None = None,
        vectors: Singles | None = None,
    ) -> None:
        if texts is not None and vectors is None:
            known = known & np.array([bool(text.strip()) for text in texts], bool)
        self.known, self._texts, self._vectors = known, texts, vectors
        self._counts: list[sparse.csr_array] | None = None
        # A random number for each item, which only its id decides.
        digests = b"".join(blake2b(ascii(name).encode(), digest_size=8).digest() for name in ids)
        self.random_order: Codes = np.abs(np.frombuffer(digests, "<i8"))

    @classmethod
    def of(cls, ids: Sequence[Id], rows: list[str] | Singles, known: Mask | None = None) -> Self:
        """Return the features of texts or of vectors."""
        known = np.ones(len(ids), bool) if known is None else known
        return cls(ids, known, rows) if isinstance(rows, list) else cls(ids, known, None, rows)

    def ridges(self, rows: Codes, on_round: OnRound) -> list[Ridge]:
        """Return the regressions that can learn from some items."""
        ridges = [] if self._vectors is None else vector_ridges(self._vectors, rows)
        if self._texts is not None:
            self._counts = self._counts or count_ngrams(self._texts, on_round)
            ridges.append(TextRidge(self._counts, rows, self.random_order, on_round))
        return ridges
