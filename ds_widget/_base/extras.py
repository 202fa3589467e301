"""Imports of the optional dependencies."""

import importlib
from types import ModuleType

from ds_widget._base.errors import Error


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import `module`, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise Error(
            f'{purpose} needs {module}. Install it with: pip install "ds-widget[{extra}]"'
        ) from error
