import os
import pty
import subprocess
import sys

import nbclient
import nbformat

# With no delay, a small job shows what a long one would.
JOB = """
import pandas as pd
import ds_widget as dsw
from ds_widget._base import progress

progress.DELAY = {delay}
with dsw.Project("p.db", items=list(map(str, range(6000))), classes=["a", "b"]) as project:
    project.import_annotations(pd.DataFrame(dict(item_id=range(6000), worker="ann", label="a")))
    project.backup("copy.db")
"""
STAGES = ["Preparing", "Saving", "Loading", "Copying"]


def on_a_terminal(folder, delay):
    screen, terminal = pty.openpty()
    job = subprocess.Popen(
        [sys.executable, "-c", JOB.format(delay=delay)],
        cwd=folder,
        stderr=terminal,
        env={**os.environ, "TQDM_NCOLS": "80", "TQDM_NROWS": "24"},
    )
    os.close(terminal)
    shown = b""
    try:
        while piece := os.read(screen, 9999):
            shown += piece
    except OSError:  # how Linux says that the other side has closed
        pass
    os.close(screen)
    assert job.wait() == 0
    return shown.decode()


def test_long_work_shows_its_progress_on_a_terminal(tmp_path):
    shown = on_a_terminal(tmp_path, delay=0)
    assert [stage for stage in STAGES if stage in shown] == STAGES


def test_short_work_shows_nothing(tmp_path):
    assert on_a_terminal(tmp_path, delay=600) == ""


def test_long_work_shows_its_progress_in_a_notebook_and_leaves_nothing_there(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(JOB.format(delay=0))])
    client, shown = nbclient.NotebookClient(notebook), []
    process = client.process_message
    client.process_message = lambda *message: (shown.append(message[0]), process(*message))[1]
    client.execute(cwd=tmp_path)
    lines = [each["content"].get("data", {}).get("text/plain", "") for each in shown]
    assert [s for s in STAGES if any(s in line for line in lines)] == STAGES
    assert not any(output["data"] for output in notebook.cells[0].outputs)
