from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import ds_widget as dsw
from ds_widget import demo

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


@pytest.mark.download
@pytest.mark.timeout(1200)
def test_the_team_notebook_runs_a_real_model(tmp_path, monkeypatch):
    [path] = (path for path in NOTEBOOKS if path.stem == "team")
    notebook, model = (
        nbformat.read(path, as_version=4),
        "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33",
    )
    for cell in notebook.cells:
        cell.source = cell.source.replace("REAL_MODEL = None", f"REAL_MODEL = {model!r}")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    with dsw.Project(tmp_path / "team.dsw") as project:
        given = project.annotations().query("worker == @model").set_index("item_id")["label"]
        assert len(given) == len(project.items())
        assert given.eq(demo.tickets()["model_label"]).mean() > 0.4  # a guess gets a quarter
        assert project.compare_models().loc[model, "n_compared"] >= 50
