"""What the JupyterLab plugin runs in a tab's kernel. Each kernel shows one screen."""

from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display
from ipywidgets import Widget

from ds_widget._jupyter.signed_in import sign_in
from ds_widget._jupyter.tab import project_view, setup_view

_screen: Widget | None = None


def show() -> None:
    """Display the screen that the request's metadata asks for, so that no file name is code.

    A page that was loaded again gets the screen that it had, with all that was typed into it.
    """
    global _screen
    if _screen is None:
        shell: Any = get_ipython()
        request = shell.kernel.get_parent()["metadata"]["ds_widget"]
        sign_in(request.get("user"))
        if "project" in request:
            _screen = project_view(Path(request["project"]).absolute())
        else:
            _screen = setup_view(Path.cwd(), request.get("source"))
    display(_screen)


def close() -> None:
    """Close the screen, which gives its claimed items back to the other workers."""
    if _screen is not None:
        _screen.close()
