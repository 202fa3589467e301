import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from playwright.sync_api import expect

from ds_widget.demo.launcher import copy_notebook
from tests.browser.harness import until


def test_the_command_serves_the_quick_start(tmp_path):
    env = {key: value for key, value in os.environ.items() if not key.startswith("JUPYTER")}
    env |= {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--allow-root"]
    main = "import sys; from ds_widget._cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", main, "demo", *options]

    def started():
        assert jupyter.poll() is None
        files = [file.read_text() for file in (tmp_path / "RUNTIME").glob("jpserver-*.json")]
        # Jupyter writes the file a moment before it listens.
        with suppress(IndexError, ValueError, ConnectionRefusedError):
            info = json.loads(files[0])
            socket.create_connection(("127.0.0.1", info["port"])).close()
            return info
        return None

    log = tmp_path / "log"
    with (
        log.open("w") as file,
        subprocess.Popen(
            command, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL, stderr=file
        ) as jupyter,
    ):
        try:
            info = until(started, "the demo's server")
            get = build_opener(ProxyHandler({})).open
            token = {"Authorization": f"token {info['token']}"}
            with get(Request(info["url"], headers=token)) as home:
                assert "/lab/tree/quickstart.ipynb" in home.url
            with get(Request(f"{info['url']}api/contents/quickstart.ipynb", headers=token)) as page:
                assert json.load(page)["type"] == "notebook"
            # The page asks this as it loads, and Jupyter would run yarn to answer.
            with suppress(HTTPError):
                get(Request(f"{info['url']}lab/api/build", headers=token)).close()
        finally:
            jupyter.terminate()
    assert (tmp_path / "ds-widget-demo" / "quickstart.ipynb").is_file()
    assert (tmp_path / "ds-widget-demo" / "support.dsw").is_file()
    assert "yarn" not in log.read_text()


def test_the_quick_start_comes_alive_and_takes_the_users_keys(server):
    with server.open_file(copy_notebook(server.root / "demo"), viewport=(1280, 720)) as notebook:
        page = notebook.page
        notebook.run_all()
        side, item = page.locator(".dsw-side"), page.locator(".dsw-annotator .dswc-item")
        expect(side.locator(".dsw-workers .dsw-row")).to_have_count(4)
        expect(page.locator(".dsw-card")).to_be_in_viewport(ratio=0.95)
        line = side.locator(".dsw-history .curve .line").first
        expect(line).not_to_have_attribute("d", until(lambda: line.get_attribute("d"), "a line"))

        # After a click on a panel, the keys still go to the card.
        side.locator(".dsw-workers .dsw-row").first.click()
        expect(page.locator(".dsw-card")).to_be_focused()
        shown = item.inner_text()
        page.keyboard.press("1")
        expect(item).not_to_have_text(shown)
        expect(side.locator(".dsw-row").filter(has_text="you")).to_contain_text("1 label")
        expect(page.locator(".dsw-dashboard .dsw-summary")).to_contain_text("by 5 workers")
        expect(page.locator(".jp-RenderedHTML table")).to_contain_text("probability")
        assert notebook.our_errors() + notebook.outside_requests == []
