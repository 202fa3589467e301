"""Gives each distinct label a code, so that an answer is one number whatever the question."""

from collections.abc import Sequence

import numpy as np

from ds_widget._base.questions import Label
from ds_widget._kinds.kind import Kind
from ds_widget._model.answers import NONE, Codes, Floats, Mask


class LabelBook:
    """The coded labels that have been used. Where a label is one class, its code is the class's."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.coded: list[Label] = list(range(len(kind.names))) if kind.one_class else []
        self._codes = {label: code for code, label in enumerate(self.coded)}

    def __len__(self) -> int:
        return len(self.coded)

    def find(self, coded: Label) -> int:
        """Return the code of a coded label, or NONE if it has none yet."""
        return self._codes.get(coded, NONE)

    def enter(self, coded: Label) -> int:
        """Return the code of a coded label, giving a new one the next."""
        code = self._codes.setdefault(coded, len(self.coded))
        if code == len(self.coded):
            self.coded.append(coded)
        return code

    def named(self, code: int) -> Label:
        """Return the label that a code stands for."""
        return self.kind.named(self.coded[code])

    def recoded(self, kind: Kind, new_class: Sequence[int]) -> "tuple[LabelBook, list[int]]":
        """Return the book for other classes, and each label's code there. NONE has gone."""

        def new(own: int) -> int | None:
            return None if new_class[own] == NONE else new_class[own]

        book, labels = LabelBook(kind), (kind.recode(coded, new) for coded in self.coded)
        return book, [NONE if label is None else book.enter(label) for label in labels]

    def holds(self) -> Mask:
        """Return whether each label holds each class: (labels, classes)."""
        classes = list(map(self.kind.classes_in, self.coded))
        holds = np.zeros((len(classes), len(self.kind.names)), bool)
        rows = np.repeat(np.arange(len(classes)), list(map(len, classes)))
        holds[rows, [own for each in classes for own in each]] = True
        return holds

    def similarities(self, one: Codes, other: Codes) -> Floats:
        """Return how far the labels agree, pair by pair."""
        pairs, place = np.unique(one * len(self) + other, return_inverse=True)
        both = (divmod(pair, len(self)) for pair in pairs.tolist())
        return np.array([self.kind.similarity(self.coded[a], self.coded[b]) for a, b in both])[
            place
        ]
