"""Gives the plugin's tabs their kernels, and ends those that no browser uses."""

import sys
import time
from typing import Any

from ipykernel.kernelspec import get_kernel_dict
from jupyter_client.kernelspec import KernelSpec
from jupyter_core.utils import ensure_async
from jupyter_server.serverapp import ServerApp
from tornado.ioloop import PeriodicCallback
from traitlets import Float
from traitlets.config import Configurable

NAME = "ds-widget"  # as in js/lab/kernel.js
# The server's own Python has ds_widget, which the kernel "python3" need not have. A project's
# folder stays off the path, since a file in it could stand in for any module.
COMMAND = [
    *(sys.executable, "-P", "-m", "ipykernel_launcher", "-f", "{connection_file}"),
    "--InteractiveShellApp.ignore_cwd=True",
    "--HistoryManager.enabled=False",
]


class TabKernels(Configurable):
    """The kernels of one server's tabs."""

    grace_seconds = Float(
        120, min=1, help="How long a tab's kernel waits for its browser to come back."
    ).tag(config=True)

    def __init__(self, server: ServerApp) -> None:
        super().__init__(parent=server)
        self._specs: Any = server.kernel_spec_manager
        self._kernels: Any = server.kernel_manager
        self._alone_since: dict[str, float] = {}

    def start(self) -> None:
        """Answer to the kernel's name, and start looking for abandoned kernels."""
        # An installed kernelspec would be listed in the Launcher and in every kernel picker.
        installed = self._specs.get_kernel_spec
        ours = KernelSpec(name=NAME, argv=COMMAND, display_name="ds_widget", language="python")
        # The server encrypts a kernel's messages only if its spec says that it can.
        encryption = get_kernel_dict()["metadata"].get("supported_encryption", [])
        ours.metadata = {"supported_encryption": encryption}
        self._specs.get_kernel_spec = lambda name: ours if name == NAME else installed(name)
        PeriodicCallback(self._end_abandoned, 1000 * self.grace_seconds / 8).start()

    async def _end_abandoned(self) -> None:
        # The server must do this: it would restart a kernel that ended itself.
        now = time.monotonic()
        self._alone_since = {
            kernel["id"]: self._alone_since.get(kernel["id"], now)
            for kernel in await ensure_async(self._kernels.list_kernels())
            if kernel["name"] == NAME
            and not kernel["connections"]
            and kernel["execution_state"] != "busy"
        }
        for kernel_id, since in self._alone_since.items():
            if now - since >= self.grace_seconds:
                await ensure_async(self._kernels.shutdown_kernel(kernel_id))
