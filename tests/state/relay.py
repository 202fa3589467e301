"""A relay on loopback, between a client and the tests' own server, that can fail on cue."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager


class _Forward(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        with socket.create_connection(("127.0.0.1", relay.target)) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                if not data or relay.fault == "down":
                    return
                if relay.fault == "silence":
                    continue
                if relay.fault and source is client and b"COMMIT\0" in data:
                    if relay.fault == "lose the answer":
                        server.sendall(data)
                        server.recv(65536)
                    relay.fault = relay.afterwards
                    return
                (server if source is client else client).sendall(data)


@contextmanager
def relayed(postgres):
    """Yield the relay. Its `fault` is "down", "silence", "lose the commit" or "lose the answer"."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Forward) as relay:
        relay.daemon_threads = True
        relay.target, relay.fault, relay.afterwards = postgres.port, None, None
        relay.direct = postgres.new_project()
        relay.url = relay.direct.replace(f":{postgres.port}/", f":{relay.server_address[1]}/")
        thread = threading.Thread(target=relay.serve_forever, args=[0.01])
        thread.start()
        try:
            yield relay
        finally:
            relay.shutdown()
            thread.join()
