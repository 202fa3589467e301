"""The part of ds_widget's plugin that runs in the Jupyter server. It has no public names.

It is a package of its own, so that starting Jupyter does not import pandas.
"""

from jupyter_server.serverapp import ServerApp

from ds_widget_lab.copies import copy_projects_safely
from ds_widget_lab.kernels import TabKernels
from ds_widget_lab.listings import hide_short_lived_files


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    TabKernels(server).start()
    copy_projects_safely(server.contents_manager)
    hide_short_lived_files(server.contents_manager)
