from pathlib import Path

import pytest

from ds_widget._cli.main import main
from tests.io.readers import samples


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in a folder that holds labels.csv. Returns its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    Path("labels.csv").write_text(samples.LONG, "utf-8")
    return lambda *words: (main(words), *capsys.readouterr())
