"""What a tab of JupyterLab shows: the set-up screen, or a project. Each loads only its own parts.

Both ask things of Lab by the DOM event `dsw-request`, whose detail is `{op: "open", name}` or
`{op: "notebook"}`.
"""

from pathlib import Path

import ipywidgets

from ds_widget._base.errors import Error
from ds_widget._base.files import PathLike, as_path


def setup_view(folder: PathLike, source: PathLike | None = None) -> ipywidgets.Widget:
    """Return the screen that makes a project from `source`, a file or a folder in `folder`."""
    from ds_widget._jupyter.tab.setup import SetupScreen

    root = as_path(folder).resolve()
    return SetupScreen(root, None if source is None else root / Path(source))


def project_view(path: PathLike) -> ipywidgets.Widget:
    """Return a project's views, or a message that says why the file cannot be opened."""
    from ds_widget._jupyter.tab.project import ProjectScreen, RefusalScreen
    from ds_widget._work.setup.declaring import open_session

    file = as_path(path).absolute()
    try:
        return ProjectScreen(open_session(file), file)
    except Error as error:
        return RefusalScreen(file, error)
