"""Closes the widgets that an earlier run of a cell left behind.

Jupyter drops a cell's output when the cell runs again, and tells the kernel nothing. The old
widget would go on watching its project for as long as the kernel lives.
"""

import weakref

from IPython.core.getipython import get_ipython
from ipywidgets import Widget

_by_cell: dict[str, tuple[str, list[weakref.ref[Widget]]]] = {}


def close_on_rerun(widget: Widget) -> None:
    """Close `widget` when a later run of the cell that is making it makes another.

    Waiting for the successor keeps the widget alive when its cell was edited to do something else.
    """
    kernel = getattr(get_ipython(), "kernel", None)
    message = kernel.get_parent() if kernel else {}
    if message.get("header", {}).get("msg_type") != "execute_request":
        return
    # Consoles and some clients send no cell id. There, the same code is the same cell.
    metadata = message.get("metadata", {})
    cell_id = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    cell, run = cell_id or message["content"]["code"], message["header"]["msg_id"]
    last_run, widgets = _by_cell.get(cell, (run, []))
    if last_run != run:
        for reference in widgets:
            if (old := reference()) is not None:
                old.close()
        widgets = []
    _by_cell[cell] = run, [*widgets, weakref.ref(widget)]
