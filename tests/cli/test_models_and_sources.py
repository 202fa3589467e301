from pathlib import Path

import pytest

import ds_widget as dsw
from tests.cli.test_commands import table


def write_team():
    rows = [
        f"{i},{worker},{'xy'[i % 2 if worker == 'ann' else i % 3 == 0]}"
        for i in range(60)
        for worker in ("ann", "gpt-4o", "llama-3", "rules")[i > 56 :]
    ]
    Path("team.csv").write_text("\n".join(["item,worker,label", *rows]))


def test_models_do_not_outvote_a_person_in_a_stream(run):
    write_team()
    status, out, err = run("aggregate", "team.csv", "--stream", "--model", "rules")
    assert (status, "--person 'gpt-4o'" in err) == (0, True)
    assert "".join(table(out)["label"]) == ("xy" * 30)[:57] + "yxx"
    assert run("aggregate", "team.csv", "--stream", "--model", "rule")[:2] == (1, "")


def test_flags_say_who_is_a_model(run):
    write_team()
    flags = "--model", "rules", "--person", "llama-3"
    _, out, err = run("aggregate", "team.csv", *flags)
    said = {"gpt-4o": True, "rules": True, "llama-3": False}
    expected = dsw.aggregate(dsw.read_annotations("team.csv"), models=said)["probability"]
    assert table(out)["probability"].tolist() == pytest.approx(expected.tolist())
    assert "If it is a person, give --person 'gpt-4o'." in err
    assert "Models       'gpt-4o', 'rules'" in run("import", "p.dsw", "team.csv", *flags)[1]


def test_no_command_writes_over_what_it_read(run):
    before = Path("labels.csv").read_bytes()
    run("import", "p.dsw", "labels.csv")
    for words in (
        "aggregate labels.csv -o ./labels.csv",
        "aggregate labels.csv --stream -o labels.csv",
        "export p.dsw labels.csv",
        "export p.dsw labels.csv --format html",
    ):
        status, _, err = run(*words.split())
        assert (status, "another name" in err) == (1, True)
    assert Path("labels.csv").read_bytes() == before
    assert [run("export", "p.dsw", "out.csv")[0] for _ in range(2)] == [0, 0]


def test_columns_are_listed_and_chosen_and_a_link_names_those_that_it_shows(run):
    Path("in.csv").write_text(
        "id,text,lang,mail,worker,label\n1,Hi,en,a@example.org,ann,x\n2,Hoi,nl,b@example.org,ann,y\n"
    )
    assert "ds-widget columns" in run("import", "p.dsw", "in.csv")[2]
    assert run("columns", "p.dsw", "--hide", "lang")[1].splitlines()[::2] == [
        "shown   text",
        "hidden  mail (holds personal data)",
    ]
    assert run("columns", "p.dsw", "--hide", "text")[0] == 1
    run("columns", "p.dsw", "--show", "lang")
    assert run("invite", "p.dsw", "bob")[2].count("'text', 'lang'") == 1
