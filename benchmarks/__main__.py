"""Runs the benchmarks, or those named, and rewrites their sections of docs/benchmarks.md."""

import argparse
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version

from benchmarks._common import ROOT

NAMES = [
    "accuracy",
    "rules",
    "scale",
    "tags",
    "spans",
    "small_teams",
    "llms",
    "audit",
    "live",
    "routing",
    "content",
    "content_speed",
    "paper",
    "speed",
    "card",
    "table",
    "plugin",
    "team",
    "colleagues",
    "reading",
]
PAGE = ROOT / "docs" / "benchmarks.md"


def machine() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas", "crowd-kit"))
    system = f"{platform.system()} {platform.machine()} with {os.cpu_count()} cores"
    return f"Measured on {system}: Python {platform.python_version()}, {libraries}."


def rewrite(name: str, text: str) -> None:
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    section = re.compile(f"{start}.*?{end}", re.DOTALL)
    PAGE.write_text(section.sub(lambda _: f"{start}\n{text.strip()}\n{end}", PAGE.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join(NAMES))
    for name in parser.parse_args().names or NAMES:
        # A process for each, so that one's memory and caches do not colour the next.
        command = [sys.executable, "-m", f"benchmarks.{name}"]
        section = subprocess.check_output(command, text=True, cwd=ROOT)
        print(section, flush=True)
        rewrite(name, section)
    rewrite("machine", machine())


if __name__ == "__main__":
    main()
