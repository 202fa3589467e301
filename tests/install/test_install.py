"""Installs the package as a stranger would. It needs a package index, so it has its own target."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import Notebook, Server, chromium, until
from tests.browser.lab_page import LabPage
from tests.views.server.running import ServerProcess

pytestmark = [pytest.mark.install, pytest.mark.timeout(1200)]

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]
CARD = """
import ds_widget as dsw
card = dsw.annotate(["one", "two", "three"], classes=["x", "y"], worker="ann", path="p.dsw")
card
"""
WITHOUT_EXTRAS = """
import ds_widget as dsw
project = dsw.Project.in_memory(items=["a"], classes=["x", "y"])
for attempt in (
    lambda: dsw.Project("postgresql://127.0.0.1:1/none"),
    lambda: project.export("out.xlsx"),
    lambda: project.export("out.parquet"),
    lambda: project.dashboard().dock(),
):
    try:
        attempt()
    except dsw.Error as error:
        print(error)
"""


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    subprocess.run([*UV, "build", "--out-dir", dist, ROOT], check=True)
    # A repository of its own, since an installer cannot fetch from a shallow clone.
    repository = tmp_path_factory.mktemp("repository")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-C"]
    subprocess.run([*git, ROOT, "checkout-index", "--all", f"--prefix={repository}/"], check=True)
    for step in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "All"]):
        subprocess.run([*git, repository, *step], check=True)
    return {
        "wheel": next(dist.glob("*.whl")),
        "sdist": next(dist.glob("*.tar.gz")),
        "git": f"git+{repository.as_uri()}",
    }


@pytest.fixture
def install(tmp_path):
    """Return a function that makes a clean environment, in which Node cannot be found."""
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("git", "basename", "sed", "uname"):  # git's own scripts call the others
        (tools / name).symlink_to(shutil.which(name))
    python = tmp_path / "env" / "bin" / "python"
    env = os.environ | {"PATH": f"{python.parent}{os.pathsep}{tools}"}
    env.pop("PYTHONPATH", None)

    def install(*arguments):
        subprocess.run([*UV, "venv", "--python", sys.executable, tmp_path / "env"], check=True)
        command = [*UV, "pip", "install", "--python", python, *arguments]
        subprocess.run(command, check=True, env=env, cwd=tmp_path)
        return python, env

    yield install
    shutil.rmtree(tmp_path / "env", ignore_errors=True)


def label_in_jupyterlab(folder, python, env):
    with (
        chromium() as browser,
        Server(browser, folder, python=python, env={"PATH": env["PATH"]}) as server,
        server.open(CARD) as notebook,
    ):
        notebook.run_all()
        card = notebook.page.locator(".dsw-card")
        expect(card).to_contain_text("one")
        card.press("2")
        notebook.wait_for("card.project.annotations()['label'].tolist() == ['y']")
        assert Path(notebook.evaluate("dsw.__file__")).is_relative_to(python.parents[1])
        with LabPage.open(server, notebook.folder) as lab:
            lab.open_project("p.dsw", "bob")
            lab.answer("1")
        notebook.wait_for("card.project.annotations()['label'].tolist() == ['y', 'x']")
        assert notebook.our_errors() + lab.our_errors() == []
        return notebook.folder / "p.dsw"


def label_by_link(project, python, env):
    program = python.with_name("ds-widget")
    server = ServerProcess(project, program=[program], env=env)
    try:
        invite = [program, "invite", project, "cat", "--url", server.url]
        link = subprocess.check_output(invite, env=env, text=True).strip()
        with chromium() as browser:
            page = browser.new_page()
            page.goto(link)
            page.locator(".dswc-class").first.click()
            expect(page.locator(".dsw-card")).to_contain_text("1 answered")
    finally:
        server.stop()


def listed_extensions(python, env):
    command = [python.with_name("jupyter"), "labextension", "list"]
    listing = subprocess.run(command, env=env, text=True, capture_output=True, check=True)
    return re.sub(r"\x1b\[\d+m", "", listing.stdout + listing.stderr)


def start_demo(folder, python, env):
    private = {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [python.with_name("ds-widget"), "demo", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    with subprocess.Popen(command, cwd=folder, env=env | private) as demo:
        try:
            until(
                lambda: demo.poll() is not None or list(folder.glob("RUNTIME/*.html")), "the demo"
            )
            assert demo.poll() is None
            server = json.loads(next(folder.glob("RUNTIME/jpserver-*.json")).read_text())
            assert list(Path(server["root_dir"]).glob("*.ipynb"))
        finally:
            demo.terminate()


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_the_card_the_plugin_the_page_and_the_demo_need_no_node(sources, source, install, tmp_path):
    python, env = install(sources[source])
    assert re.search(r"ds-widget v\S+ enabled OK", listed_extensions(python, env))
    project = label_in_jupyterlab(tmp_path / "lab", python, env)
    label_by_link(project, python, env)
    start_demo(tmp_path, python, env)


def test_an_editable_install_has_the_plugin(install):
    python, env = install("--editable", ROOT)
    assert re.search(r"ds-widget v\S+ enabled OK", listed_extensions(python, env))


def test_a_whole_job_from_a_csv_needs_no_code(sources, install, data, tmp_path):
    table = data / "cebab" / "cebab_dev_stars_long.csv"
    python, env = install(sources["wheel"])
    folder = tmp_path / "root" / "job"
    folder.mkdir(parents=True)
    shutil.copyfile(table, folder / "reviews.csv")
    with (
        chromium() as browser,
        Server(browser, tmp_path, python=python, env={"PATH": env["PATH"]}) as server,
        LabPage.open(server, folder) as lab,
    ):
        lab.label_these("reviews.csv")
        expect(lab.screen).to_contain_text("Went there on a date")
        expect(lab.screen.get_by_label("Import the annotations")).to_be_checked()
        card = lab.create_project("ann")

        lines = lab.screen.locator(".dsw-history .curve .line")
        expect(lines.first).to_be_attached()
        drawn = "lines => lines.map(line => line.getAttribute('d'))"
        before = lines.evaluate_all(drawn)
        lab.answer(*"12345" * 3)
        until(lambda: lines.evaluate_all(drawn) != before, "the chart to move")

        lab.reload()
        lab.ready_card()
        expect(card.root).to_contain_text("15 answered")
        lab.answer("3")
        lab.button("Settings").click()
        lab.button("Export").click()
        expect(lab.button("Download")).to_be_visible()  # until then, Save is another section's
        lab.button("Save").click()
        expect(lab.screen).to_contain_text("Saved reviews-consensus.csv")

        lab.button("Open in a notebook").click()
        expect(lab.page.locator(".jp-OutputArea table")).to_contain_text("probability")
        notebook = Notebook(lab.page, folder / "reviews.ipynb")
        own = "project.annotations().query('worker == \"ann\"')['label'].tolist()"
        assert notebook.evaluate(own) == [1, 2, 3, 4, 5] * 3 + [3]
        exported = pd.read_csv(folder / "reviews-consensus.csv", index_col="item_id")
        assert len(exported) == pd.read_csv(table)["task"].nunique()
        assert notebook.evaluate("consensus['label'].to_dict()") == exported["label"].to_dict()
        assert lab.our_errors() + lab.outside_requests == []


def test_a_feature_without_its_extra_names_the_install_command(sources, install, tmp_path):
    python, env = install(sources["wheel"])
    said = subprocess.check_output([python, "-c", WITHOUT_EXTRAS], cwd=tmp_path, env=env, text=True)
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    for extra in ("postgres", "excel", "parquet", "dock"):
        assert "pip install " + " ".join(f'"{library}"' for library in extras[extra]) in said
