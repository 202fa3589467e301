"""A real server on loopback, and a visitor who speaks its protocol, for tests and benchmarks."""

import asyncio
import json
import re
import secrets
import subprocess
import sys
import threading
from contextlib import closing
from typing import ClassVar
from urllib.parse import urlsplit

from tornado.httpclient import HTTPRequest
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.websocket import websocket_connect

import ds_widget as dsw
from ds_widget._views.server.application import make_application
from ds_widget._views.server.visits import Visits
from ds_widget._work.setup.declaring import open_session

PROGRAM = sys.executable, "-c", "from ds_widget._cli.main import main; raise SystemExit(main())"


class ServerProcess:
    """`ds-widget serve`, which can be killed and started again on the same port."""

    def __init__(self, location, *flags, program=PROGRAM, env=None):
        self._command, self._env = [*program, "serve", str(location), *flags], env
        self.port, self.said = 0, ""
        self.start()

    def start(self):
        command = [*self._command, "--port", str(self.port)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=self._env
        )
        for line in self.process.stdout:
            self.said += line
            if found := re.search(r"Serving at (\S+:(\d+)/)", line):
                self.url, self.port = found[1], int(found[2])
                return
        raise AssertionError(self.said)

    def stop(self, *, kill=False):
        """Return the exit status."""
        if self.process.returncode is None:
            self.process.kill() if kill else self.process.terminate()
            self.said += self.process.communicate(timeout=30)[0]
        return self.process.returncode


class ServerThread:
    """The same application with no process to wait for. It opens the project for itself."""

    def __init__(self, location):
        self._location, self.port = location, 0
        self.start()

    def start(self):
        sockets, ready = bind_sockets(self.port, "127.0.0.1"), threading.Event()
        self.port = sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self._thread = threading.Thread(target=asyncio.run, args=[self._run(sockets, ready)])
        self._thread.start()
        assert ready.wait(30)

    def stop(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()

    async def _run(self, sockets, ready):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        with closing(open_session(self._location)) as session:
            session.revision()  # reads the log, as the command does before it listens
            visits = Visits(session)
            server = HTTPServer(make_application(visits))
            server.add_sockets(sockets)
            ready.set()
            await self._stop.wait()
            server.stop()
            await server.close_all_connections()
            await visits.close()


class Closed(Exception):
    """Its arguments are the WebSocket's code and reason."""


class Visitor:
    """The page's side of the protocol. `heard` holds every message that the server sent."""

    sockets: ClassVar[list] = []  # of every visitor, until `leave_all`

    def __init__(self, link):
        self.link, self.view, self.seq = urlsplit(link), secrets.token_hex(4), 0
        self.heard, self.items, self.setup, self.socket = [], {}, None, None

    async def connect(self, origin=None):
        url = f"ws://{self.link.netloc}{self.link.path}socket"
        headers = {"Origin": origin or f"http://{self.link.netloc}"}
        self.socket = await websocket_connect(HTTPRequest(url, headers=headers))
        self.sockets.append(self.socket)
        await self.socket.write_message(json.dumps({"token": self.link.fragment}))
        await self.until(lambda message: "state" in message)
        return self

    @classmethod
    def leave_all(cls):
        while cls.sockets:
            cls.sockets.pop().stream.close()

    async def until(self, wanted):
        """Return the next message that is wanted."""
        while True:
            data = await asyncio.wait_for(self.socket.read_message(), 30)
            if data is None:
                raise Closed(self.socket.close_code, self.socket.close_reason)
            if isinstance(data, bytes):
                end = 4 + int.from_bytes(data[:4])
                data, self.media = data[4:end], data[end:]
            self.heard.append(message := json.loads(data))
            if state := message.get("state"):
                self.setup, self.queue = state["setup"] or self.setup, state["queue"]
                self.items |= {item["key"]: item for item in state["items"]}
            if wanted(message):
                return message

    def command(self, op, **fields):
        self.seq += 1
        usual = {"view": self.view, "seq": self.seq, "setup": self.setup["id"], "showing": None}
        timed = {"seconds": self.seq / 10, "choices": [0]} if op == "answer" else {}
        return usual | timed | {"op": op} | fields

    async def send(self, *commands):
        """Send commands as a page with just these pending would, and return their replies."""
        for command in commands:
            await self.socket.write_message(json.dumps({"oldest": commands[0]["seq"]} | command))
        return [await self.until(lambda m, c=c: m.get("seq") == c["seq"]) for c in commands]

    async def ask(self, op, **fields):
        [reply] = await self.send(self.command(op, **fields))
        return reply

    async def read(self, op, key, **fields):
        usual = {"view": self.view, "read": 1, "column": None, "start": 0, "keep": []}
        await self.socket.write_message(json.dumps(usual | {"op": op, "key": key} | fields))
        return await self.until(lambda message: message.get("read"))

    async def fresh(self):
        """Return the keys to come, as the server ranks them now."""
        await self.ask("open")
        await self.until(lambda message: message.get("state", {}).get("setup"))
        return self.queue["keys"]

    def text(self, key):
        return self.items[key]["parts"][0]["text"]


class Site:
    """A project as the lead has it open, and a server on it."""

    def __init__(self, location, items=20, **options):
        items = [f"item {i}" for i in range(items)] if isinstance(items, int) else items
        asked = {} if "questions" in options else {"classes": ["bug", "billing", "other"]}
        self.project = dsw.Project(location, items=items, **asked | options)
        self.server = ServerThread(location)

    def link(self, worker):
        return self.project.invite(worker, url=self.server.url)

    async def visit(self, worker):
        return await Visitor(self.link(worker)).connect()

    def restart(self):
        Visitor.leave_all()  # this thread cannot answer a farewell while it waits for the end
        self.server.stop()
        self.server.start()

    def answers(self):
        return self.project.annotations()[["item_id", "worker", "label"]].values.tolist()

    def saved(self):
        """The kind of every answer, skip and retraction in the log."""
        return [k for k in self.project.events()["kind"] if k in ("label", "skip", "retract")]

    def close(self):
        self.server.stop()
        self.project.close()
