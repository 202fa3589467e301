from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_committed_clean_runs_and_ends_in_a_frame(
    path, tmp_path, monkeypatch, request
):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    if any("datasets.load" in cell.source for cell in code):
        monkeypatch.setenv("DS_WIDGET_DATA", str(request.getfixturevalue("data")))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert 'class="dataframe"' in code[-1].outputs[-1].data["text/html"]
