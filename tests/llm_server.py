"""A server on loopback that answers the clients of OpenAI and Anthropic as a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ds_widget._work.llms import retrying

USAGE = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        api = self.server
        api.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        api.keys.append(self.headers["Authorization"])
        reply = api.replies.pop(0) if api.replies[1:] else api.replies[0]
        self._send(reply(api.requests[-1]) if callable(reply) else reply)

    def do_GET(self):
        self._send({"object": "list", "data": [{"id": "small"}, {"id": "large"}]})

    def _send(self, reply):
        if reply is None:
            self.close_connection = True
            return
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
        data = json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def api(monkeypatch):
    """Sends `replies` in turn, and the last one from then on. None drops the connection.

    A reply may be a function of the request.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.replies, server.keys = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        for maker in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{maker}_BASE_URL", server.url)
            monkeypatch.setenv(f"{maker}_API_KEY", "key")
        monkeypatch.setattr(retrying, "FIRST_WAIT", 0.001)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def completion(content, ending="stop", **more):
    message = {"role": "assistant", "content": content, **more}
    choice = {"index": 0, "finish_reason": ending, "message": message}
    return {
        "id": "1",
        "object": "chat.completion",
        "model": "m",
        "choices": [choice],
        "usage": USAGE,
    }


def failure(status, code="", message="No.", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return status, headers, {"error": {"message": message, "type": code, "code": code}}
