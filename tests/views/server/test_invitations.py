"""Making, listing and revoking links, from Python and from the command line."""

import re

import pytest

import ds_widget as dsw
from ds_widget._cli.main import main


@pytest.fixture
def project(tmp_path):
    with dsw.Project(tmp_path / "p.dsw", items=["a", "b"], classes=["x", "y"]) as project:
        yield project


def test_a_token_is_long_new_each_time_and_stored_nowhere(project, tmp_path):
    links = [project.invite("ann") for _ in range(3)]
    tokens = {re.fullmatch(r"http://127\.0\.0\.1:8750/#([\w-]{43})", link)[1] for link in links}
    project.backup(tmp_path / "copy.dsw")
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("*.dsw*"))
    assert len(tokens) == 3
    assert not any(t.encode() in stored or t in project.events().to_csv() for t in tokens)


def test_links_are_listed_until_they_are_revoked(location):
    with dsw.Project(location, items=["a"], classes=["x", "y"]) as project:
        assert project.invitations().empty
        for worker in ("ann", 7, " Ann", "7"):
            project.invite(worker)
        assert project.invitations()["n_links"].to_dict() == {"ann": 2, 7: 2}
        assert (project.revoke("ANN"), project.revoke("ann")) == (2, 0)
        assert project.workers().empty
    with dsw.Project(location) as project:
        assert project.invitations().index.tolist() == [7]


def test_a_link_follows_its_worker_through_a_merger(project):
    for worker in ("bob", "robert"):
        project.invite(worker)
        project.record(0, worker=worker, label="x")
    project.merge_workers("bob", into="robert")
    assert project.invitations()["n_links"].to_dict() == {"robert": 2}
    assert project.revoke("bob") == 2


def test_mistakes_are_named_and_change_nothing(project):
    project.invite("annette")
    project.label_with(lambda _: "x", worker="llm")
    before = len(project.events())
    with pytest.raises(dsw.InputError, match="Did you mean 'annette'"):
        project.revoke("anette")
    with pytest.raises(dsw.InputError, match="is a model"):
        project.invite("llm")
    with pytest.raises(dsw.InputError, match="worker is empty"):
        project.invite(" ")
    for url in ("example.org", "ftp://x/", "http://x/?a", "http://u:p@x/", "http://x:y/", "", 3):
        with pytest.raises(dsw.InputError, match="The URL is"):
            project.invite("ann", url=url)
    assert len(project.events()) == before


def test_the_command_prints_the_link_alone_then_lists_and_revokes(project, capsys):
    def invite(*words):
        return main(["invite", project.location, *words]), *capsys.readouterr()

    status, out, _ = invite("ann", "--url", "https://example.org/label")
    assert status == 0
    assert re.fullmatch(r"https://example\.org/label/#[\w-]{43}\n", out)
    assert invite()[1].split()[:6] == ["worker", "n_links", "invited", "expires", "ann", "1"]
    assert invite("--revoke")[0] == 1
    assert invite("ann", "--revoke") == (0, "", "ds-widget: notice: Revoked 1 link of ann.\n")
    assert invite()[:2] == (0, "")
