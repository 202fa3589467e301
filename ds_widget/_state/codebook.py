"""The names of items, workers or classes, and their integer codes."""

from collections.abc import Sequence
from itertools import count, repeat

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id, as_id, id_index
from ds_widget._model.answers import NONE, Codes


class Codebook:
    """Names in the order of their arrival. A name's code is its position."""

    def __init__(self, what: str) -> None:
        self.what = what
        self.ids: list[Id] = []
        self.codes: dict[Id, int] = {}
        self.former: dict[Id, int] = {}  # names that were renamed or merged away
        self.dropped: set[Id] = set()  # names that stand for nothing any more
        self.removed: set[int] = set()  # codes that keep their place, as they may be restored
        self._index: pd.Index | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def add(self, name: Id) -> int:
        self.codes[name] = code = len(self.ids)
        self.ids.append(name)
        self.former.pop(name, None)
        self.dropped.discard(name)
        self._index = None
        return code

    def insert(self, name: Id, position: int) -> list[int]:
        """Add a name at a position. Return each old code's new one."""
        new_code = [code + (code >= position) for code in range(len(self.ids))]
        self.former = {old: new_code[code] for old, code in self.former.items() if old != name}
        self.ids.insert(position, name)
        self.dropped.discard(name)
        self.codes = {name: code for code, name in enumerate(self.ids)}
        self._index = None
        return new_code

    def extend(self, names: Sequence[Id]) -> None:
        """Add many names that were never used before."""
        self.codes.update(zip(names, count(len(self.ids)), strict=False))
        self.ids += names
        self._index = None

    def find(self, name: Id) -> int | None:
        """Return the code of a present or a former name."""
        code = self.codes.get(name)
        return self.former.get(name) if code is None else code

    def code(self, value: object, *, even_removed: bool = False) -> int:
        """Return the code of a present name that a user gave, or say why there is none."""
        name = as_id(value, self.what)
        code = self.codes.get(name)
        if code is not None and (even_removed or code not in self.removed):
            return code
        if code is not None or name in self.dropped:
            hint = " It was removed."
        elif name in self.former:
            hint = f" It is now {self.ids[self.former[name]]!r}."
        else:
            hint = f" It has: {listing(self.ids) or 'none yet'}.{did_you_mean(name, self.ids)}"
        raise InputError(f"The project has no {self.what} {name!r}.{hint}")

    def codes_of(self, names: Sequence[Id]) -> Codes:
        """Return the codes of present names, with NONE for any other."""
        return np.fromiter(map(self.codes.get, names, repeat(NONE)), np.intp, len(names))

    def name(self, value: object) -> Id:
        """Return the project's own form of a present name that a user gave."""
        return self.ids[self.code(value)]

    def present(self, value: object) -> Id:
        """Return what a name has become through renaming and merging. A new name stays as it is."""
        name = as_id(value, self.what)
        code = self.find(name)
        return name if code is None else self.ids[code]

    def rename(self, old: Id, new: Id) -> None:
        code = self.codes.pop(old)
        self.ids[code], self.codes[new], self.former[old] = new, code, code
        self.former.pop(new, None)
        self.dropped.discard(new)
        self._index = None

    def merge(self, source: Id, into: Id) -> list[int]:
        """Drop `source`, whose name now stands for `into`. Return each old code's new one."""
        gone = self.codes[source]
        new_code = [code - (code > gone) for code in range(len(self.ids))]
        new_code[gone] = new_code[self.codes[into]]
        del self.ids[gone]
        self.codes = {name: code for code, name in enumerate(self.ids)}
        self.former = {name: new_code[c] for name, c in {**self.former, source: gone}.items()}
        self._index = None
        return new_code

    def drop(self, name: Id) -> list[int]:
        """Take a name out, with its former ones. Return each old code's new one, or NONE."""
        gone = self.codes[name]
        self.dropped |= {name, *(old for old, code in self.former.items() if code == gone)}
        self.merge(name, name)
        self.former = {old: code for old, code in self.former.items() if old not in self.dropped}
        return [NONE if code == gone else code - (code > gone) for code in range(len(self) + 1)]

    def kept(self) -> Codes:
        """Return the codes that are not removed."""
        return np.delete(np.arange(len(self)), list(self.removed))

    def kept_index(self, name: str) -> pd.Index:
        """Return their names."""
        return self.index(name).take(self.kept()) if self.removed else self.index(name)

    def index(self, name: str | None = None) -> pd.Index:
        """Return the names as a pandas index, which is built once for each state."""
        if self._index is None:
            self._index = id_index(self.ids)
        return self._index.rename(name)
