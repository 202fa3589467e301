import argparse
import gzip
import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import ds_widget as dsw
from benchmarks._common import simulated
from ds_widget._cli.arguments import build_parser
from ds_widget._io import tables
from ds_widget._io.formats import FORMATS
from ds_widget._work.results.exporting import TABLES
from ds_widget.demo import launcher
from tests.io.readers import samples

PROGRAM = [sys.executable, "-c", "from ds_widget._cli.main import main; raise SystemExit(main())"]


def table(text):
    return pd.read_csv(io.StringIO(text), index_col="item_id")


def test_aggregate_prints_the_librarys_consensus_and_notices_apart(run):
    Path("labels.csv").write_text(samples.LONG + "3,ann,\n", "utf-8")
    status, out, err = run("aggregate", "labels.csv")
    expected = dsw.aggregate(pd.read_csv("labels.csv"))
    assert status == 0
    assert table(out)["probability"].to_dict() == pytest.approx(
        expected["probability"].to_dict(), nan_ok=True
    )
    assert table(out)["status"][3] == "unlabelled"
    assert "1 with no label" in err


def test_aggregate_uses_gold_only_when_asked(run):
    Path("g.csv").write_text("item,worker,label,truth\n1,a,x,y\n1,b,x,y\n")
    assert table(run("aggregate", "g.csv")[1])["label"][1] == "x"
    assert table(run("aggregate", "g.csv", "--gold")[1])["label"][1] == "y"


def test_flags_name_columns_map_names_and_choose_the_output(run):
    Path("bare.csv").write_text("x,1,a\nx,1,b\ny,1,c\n")
    columns = "--label", "0", "--item", "1", "--worker", "2"
    run(
        "aggregate",
        "bare.csv",
        *columns,
        "--map-class",
        "x=z",
        "--map-worker",
        "c=",
        "--method",
        "majority",
        "-o",
        "out.jsonl",
    )
    record = json.loads(Path("out.jsonl").read_text())
    assert (record["label"], record["n_annotations"]) == ("z", 2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("aggregate absent.csv", "no file absent.csv"),
        ("aggregate --stream absent.csv", "no file absent.csv"),
        ("aggregate labels.csv --label topic", "--label 'topic' is no column"),
        ("aggregate labels.csv -o no/out.csv", "Cannot write"),
        ("status absent.db", "no project"),
        ("export labels.csv", "labels.csv"),
        ("import new.db absent.csv", "no file"),
        ("import new.db labels.csv --classes bug,billing", "--map-class 'café'='bug'"),
    ],
)
def test_a_mistake_gives_one_message_and_leaves_no_file(run, words, message):
    status, out, err = run(*words.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert [path.name for path in Path().iterdir()] == ["labels.csv"]


def test_import_makes_the_project_and_export_and_status_read_it(run):
    assert "4 added" in run("import", "p.db", "labels.csv", "--dry-run")[1]
    assert not Path("p.db").exists()
    assert "4 added" in run("import", "p.db", "labels.csv")[1]
    assert "0 added, 0 changed, 4 there already" in run("import", "p.db", "labels.csv")[1]
    assert run("export", "p.db")[1] == run("aggregate", "labels.csv")[1]
    assert run("export", "p.db", "--table", "crowdkit")[1] == samples.LONG.replace(
        "item_id", "task"
    )
    run("export", "p.db", "page.html")
    assert "4 annotations" in Path("page.html").read_text("utf-8")
    assert re.search(r"Annotations +4\n(.|\n)*zoë", run("status", "p.db")[1])
    assert json.loads(run("status", "p.db", "--json")[1])["classes"] == ["billing", "bug", "café"]


def test_import_makes_a_project_in_an_empty_file(run):
    Path("p.db").touch()
    assert "`ds-widget import` makes one" in run("status", "p.db")[2]
    assert "4 added" in run("import", "p.db", "labels.csv")[1]


def test_status_shows_names_as_they_are_but_for_control_characters(run):
    Path("labels.csv").write_text("item,worker,label\n1,worker=1,x\n1,a\x1b[2Jb,y\n", "utf-8")
    run("import", "p.db", "labels.csv")
    shown = run("status", "p.db")[1]
    assert "worker=1" in shown
    assert "a\\x1b[2Jb" in shown


def test_import_makes_a_project_in_postgresql_and_keeps_the_password_secret(run, postgres):
    url = postgres.new_project()
    shown = [*run("import", url, "labels.csv")[1:], *run("status", url)[1:]]
    assert "4 added" in shown[0]
    assert postgres.password not in "".join(shown)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("demo", ("ds-widget-demo", [])),
        ("demo --port 8890 --no-browser", ("ds-widget-demo", ["--port", "8890", "--no-browser"])),
        ("demo here --ip=127.0.0.1", ("here", ["--ip=127.0.0.1"])),
    ],
)
def test_demo_passes_unknown_arguments_on_to_jupyter(run, monkeypatch, words, expected):
    calls = []
    monkeypatch.setattr(launcher, "launch", lambda *given: calls.append(given) or 0)
    assert (run(*words.split())[0], calls) == (0, [expected])


@pytest.fixture
def grouped(run, monkeypatch):
    monkeypatch.setattr(tables, "CHUNK_ROWS", 128)
    frame = simulated(1000, n_workers=10, n_classes=3).sort_values("item_id", ascending=False)
    frame.to_csv("big.csv", index=False)
    return frame


@pytest.mark.parametrize("kind", ["csv", "gz", "jsonl", "parquet"])
def test_a_stream_in_chunks_equals_one_pass_of_the_online_scheme(run, grouped, kind):
    Path("big.gz").write_bytes(gzip.compress(Path("big.csv").read_bytes()))
    grouped.to_json("big.jsonl", orient="records", lines=True)
    grouped.to_parquet("big.parquet")
    result = table(run("aggregate", "--stream", f"big.{kind}")[1])
    expected = dsw.OnlineDawidSkene().partial_fit(grouped).predict_proba(grouped).iloc[::-1]
    assert result.index.tolist() == expected.index.tolist()
    assert result["probability"].tolist() == pytest.approx(expected.max(axis=1).tolist())
    assert set(result["n_annotations"]) == {5}


@pytest.mark.parametrize("item", [199, 1], ids=["chunks apart", "in one chunk"])
def test_a_stream_that_is_not_grouped_is_refused_before_any_output(run, grouped, item):
    with Path("big.csv").open("a") as file:
        file.write(f"{item},late,1\n")
    status, out, err = run("aggregate", "--stream", "big.csv")
    assert (status, out) == (1, "")
    assert f"not grouped by item: '{item}' comes back in row 1002" in err


@pytest.mark.parametrize(
    "content", [samples.MTURK, "", "item,worker,label\n", "[{}]", "PK\3\4"], ids=range(5)
)
def test_a_stream_takes_only_a_long_table(run, content):
    Path("other").write_text(content)
    status, out, err = run("aggregate", "--stream", "other")
    assert (status, out, err.count("\n")) == (1, "", 1)


def test_the_program_reads_a_pipe_and_writes_utf8_in_any_locale():
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*PROGRAM, "aggregate", "--stream", "-"]
    content = samples.LONG.replace("billing", "café").encode()
    done = subprocess.run(command, input=content, env=ascii_only, capture_output=True, check=True)
    assert table(done.stdout.decode())["label"].to_dict() == {1: "bug", 2: "café"}


def test_the_program_ends_quietly_when_its_reader_does(run):
    command = [*PROGRAM, "aggregate", "labels.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_every_command_flag_source_and_table_is_documented():
    docs, pages = Path(__file__).parents[2] / "docs", ("files", "exporting", "command-line")
    page = "".join((docs / f"{name}.md").read_text("utf-8") for name in pages)
    parser = build_parser()
    (commands,) = (a.choices for a in parser._actions if isinstance(a, argparse._SubParsersAction))
    actions = [
        a
        for each in (parser, *commands.values())
        for a in each._actions
        if not a.choices or a.option_strings
    ]
    flags = [flag for action in actions for flag in action.option_strings if flag != "-h"]
    names = [*(f"ds-widget {name}" for name in commands), *flags, *FORMATS, *TABLES]
    assert [name for name in names if not re.search(rf"`{name}[` ]", page)] == []
    assert all(action.help for action in actions)


@pytest.mark.parametrize(
    "words", ["aggregate labels.csv", "aggregate --stream labels.csv", "export p.db --format json"]
)
def test_control_characters_are_spelt_on_a_terminal_and_kept_in_a_pipe(run, monkeypatch, words):
    Path("labels.csv").write_text("item,worker,label\n\x1b[31m\x9bred,a,x\n2,a,y\n", "utf-8")
    run("import", "p.db", "labels.csv")
    assert "\x9b" in run(*words.split())[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = run(*words.split())[1]
    assert "\\x9bred" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    "content", ["id,ann,bo b\n1,x,y\n", "id,ann\n1,x\n", "0,1,1\n1,1,0\n1,0,0\n"]
)
def test_advice_is_given_in_flags_that_work(run, content):
    Path("labels.csv").write_text(content)
    flags = re.search(r"each a worker, give (.*?)\.", run("aggregate", "labels.csv")[2])[1]
    assert run("aggregate", "labels.csv", *shlex.split(flags))[0] == 0


def test_status_counts_excluded_workers_apart(run):
    run("import", "p.db", "labels.csv")
    with dsw.Project("p.db") as project:
        project.exclude_worker("ann")
    assert re.search(r"Workers +1, and 1 excluded", run("status", "p.db")[1])
