"""Fifty simulated people on the colleagues' page, each answering once a second."""

import asyncio
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import psutil

import ds_widget as dsw
from benchmarks._common import table
from tests.postgres import find_binaries, running
from tests.views.server.running import ServerProcess, Visitor

PEOPLE, SECONDS, ITEMS, GOLD, CLASSES = 50, 25, 5000, 50, 5

Answer = tuple[int, str, int]  # item, worker, class


async def _person(name: str, link: str, begin: float, given: list[Answer]) -> list[float]:
    """Answer on the second, as the page does: from the queue that was sent ahead."""
    rng, visitor, waits, answered = random.Random(name), await Visitor(link).connect(), [], set()
    skill, begin = rng.uniform(0.6, 0.95), begin + rng.random()
    key = visitor.queue["keys"][0]
    for turn in range(SECONDS):
        await asyncio.sleep(begin + turn - time.monotonic())
        item = int(visitor.text(key).split()[1])
        label = item % CLASSES if rng.random() < skill else rng.randrange(CLASSES)
        answered.add(key)
        following = next(other for other in visitor.queue["keys"] if other not in answered)
        given.append((item, name, label))
        reply = await visitor.ask("answer", key=key, choices=[label], showing=following)
        assert "error" not in reply, reply
        waits.append(time.monotonic() - begin - turn)  # from when it was due, so a backlog counts
        key = following
    return waits


async def _crowd(links: dict[str, str], process: psutil.Process) -> tuple[list, list, int]:
    given: list[Answer] = []
    begin = time.monotonic() + 4  # everyone has connected by then
    people = asyncio.gather(*(_person(name, link, begin, given) for name, link in links.items()))
    largest = 0
    while not people.done():
        largest = max(largest, process.memory_info().rss)
        await asyncio.sleep(0.2)
    return [wait for waits in await people for wait in waits], given, largest


def _measure(store: str, location: str) -> list[object]:
    items = [f"Ticket {i} says that the app crashes on opening an invoice" for i in range(ITEMS)]
    with dsw.Project(location, items=items, classes=list(range(CLASSES))) as project:
        for item in range(GOLD):
            project.set_gold(item, item % CLASSES)
        server = ServerProcess(location)
        try:
            links = {f"w{n}": project.invite(f"w{n}", url=server.url) for n in range(PEOPLE)}
            process = psutil.Process(server.process.pid)
            idle = process.memory_info().rss
            waits, given, largest = asyncio.run(_crowd(links, process))
        finally:
            server.stop(kill=True)
        events = project.events().query("kind == 'label'")
    saved = Counter(zip(events["item_id"], events["worker"], events["label"], strict=True))
    lost, twice = (Counter(given) - saved).total(), (saved - Counter(given)).total()
    assert not (lost or twice), f"{lost} answers were lost, and {twice} saved twice"
    times = [f"{ms:.0f} ms" for ms in 1000 * np.percentile(waits, [50, 99, 100])]
    each = f"{(largest - idle) / PEOPLE / 1e6:.1f} MB"
    return [store, f"{len(given):,}", lost, twice, *times, f"{idle / 1e6:.0f} MB", each]


def run() -> str:
    if (binaries := find_binaries()) is None:
        raise SystemExit("This benchmark needs PostgreSQL: on Debian, apt-get install postgresql")
    with tempfile.TemporaryDirectory() as folder:
        rows = [_measure("A file", str(Path(folder, "project.dsw")))]
    with running(binaries) as postgres:
        rows.append(_measure("PostgreSQL", postgres.new_project()))
    header = ["Store", "Answers", "Lost", "Saved twice", "Median", "p99", "Slowest"]
    return f"""## The colleagues' page

{PEOPLE} simulated people, each with a link and a WebSocket of their own, answer once a second for
{SECONDS} s. The project has {ITEMS:,} texts, {GOLD} of them gold. The time to save runs from when
an answer was due until `ds-widget serve` says that it is on disk, so a backlog counts. The server
is then killed, and the log is compared with what was given. Memory is the server's peak resident
size, less that before anyone came. The people, the server and PostgreSQL share one machine.

{table([*header, "Idle server", "More for each person"], rows)}
"""


if __name__ == "__main__":
    print(run())
