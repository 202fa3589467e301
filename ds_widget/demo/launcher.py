"""Opens JupyterLab on a copy of the quick start, beside a project and a table to click on."""

import os
from collections.abc import Sequence
from pathlib import Path

from ds_widget._base.errors import InputError
from ds_widget._base.policy import Policy
from ds_widget._project import Project
from ds_widget.demo.colleagues import ON_THEIR_OWN, work_ahead
from ds_widget.demo.made_up_tickets import CLASSES, tickets

NOTEBOOK = Path(__file__).with_name("quickstart.ipynb")
PROJECT, TABLE = "support.dsw", "tickets.csv"


def launch(folder: str | os.PathLike[str], jupyter_args: Sequence[str] = ()) -> int:
    """Serve `folder` until Jupyter is stopped, and return the exit status."""
    from jupyterlab.labapp import LabApp

    notebook = copy_notebook(Path(folder).expanduser())
    add_examples(notebook.parent)
    # In this process, so that Ctrl-C and a request to terminate reach Jupyter itself.
    LabApp.launch_instance(argv=arguments(notebook, jupyter_args))
    return 0


def copy_notebook(folder: Path) -> Path:
    """Return the notebook in `folder`. One that is there already is the user's, and stays."""
    notebook = folder.resolve() / NOTEBOOK.name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not notebook.exists():
            with notebook.open("xb") as file:
                file.write(NOTEBOOK.read_bytes())
    except OSError as error:
        raise InputError(
            f"The demo cannot be put in {folder}: {error.strerror}. Name another folder."
        ) from None
    return notebook


def add_examples(folder: Path) -> None:
    """Make a project that simulated colleagues have begun, and a table. Keep any that are there."""
    texts, labels = tickets()["text"], tickets()["model_label"]
    if not (folder / PROJECT).exists():
        policy = Policy(min_labels=3, max_labels=5, target=0.9)
        with Project(folder / PROJECT, items=texts, classes=CLASSES, policy=policy) as project:
            work_ahead(project, labels, up_to=ON_THEIR_OWN)
    if not (folder / TABLE).exists():
        texts.to_csv(folder / TABLE, index_label="id")


def arguments(notebook: Path, jupyter_args: Sequence[str]) -> list[str]:
    """Return Jupyter's arguments. It refuses an option that is given twice, so the user's win."""
    options = {
        "--ServerApp.root_dir": notebook.parent,
        "--LabApp.default_url": f"/lab/tree/{notebook.name}",
        "--ServerApp.allow_root": True,  # as in most containers
        # Each of these would go to the network.
        "--LabApp.news_url": None,
        "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager": "readonly",
    }
    given = {argument.partition("=")[0] for argument in jupyter_args}
    ours = [f"{option}={value}" for option, value in options.items() if option not in given]
    return [*ours, *jupyter_args]
