"""The commands on ratings, tags and several questions."""

import io
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._cli.main import main

HEAD = "id,rater,topic,stars,areas\n"
ROWS = "1,{0},bug,4 stars,ui;api\n2,{0},other,1,none\n"
DECLARED = "--question topic=bug,other --question stars=scale:1..5 --question areas=tags:ui,api"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(HEAD + "".join(map(ROWS.format, ["ann", "bob", "cy"])))
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


def first_row(text):
    return pd.read_csv(io.StringIO(text)).iloc[0]


@pytest.mark.parametrize(
    ("flags", "declared", "label"),
    [
        ("--scale 1..5 --label stars", "Scale([1, 2, 3, 4, 5])", 4),
        ("--scale 5,4,3,2,1 --label stars", "Scale([5, 4, 3, 2, 1])", 4),
        ("--tags ui,api,docs --label areas", "Tags(['ui', 'api', 'docs'])", '["ui", "api"]'),
    ],
)
def test_flags_declare_a_scale_or_tags(run, flags, declared, label):
    assert first_row(run(f"aggregate a.csv {flags}")[1])["label"] == label
    assert "6 added" in run(f"import p.db a.csv {flags}")[1]
    with dsw.Project("p.db") as project:
        assert repr(project.questions["label"]) == declared
    assert first_row(run("export p.db")[1])["label"] == label
    assert json.loads(run("status p.db --json")[1])["kind"] == flags[2:].split()[0]


def test_several_questions_go_through_every_command(run):
    expected = ["bug", 4, '["ui", "api"]']
    assert first_row(run(f"aggregate a.csv {DECLARED}")[1]).iloc[1:4].tolist() == expected
    assert "18 added" in run(f"import p.db a.csv {DECLARED}")[1]
    assert "6 there already" in run("import p.db a.csv --question stars")[1]
    assert first_row(run("export p.db")[1]).iloc[1:4].tolist() == expected
    assert first_row(run("export p.db --question stars")[1])["label"] == 4
    assert all(word in run("status p.db")[1] for word in ("topic", "Leniency", "Recall"))
    status = json.loads(run("status p.db --json")[1])
    assert (status["annotations"], status["questions"]["areas"]["classes"]) == (18, ["ui", "api"])


def test_a_files_own_questions_make_a_project(run):
    Path("b.csv").write_text("item,worker,question,label\n1,a,p,x\n1,a,q,1\n2,a,p,y\n2,b,q,2\n")
    run("import p.db b.csv")
    with dsw.Project("p.db") as project:
        assert project.questions == {"p": ["x", "y"], "q": [1, 2]}


def test_advice_is_worded_in_flags_that_work(run):
    Path("b.csv").write_text("item,worker,question,label\n1,a,p,x\n1,a,score,1\n")
    line = "import p.db b.csv --question p=x,y --question stars=scale:1..2"
    advice = run(line)[2].rpartition("give ")[2].strip().removesuffix(".")
    assert "2 added" in run(f"{line} {advice}")[1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--scale 1..3 --label stars", "off the scale"),
        ("--scale 1..999999999", "the limit is 101"),
        ("--tags ui --label areas", "'api'"),
        ("--question stars", "no project to choose 'stars' from"),
        ("--question a=x,y --question a=y,z", "once for each"),
    ],
)
def test_a_mistake_leaves_no_project(run, flags, cause):
    status, _, err = run(f"import p.db a.csv {flags}")
    assert (status, cause in err, Path("p.db").exists()) == (1, True, False)
