"""Keeps a large project's latest fit in the cache, so that the next start need not wait for one.

A fit holds the answers that it was made from, and is checked against the project's before use.
"""

import hashlib
import sys
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache as once
from pathlib import Path
from typing import Any

import numpy as np

from ds_widget._model.fit import Fit
from ds_widget._state import cache
from ds_widget._store.log import Log


def save(created: float, fit: Fit) -> None:
    """Keep a fit of the project whose first event has this time."""
    cache.save(_name(), cache.Anchor(1, created, created), dict(_flattened("fit", fit)))


def load(log: Log) -> Fit | None:
    """Return the fit that was kept last, if there is one."""
    found = cache.load(_name(), log)
    return None if found is None else _rebuilt("fit", found[1])


@once
def _name() -> str:
    """Name the cache for the code that fits, so that no other version's result is taken."""
    package = Path(__file__).parents[1]
    layers = "_model", "_questions", "_content", "_estimators"
    files = sorted(file for layer in layers for file in (package / layer).rglob("*.py"))
    return "fit-" + hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


def _field_names(kind: Any) -> list[str]:
    return [f.name for f in fields(kind)] if is_dataclass(kind) else getattr(kind, "_fields", [])


def _flattened(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Yield the arrays in a tree of our own records, and the class of each branch."""
    names = _field_names(kind := type(value))
    if names or kind.__module__.startswith("ds_widget."):
        yield f"{path}.class", np.array([kind.__module__, kind.__name__])
        for name in names:
            yield from _flattened(f"{path}.{name}", getattr(value, name))
    elif value is not None:
        yield path, np.asarray(value)


def _rebuilt(path: str, arrays: cache.Arrays) -> Any:
    if f"{path}.class" in arrays:
        module, name = arrays[f"{path}.class"].tolist()
        kind = getattr(sys.modules[module], name)
        return kind(*(_rebuilt(f"{path}.{field}", arrays) for field in _field_names(kind)))
    array = arrays.get(path)
    return array if array is None or array.ndim else array.item()
