"""Imports of the optional dependencies."""

import importlib
from types import ModuleType

from ds_widget._base.errors import Error

# Hints name the library itself, which installs from any folder. ds_widget is in no package index.
EXTRAS = {
    "dock": "sidecar>=0.7",
    "excel": "openpyxl>=3.1.5",
    "llm": "openai>=1.55.3",
    "parquet": "pyarrow>=18",
    "postgres": "psycopg[binary]>=3.2.12",
}


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import `module`, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        command = f'pip install "{EXTRAS[extra]}"'
        raise Error(f"{purpose} needs {module}. Install it with: {command}") from error
