"""What the server refuses before a card is reached, and what it says as a process."""

import asyncio
import json
import socket
from contextlib import suppress
from http.client import HTTPConnection

import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClosedError, WebSocketError

import ds_widget as dsw
from ds_widget._cli.main import main
from ds_widget._views.server import limits
from ds_widget._views.server.running import opening_words
from tests.views.server.running import Closed, ServerProcess, Visitor


def fetch(server, path, method="GET"):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request(method, path)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def test_only_the_pages_own_files_are_served(serve, tmp_path):
    server = serve().server
    for prefix in ("/", "/team/label/"):
        assert [fetch(server, prefix + n).status for n in ("", "page.js", "page.css")] == [200] * 3
    others = "p.dsw", "../application.py", "%2e%2e/application.py", "static/../../_project.py"
    for path in (*(f"/{name}" for name in others), str(tmp_path / "project" / "p.dsw"), "/../"):
        assert fetch(server, path).status == 404
    assert fetch(server, "/", "POST").status == 405


def test_every_response_has_a_policy_and_sends_no_referrer(serve):
    server = serve().server
    for path in ("/", "/page.js", "/nothing"):
        headers = fetch(server, path).headers
        policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert policy["script-src"] == policy["connect-src"] == "'self'"
        assert headers["Referrer-Policy"] == "no-referrer"


async def test_a_page_from_another_origin_is_refused_even_with_a_token(serve, caplog):
    visitor = Visitor(serve().link("ann"))
    for origin in ("http://elsewhere.invalid", "http://127.0.0.1", "null"):
        with pytest.raises(HTTPClientError, match="403"):
            await visitor.connect(origin)
    assert "have it pass that header on" in caplog.text


async def test_the_longest_note_fits_and_a_larger_message_is_refused(serve):
    site = serve()
    ann = await site.visit("ann")
    key = ann.queue["keys"][0]
    assert "error" not in await ann.ask("answer", key=key, note="\x01" * 9_999 + "\ud83d")
    assert "Shorten it to 10,000" in (await ann.ask("answer", key=key, note="x" * 10_001))["error"]
    with pytest.raises(Closed, match=r"1009.*too big"):
        await ann.ask("answer", key=key, note="x" * limits.LARGEST_MESSAGE)
    assert site.saved() == ["label"]


@pytest.mark.parametrize(
    "junk", ["{", "[]", '{"view": 1}', "[" * 50_000, '{"view": "other"}'], ids=range(5)
)
async def test_a_message_that_no_page_sends_ends_the_connection(serve, junk, caplog):
    ann = await serve().visit("ann")
    await ann.ask("refresh")
    await ann.socket.write_message(junk)
    with pytest.raises(Closed, match="4400"):
        await ann.until(lambda _: False)
    assert "Traceback" not in caplog.text


async def test_half_a_surrogate_pair_in_any_field_gets_a_reply(serve, caplog):
    site, half = serve(), "\ud83d"
    link = site.link("ann")
    ann = await Visitor(link).connect()
    key = ann.queue["keys"][0]
    for op, field in [
        ("answer", "op"),
        ("answer", "setup"),
        ("answer", "edition"),
        ("name", "name"),
    ]:
        assert (await ann.send(ann.command(op, key=key) | {field: f"a.{half}"}))[0]["error"]
    for fields in ({"column": half}, {"op": half}):
        assert (await ann.read(fields.pop("op", "media"), key, **fields))["error"]
    for fields in ({"view": half}, {"origin": [half, 1]}, {half: 1, "seq": half}):
        with pytest.raises(Closed, match="4400"):
            await (ann := await Visitor(link).connect()).ask("skip", key=key, **fields)
    with pytest.raises(Closed, match="4401"):
        await Visitor(f"{site.server.url}#{half}").connect()
    assert (site.saved(), "Traceback" in caplog.text) == ([], False)


async def test_the_server_stops_quietly_among_fifty_busy_pages(tmp_path):
    async def label(visitor):
        with suppress(Closed, WebSocketClosedError):
            for key in visitor.queue["keys"]:
                commands = [visitor.command(op, key=key) for op in ("answer", "get", "refresh")]
                await visitor.send(*commands)
                acknowledged.append(key)
                await visitor.read("media", 0)

    async def arrive(link):
        with suppress(Closed, OSError, HTTPClientError, WebSocketError):
            await Visitor(link).connect()

    items, acknowledged = [f"item {i}" for i in range(70)], []
    with dsw.Project(tmp_path / "p.dsw", items=items, classes=["x", "y"]) as project:
        server = ServerProcess(project.location)
        try:
            links = [project.invite(f"w{n}", url=server.url) for n in range(50)]
            visitors = [await Visitor(link).connect() for link in links]
            working = asyncio.gather(*map(label, visitors))
            while len(acknowledged) < 20:
                await asyncio.sleep(0.01)
            arriving = asyncio.gather(*map(arrive, links[:10]))
        finally:
            status = await asyncio.to_thread(server.stop)
        await asyncio.gather(working, arriving)
        assert len(project.annotations()) >= len(acknowledged)
        assert project._session.log.claims() == []
    assert (status, server.said.partition("until Ctrl+C.")[2].strip()) == (0, "")


async def test_too_many_requests_are_put_off_and_a_flood_is_cut_off(serve, monkeypatch):
    monkeypatch.setattr(limits, "BURST", 5)
    monkeypatch.setattr(limits, "RATE", 0.001)
    site = serve()
    links = site.link("ann"), site.link("bob")
    site.restart()  # so that the server knows both from the first message on
    ann, bob = [await Visitor(link).connect() for link in links]
    for refusal in ["4401"] * 5 + ["Too many requests"]:
        with pytest.raises(Closed, match=refusal):
            await Visitor(f"{site.server.url}#wrong").connect()
    replies = await ann.send(*(ann.command("skip", key=key) for key in ann.queue["keys"][:7]))
    assert [reply.get("retry", False) for reply in replies] == [False] * 4 + [True] * 3
    assert "Too many requests" in replies[-1]["error"]
    with pytest.raises(Closed, match="Too many requests"):
        await ann.send(*(ann.command("refresh") for _ in range(10)))
    with pytest.raises(Closed, match="Too many requests"):
        await ann.connect()
    assert "error" not in await bob.ask("skip", key=bob.queue["keys"][0])


async def test_one_page_too_many_ends_the_oldest(serve):
    link = serve().link("ann")
    pages = [await Visitor(link).connect() for _ in range(limits.MOST_PAGES + 1)]
    with pytest.raises(Closed, match=r"4409.*other places"):
        await pages[0].until(lambda _: False)
    assert await pages[1].fresh()


async def test_the_command_listens_on_loopback_prints_no_token_and_stops_cleanly(tmp_path):
    with dsw.Project(tmp_path / "p.dsw", items=["a"], classes=["x", "y"]) as project:
        server = ServerProcess(project.location)
        try:
            ann = await Visitor(project.invite("ann", url=server.url)).connect()
            await ann.ask("answer", key=ann.queue["keys"][0])
            token = ann.link.fragment
            for path in (f"/%23{token}", f"/?{token}", f"/socket?{token}"):
                assert token.encode() not in fetch(server, path).body
        finally:
            status = server.stop()
        assert (status, len(project.annotations())) == (0, 1)
    assert server.url.startswith("http://127.0.0.1:")
    assert [word for word in (token, "TLS", "Traceback") if word in server.said] == []


def test_any_other_address_brings_a_warning_about_tls(serve):
    session = serve().project._session
    for address, warned in {"127.0.0.1": False, "::1": False, "0.0.0.0": True, "::": True}.items():
        assert ("TLS" in json.dumps([*opening_words(session, [(address, 80)])])) == warned


# Tornado does not close the socket that it could not bind.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_busy_port_and_a_missing_project_are_named(serve, tmp_path, capsys):
    location = serve().project.location
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert main(["serve", location, "--port", str(busy.getsockname()[1])]) == 1
    assert "another program has that port" in capsys.readouterr().err
    assert main(["serve", str(tmp_path / "none.dsw"), "--port", "0"]) == 1
    assert "no project" in capsys.readouterr().err
