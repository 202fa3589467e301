"""Reading a clean CSV beside `pandas.read_csv`, and the memory of `aggregate --stream`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks._common import ROOT, simulated, table

# Each measurement has a process of its own, so that its peak is its own.
_MEASURE = """
import json, resource, sys, time
import pandas as pd, psutil
from ds_widget import read_annotations
from ds_widget._cli.main import main

def peak():
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, ru_maxrss starts at the parent's peak.
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])

def stream(path):
    assert main(["aggregate", "--stream", path, "--output", path + ".out.csv"]) == 0

work = {"pandas": pd.read_csv, "ours": read_annotations, "stream": stream}[sys.argv[1]]
before, times, peaks = psutil.Process().memory_info().rss, [], []
for _ in range(int(sys.argv[3])):
    start = time.process_time()
    work(sys.argv[2])
    times.append(time.process_time() - start)
    peaks.append(peak())
print(json.dumps([min(times), (peaks[0] - before) / 1e6, peaks[0] / 1e6]))
"""


def _measure(work: str, path: Path, repeat: int) -> list[float]:
    """Return the best CPU seconds, the megabytes that the work added, and the process's peak."""
    command = [sys.executable, "-c", _MEASURE, work, str(path), str(repeat)]
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def _write(path: Path, millions: int, prefix: str = "") -> None:
    """Write a million simulated labels several times over, each time on new items."""
    block = simulated(1_000_000).sort_values("item_id", kind="stable")
    for number in range(millions):
        ids = block["item_id"] + 200_000 * number
        part = block.assign(item_id=prefix + ids.astype(str) if prefix else ids)
        part.to_csv(path, mode="a" if number else "w", header=not number, index=False)


def run() -> str:
    reading, streaming = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "labels.csv")
        for millions, prefix in ((1, "item-"), (1, ""), (10, "")):
            _write(path, millions, prefix)
            repeat = 5 if millions == 1 else 2
            theirs, ours = (_measure(work, path, repeat) for work in ("pandas", "ours"))
            case = f"{millions}M", "text" if prefix else "numbers"
            times = theirs[0], ours[0], ours[0] / theirs[0]
            reading.append([*case, *times, round(theirs[1]), round(ours[1])])
        for millions in (1, 3):
            _write(path, millions)
            seconds, _, peak = _measure("stream", path, 1)
            streaming.append([f"{millions}M", seconds, round(peak)])
    columns = ["Labels", "Item ids", "`pandas.read_csv` (s)", "`read_annotations` (s)", "Ratio"]
    return "\n\n".join(
        [
            "## Reading files",
            "A clean CSV with five labels an item from 1,000 simulated workers. Times are CPU "
            "seconds, the best of several runs; memory is the peak that one read adds.",
            table([*columns, "pandas (MB)", "ds_widget (MB)"], reading),
            "`ds-widget aggregate --stream` on such files, from reading to the written "
            "consensus, with the peak memory of the whole process:",
            table(["Labels", "CPU (s)", "Peak (MB)"], streaming),
        ]
    )


if __name__ == "__main__":
    print(run())
