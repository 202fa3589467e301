"""A real Jupyter server and a real Chromium, for tests, benchmarks and screenshots.

with chromium() as browser, Server(browser, folder) as server:
    notebook = server.open("import ds_widget as dsw", "dsw.annotate(...)")
    notebook.run_all()
    notebook.page.locator(".dsw-card").press("1")
    notebook.wait_for("len(project.annotations()) == 1")
"""

import itertools
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

TIMEOUT = 120  # seconds; only a failing test waits this long
THEMES = {"light": "JupyterLab Light", "dark": "JupyterLab Dark"}
PLUGIN = Path(__file__).parents[2] / "jupyter-data"
PANEL = "window.jupyterapp?.shell.currentWidget"

expect.set_options(timeout=TIMEOUT * 1000 / 2)


@contextmanager
def chromium():
    """Yield a browser: the one named by CHROMIUM, else one on PATH, else Playwright's own."""
    on_path = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    executable = os.environ.get("CHROMIUM") or next(filter(None, on_path), None)
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        # Without a graphics card, an emulated one is much slower than drawing in software.
        options = [only_loopback, "--no-proxy-server", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=executable, args=options)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def firefox(executable):
    """Yield an ordinary Firefox, which Playwright drives by WebDriver BiDi."""
    only_loopback = {"network.dns.disabled": True, "network.proxy.type": 0}
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=executable, firefox_user_prefs=only_loopback
        )
        try:
            yield browser
        finally:
            browser.close()


def until(condition, what):
    """Poll `condition` until it gives something true, and return that."""
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.05)
    return value


class Server:
    """One Jupyter server on loopback, serving JupyterLab and Notebook 7 from `folder / "root"`."""

    def __init__(self, browser, folder, *, python=None, env=None, options=()):
        """Without a `python` it runs this one, with the plugin as it is built in this clone."""
        self.folder = Path(folder)
        self.root = self.folder / "root"
        self.root.mkdir(parents=True, exist_ok=True)
        self._numbers = itertools.count()
        self._token = secrets.token_hex(16)
        clone = dict.fromkeys(["JUPYTER_PATH", "JUPYTER_CONFIG_PATH"], PLUGIN)
        paths = {"PYTHONPATH": ""} if python else clone  # another Python uses what it installed
        self._process = self._start(str(python or sys.executable), paths | (env or {}), options)
        try:
            self.url = until(self._address, "the Jupyter server")
            # Pages share a context, and so a cache of Jupyter's scripts.
            self.context = browser.new_context(accept_downloads=True)
        except BaseException:
            self._stop()
            raise
        self.context.set_default_timeout(TIMEOUT * 1000)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.context.close()
        finally:
            self._stop()

    def open(self, *cells, app="lab", subshells=False, theme="light", viewport=(1400, 1000)):
        """Open a new notebook of code cells, in a folder of its own. `app` may be "notebook"."""
        path = self.root / f"n{next(self._numbers)}" / "notebook.ipynb"
        path.parent.mkdir()
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        content = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(
            nbformat.v4.new_notebook(cells=content, metadata={"kernelspec": kernel}), path
        )
        return self.open_file(path, app=app, subshells=subshells, theme=theme, viewport=viewport)

    def open_file(self, path, *, app="lab", subshells=False, theme="light", viewport=(1400, 1000)):
        """Open a notebook that lies under `root`."""
        page = self.new_page(subshells=subshells, theme=theme, viewport=viewport)
        notebook = Notebook(page, Path(path))
        page.goto(self.address_of(path, app))
        notebook.wait_until_ready()
        if app == "lab":
            page.evaluate("jupyterapp.shell.collapseLeft()")
        return notebook

    def new_page(self, *, subshells=False, theme="light", viewport=(1400, 1000)):
        """Return an empty page, in which Jupyter will start with these settings."""
        self._set("apputils-extension/themes", theme=THEMES[theme])
        self._set("apputils-extension/notification", fetchNews="false", checkForUpdates=False)
        self._set(
            "apputils-extension/kernels-settings",
            commsOverSubshells="perCommTarget" if subshells else "disabled",
        )
        self._set("notebook-extension/tracker", windowingMode="none")
        self._set("docmanager-extension/plugin", autosave=False)
        page = self.context.new_page()
        page.set_viewport_size({"width": viewport[0], "height": viewport[1]})
        return page

    def address_of(self, path, app="lab"):
        """Return the address of a file or a folder: in a new workspace, or in Notebook 7."""
        if app == "lab":
            prefix = f"lab/workspaces/w{next(self._numbers)}/tree"
        else:
            prefix = "tree" if Path(path).is_dir() else "notebooks"
        relative = quote(Path(path).relative_to(self.root).as_posix())
        return f"{self.url}{prefix}/{relative}?token={self._token}"

    def api(self, path, method="GET"):
        """Call the server's REST API, as another client would."""
        token = {"Authorization": f"token {self._token}"}
        reply = self.context.request.fetch(f"{self.url}api/{path}", method=method, headers=token)
        assert reply.ok, reply.text()
        return reply.json() if reply.body() else None

    def _set(self, plugin, **values):
        file = self.folder / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))

    def _start(self, python, extra, more_options):
        private = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "IPYTHONDIR": "ipython",
        }
        env = {key: value for key, value in os.environ.items() if not key.startswith("JUPYTER")}
        env |= {key: str(self.folder / name) for key, name in private.items()}
        env["PATH"] = os.pathsep.join([str(Path(python).parent), env.get("PATH", "")])
        options = [
            "--no-browser",
            "--allow-root",
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.port=0",
            f"--ServerApp.root_dir={self.root}",
            "--ServerApp.jpserver_extensions=jupyter_lsp=False",
            "--ServerApp.terminals_enabled=False",
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        with (self.folder / "server.log").open("w") as log:
            return subprocess.Popen(
                [python, "-m", "jupyterlab", *options, *more_options],
                env=env | {"JUPYTER_TOKEN": self._token} | extra,
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def _address(self):
        if self._process.poll() is not None:
            raise RuntimeError((self.folder / "server.log").read_text())
        for file in (self.folder / "runtime").glob("jpserver-*.json"):
            try:
                return json.loads(file.read_text())["url"]
            except json.JSONDecodeError:  # still being written
                return None
        return None

    def _stop(self):
        self._process.terminate()
        try:
            self._process.wait(30)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class JupyterPage:
    """A page of JupyterLab or Notebook 7, and what went wrong in it."""

    def __init__(self, page):
        self.page = page
        self.errors = []  # all that reached the console, Jupyter's own included
        self.outside_requests = []  # attempts only: the browser resolves no name
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._on_console)
        page.on("request", self._on_request)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.page.close()

    def our_errors(self):
        """Return the errors that came from widget code. anywidget loads ours from a blob."""
        marks = ("blob:", "anywidget", "bqplot", "bqscales", "dsw", "extensions/ds-widget")
        return [error for error in self.errors if any(mark in error for mark in marks)]

    def command(self, name, **arguments):
        """Run one of Jupyter's commands, to its end."""
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=THEMES[theme])
        body = f'body[data-jp-theme-name="{THEMES[theme]}"]'
        self.page.wait_for_selector(body, state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def _on_console(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location.get('url', '')})")

    def _on_request(self, request):
        address = urlsplit(request.url)
        if address.scheme in {"http", "https"} and address.hostname != "127.0.0.1":
            self.outside_requests.append(request.url)


class Notebook(JupyterPage):
    """An open notebook. `page` is Playwright's, and `folder` is the kernel's working folder."""

    def __init__(self, page, path):
        super().__init__(page)
        self.folder = path.parent

    def wait_until_ready(self):
        self.page.wait_for_function(
            f"""() => {{
                const kernel = {PANEL}?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && {PANEL}.context.isReady
                    && !document.querySelector("#jupyterlab-splash");
            }}"""
        )
        self.execute("pass")

    def run_all(self):
        """Run every cell. Raise if one fails."""
        self.command("notebook:run-all-cells")
        self._raise_cell_errors()

    def run(self, index, source=None, *, wait=True):
        """Run a cell, after replacing its source if one is given. Return the cell's locator."""
        self.page.evaluate(
            f"""async ([index, source, wait]) => {{
                const notebook = {PANEL}.content;
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
                const done = jupyterapp.commands.execute("notebook:run-cell");
                if (wait) await done;
            }}""",
            [index, source, wait],
        )
        if wait:
            self._raise_cell_errors()
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def sources(self):
        """Return each cell's type and source, which a stray shortcut would change."""
        return [(cell["cell_type"], cell["source"]) for cell in self._cells()]

    def execute(self, code):
        """Run Python in the kernel, outside any cell."""
        self._request(code, {})

    def evaluate(self, expression):
        """Return the value of a Python expression in the kernel, by way of JSON."""
        dump = "__import__('json').dumps(({}), default=lambda v: getattr(v, 'tolist', v.__str__)())"
        wrapped = f"__import__('IPython').display.Pretty({dump.format(expression)})"
        result = self._request("", {"value": wrapped})["value"]
        if result["status"] != "ok":
            raise RuntimeError(f"{result['ename']}: {result['evalue']}")
        return json.loads(result["data"]["text/plain"])

    def wait_for(self, expression):
        """Wait until a Python expression is true in the kernel, and return its value."""
        return until(lambda: self.evaluate(expression), expression)

    def restart(self):
        """Restart the kernel, leaving the outputs on screen."""
        self.page.evaluate(f"async () => {{ await {PANEL}.sessionContext.restartKernel(); }}")
        self.wait_until_ready()

    def reload(self):
        """Save, and load the page again on the same kernel."""
        self.page.evaluate(f"async () => {{ await {PANEL}.context.save(); }}")
        self.page.reload()
        self.wait_until_ready()

    def close(self):
        """End the kernel and close the page."""
        if not self.page.is_closed():
            self.page.evaluate(f"async () => {{ await {PANEL}?.sessionContext?.shutdown(); }}")
            self.page.close()

    def _cells(self):
        return self.page.evaluate(f"{PANEL}.content.model.sharedModel.toJSON().cells")

    def _raise_cell_errors(self):
        for cell in self._cells():
            for output in cell.get("outputs", []):
                if output["output_type"] == "error":
                    raise RuntimeError("\n".join(output["traceback"]))

    def _request(self, code, expressions):
        reply = self.page.evaluate(
            f"""async ([code, user_expressions]) => {{
                const quiet = {{store_history: false, stop_on_error: false}};
                const request = {{code, user_expressions, ...quiet}};
                const kernel = {PANEL}.sessionContext.session.kernel;
                return (await kernel.requestExecute(request).done).content;
            }}""",
            [code, expressions],
        )
        if reply["status"] != "ok":
            raise RuntimeError("\n".join(reply.get("traceback", [reply["status"]])))
        return reply["user_expressions"]
