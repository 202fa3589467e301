"""`label_with` against a server on loopback that is slow, limits the rate and fails."""

import _thread
import asyncio
import signal
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbclient import NotebookClient

import ds_widget as dsw
from ds_widget._work.llms import retrying

N_ITEMS = 120


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_WAIT", 0.01)


@pytest.fixture
def project(path):
    with dsw.Project(path, items=[str(n) for n in range(N_ITEMS)], classes=["even", "odd"]) as made:
        yield made


class Api(ThreadingHTTPServer):
    """Answers a number with its parity, unless `refuse` returns a status for it."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.refuse = lambda number: None
        self.requests, self.answered = Counter(), Counter()
        self.lock, self.busy, self.most_busy = threading.Lock(), 0, 0

    def ask(self, text):
        url = f"http://127.0.0.1:{self.server_port}/{text}"
        try:
            with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
                return response.read().decode()
        except HTTPError as error:
            with error:  # it holds the socket
                raise


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        api, number = self.server, int(self.path[1:])
        with api.lock:
            api.requests[number] += 1
            status, api.busy = api.refuse(number), api.busy + 1
            api.most_busy = max(api.most_busy, api.busy)
            api.answered[number] += status is None
        time.sleep(0.02)
        with api.lock:
            api.busy -= 1
        self.send_response(status or 200)
        if status == 429:
            self.send_header("Retry-After", "0.2")
        self.end_headers()
        self.wfile.write(b"Odd." if number % 2 else b'{"label": "even"}')

    def log_message(self, *arguments):
        pass


@pytest.fixture
def api():
    with Api() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def check_all_labelled_once(project):
    table = project.annotations().sort_values("item_id")
    assert table["label"].tolist() == ["even", "odd"] * (N_ITEMS // 2)
    assert (project.events()["kind"] == "label").sum() == N_ITEMS


@pytest.mark.parametrize("style", ["plain", "async"])
def test_calls_run_side_by_side_and_no_item_is_asked_twice(project, api, style):
    async def ask(text):
        return await asyncio.to_thread(api.ask, text)

    run = project.label_with(api.ask if style == "plain" else ask, worker="llm", concurrency=8)
    assert run.labelled == N_ITEMS and set(api.requests.values()) == {1}
    assert 1 < api.most_busy <= 8
    check_all_labelled_once(project)


def test_retries_get_every_item_past_a_rate_limit_and_passing_faults(project, api):
    window = Counter()

    def refuse(number):
        window[now := int(time.monotonic() * 5)] += 1
        return (
            429
            if window[now] > 15
            else 503
            if (number % 7, api.requests[number]) == (0, 1)
            else None
        )

    api.refuse = refuse
    run = project.label_with(api.ask, worker="llm", concurrency=16, retries=6)
    assert run.failures.empty and set(api.answered.values()) == {1}
    assert sum(api.requests.values()) > N_ITEMS
    check_all_labelled_once(project)


@pytest.mark.parametrize("concurrency", [1, 4])
def test_a_bad_key_stops_the_run_early_and_the_next_one_carries_on(project, api, concurrency):
    api.refuse = lambda number: 401
    with pytest.warns(dsw.Notice, match="stopped after 10 failures in a row.*401"):
        run = project.label_with(api.ask, worker="llm", concurrency=concurrency, retries=1)
    assert run.stopped and len(api.requests) < 30 and max(api.requests.values()) == 1
    api.refuse = lambda number: None
    assert not project.label_with(api.ask, worker="llm", concurrency=16, retries=1).stopped
    check_all_labelled_once(project)


def test_batches_are_lists_and_one_of_the_wrong_length_is_no_vote(project):
    sizes = []

    def ask(texts):
        sizes.append(len(texts))
        return [["even", "odd"][int(text) % 2] for text in texts][: 49 if len(sizes) == 2 else None]

    with pytest.warns(dsw.Notice, match="49 answers for 50 items"):
        assert project.label_with(ask, worker="llm", batch_size=50).labelled == 70
    project.label_with(ask, worker="llm", batch_size=50)
    assert sizes == [50, 50, 20, 50]
    check_all_labelled_once(project)


def test_only_asks_about_exactly_those_items_gold_too_and_the_limit_holds(project, api):
    project.set_gold(5, "odd")
    project.label_with(api.ask, worker="llm", only=[9, 5, 2], limit=2)
    project.label_with(api.ask, worker="llm", only=[9, 5, 2])
    assert list(api.requests.items()) == [(9, 1), (5, 1), (2, 1)]
    assert project.label_with(api.ask, worker="llm", limit=13, concurrency=8).labelled == 13
    project.set_policy(dsw.Policy(budget=40))
    assert project.label_with(api.ask, worker="llm", concurrency=8).labelled == 24
    with pytest.raises(dsw.InputError, match="no item id 999"):
        project.label_with(api.ask, worker="other", only=[999])
    assert "other" not in project.workers().index


def test_an_interrupt_loses_no_answer_that_has_arrived(project):
    returned, lock, ended = [], threading.Lock(), threading.Event()
    main = threading.main_thread().ident

    def ask(text):
        with lock:
            late = len(returned) >= 30
            returned.extend([] if late else [int(text)])
        if late and not ended.wait(0.5):
            with lock:
                if not ended.is_set():
                    ended.set()
                    signal.pthread_kill(main, signal.SIGINT)
        if late:
            raise ConnectionError
        return "odd"

    with pytest.raises(KeyboardInterrupt):
        project.label_with(ask, worker="llm", concurrency=4)
    assert sorted(project.annotations()["item_id"]) == sorted(returned)
    assert project._session.log.claims() == []


def test_an_async_client_works_twice_inside_a_notebooks_running_loop(tmp_path, monkeypatch):
    source = """
import asyncio, ds_widget as dsw
project, turns = dsw.Project.in_memory(items=list("abcdefgh"), classes=["x", "y"]), asyncio.Lock()
async def ask(text):
    async with turns:  # like a client's connections, it is bound to the loop that first waits
        await asyncio.sleep(0.01)
    return "x"
assert asyncio.get_running_loop()
for worker in ("first", "second"):
    assert project.label_with(ask, worker=worker, concurrency=4).labelled == 8
"""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    assert NotebookClient(notebook).execute().cells[0].execution_count == 1


@pytest.mark.timeout(60)
@pytest.mark.parametrize("style", ["threads", "async", "pause"])
def test_the_stop_button_as_windows_delivers_it_ends_every_kind_of_wait(project, style):
    """There the kernel calls `interrupt_main`, which wakes no thread that waits."""
    over = threading.Event()

    def stuck(text):
        if text == "0":
            threading.Timer(0.1, _thread.interrupt_main).start()
        if style == "pause":
            raise HTTPError("", 429, "", {"Retry-After": "100"}, None)
        return asyncio.sleep(100) if style == "async" else over.wait(100)

    with pytest.raises(KeyboardInterrupt):
        project.label_with(stuck, worker="llm", concurrency=1 + (style == "threads"), retries=1)
    over.set()
