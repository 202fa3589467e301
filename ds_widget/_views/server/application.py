"""What the server answers over HTTP: the page's three files, and its WebSocket."""

from pathlib import Path
from typing import Any

from tornado.web import Application, GZipContentEncoding, RequestHandler

from ds_widget._views.server.connection import Connection
from ds_widget._views.server.limits import LARGEST_MESSAGE
from ds_widget._views.server.visits import Visits

_STATIC = Path(__file__).with_name("static")
_FILES = {
    "": ("index.html", "text/html"),
    r"page\.js": ("page.js", "text/javascript"),
    r"page\.css": ("page.css", "text/css"),
}
# The page's addresses are relative, so a proxy may pass its prefix on or strip it.
_PREFIX = r"(?:/[\w~@%-][\w.~@%-]*)*/"
_POLICY = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "style-src-attr 'unsafe-inline'",  # the few properties that an item's HTML may set
    "img-src blob: data: http: https:",  # an item may be a picture on the web
    "media-src blob: http: https:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class _Guarded(RequestHandler):
    def set_default_headers(self) -> None:
        self.clear_header("Server")
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish("There is nothing here. Open the whole link that you were sent.\n")


class _File(_Guarded):
    """No part of a request ever becomes a path: each file was read when the server started."""

    def initialize(self, content: bytes, mime: str) -> None:
        self._content, self._mime = content, mime

    def get(self) -> None:
        self.set_header("Content-Type", f"{self._mime}; charset=utf-8")
        self.write(self._content)

    head = get


class _Nothing(_Guarded):
    def prepare(self) -> None:
        self.send_error(404)


def make_application(visits: Visits) -> Application:
    files = [
        (_PREFIX + pattern, _File, {"content": (_STATIC / name).read_bytes(), "mime": mime})
        for pattern, (name, mime) in _FILES.items()
    ]
    return Application(
        [*files, (_PREFIX + "socket", Connection, {"visits": visits})],
        default_handler_class=_Nothing,
        transforms=[GZipContentEncoding],
        log_function=lambda _: None,  # a mail program may have moved a token into the path
        websocket_max_message_size=LARGEST_MESSAGE,
        websocket_ping_interval=60,
    )
