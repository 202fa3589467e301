"""What is particular to PostgreSQL: names, passwords, and a server that comes and goes."""

import sys
from pathlib import Path

import psycopg
import pytest

import ds_widget as dsw
from ds_widget._state.store import postgres_link
from tests.state.helpers import add, everything_said, items_of, new_project, saved_items, sql
from tests.state.relay import relayed


@pytest.fixture
def relay(postgres):
    with relayed(postgres) as relay:
        yield relay


def test_named_projects_share_a_database_and_nothing_else(postgres, opened, impatient):
    url = postgres.new_database()
    first, second = opened(f"{url}?project=it's%20one"), opened(f"{url}?project=two")
    with first.writing():
        first.put_blobs({"digest": b"x"})
        first.claim("card", "ann", [1], 60)
        add(second, "b")
    add(first, "a")
    assert items_of(opened(f"{url}?project=it's%20one", create=False)) == ["a"]
    assert items_of(opened(f"{url}?project=two", create=False)) == ["b"]
    assert (second.digests(), second.blob("digest"), second.claims()) == ([], None, [])
    with pytest.raises(dsw.StoreError, match=r"no project 'default'.*holds .*'two'"):
        opened(url, create=False)


def test_looking_into_an_empty_database_makes_no_tables(postgres):
    url = postgres.new_database()
    with pytest.raises(dsw.StoreError, match="no project"):
        dsw.Project(url)
    assert sql(url, "SELECT FROM pg_tables WHERE schemaname = 'public'") == []


def test_plain_sql_reads_the_log_but_cannot_truncate_it(postgres):
    url = postgres.new_database()
    with new_project(url) as project:
        project.record(7, worker="Zoë", label="a")
    query = "SELECT item::int, worker::json #>> '{{}}' FROM dsw_events WHERE kind = 'label'"
    assert sql(url, query) == [(7, "Zoë")]
    with pytest.raises(psycopg.Error, match="append-only"):
        sql(url, "TRUNCATE dsw_events")


def test_an_open_project_follows_a_restart(postgres):
    url = postgres.new_project()
    with new_project(url) as writer, dsw.Project(url) as reader, dsw.Project(url) as unlucky:
        writer.record(0, worker="ann", label="a")
        postgres.stop()
        try:
            with pytest.raises(dsw.StoreError, match=r"cannot be reached.*try again") as caught:
                unlucky.record(1, worker="bob", label="a")
        finally:
            postgres.start()
        writer.record(2, worker="ann", label="a")
        unlucky.record(3, worker="bob", label="a")
        assert reader.annotations()["item_id"].tolist() == [0, 2, 3]
    assert postgres.password not in everything_said(caught.value)


def test_a_commit_whose_answer_is_lost_is_found_and_acknowledged(relay):
    with new_project(relay.url) as project:
        relay.fault = "lose the answer"
        annotation = project.record(0, worker="ann", label="a")
        assert relay.fault is None
        assert annotation.id == len(project.events())
    assert saved_items(relay.direct) == [0]


def test_a_commit_that_never_arrives_is_reported_as_failed(relay):
    with new_project(relay.url) as project:
        relay.fault = "lose the commit"
        with pytest.raises(dsw.StoreError, match="cannot be reached") as caught:
            project.record(0, worker="ann", label="a")
        project.record(1, worker="ann", label="a")
    assert "may or may not" not in str(caught.value)
    assert saved_items(relay.direct) == [1]


def test_a_commit_that_cannot_be_looked_up_is_called_uncertain(relay, impatient):
    with new_project(relay.url) as project:
        relay.fault, relay.afterwards = "lose the answer", "down"
        with pytest.raises(dsw.StoreError, match="may or may not"):
            project.record(0, worker="ann", label="a")
        relay.fault = None
        assert project.annotations()["item_id"].tolist() == [0]


def test_a_silent_server_does_not_hang_the_kernel(relay, monkeypatch):
    with new_project(relay.url) as project:
        with monkeypatch.context() as patch, pytest.raises(dsw.StoreError, match="no answer"):
            patch.setattr(postgres_link, "ANSWER_SECONDS", 0.2)
            relay.fault = "silence"
            project.record(0, worker="ann", label="a")
        relay.fault = None
        project.record(1, worker="ann", label="a")
    assert saved_items(relay.direct) == [1]


def test_a_read_only_database_can_be_read_and_work_resumes(postgres):
    url = postgres.new_database()
    new_project(url).close()
    setting = f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only"
    sql(postgres.url(), f"{setting} = on")
    with new_project(url) as project:
        with pytest.raises(dsw.StoreError, match="is read-only"):
            project.record(0, worker="ann", label="a")
        sql(postgres.url(), f"{setting} = off")
        project.record(1, worker="ann", label="a")
    assert saved_items(url) == [1]


def test_the_servers_report_of_a_full_disk_is_explained_and_work_resumes(postgres):
    url = postgres.new_database()
    with new_project(url) as project:
        sql(
            url,
            """CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN RAISE disk_full; END $$;
            CREATE TRIGGER no_room BEFORE INSERT ON dsw_events EXECUTE FUNCTION no_room()""",
        )
        with pytest.raises(dsw.StoreError, match="disk is full"):
            project.record(0, worker="ann", label="a")
        sql(url, "DROP TRIGGER no_room ON dsw_events")
        project.record(1, worker="ann", label="a")
    assert saved_items(url) == [1]


def test_a_database_made_afresh_under_an_open_project_is_noticed(postgres):
    url = postgres.new_database()
    with new_project(url) as project:
        sql(url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        with pytest.raises(dsw.StoreError, match="lost its tables"):
            project.record(0, worker="ann", label="a")
        new_project(url).close()
        with pytest.raises(dsw.StoreError, match="another project"):
            project.record(0, worker="ann", label="a")


@pytest.mark.parametrize("form", ["dsw:{password}@{at}", "dsw@{at}?password={password}"])
def test_a_working_password_is_never_shown(postgres, opened, form):
    at = f"127.0.0.1:{postgres.port}/{postgres.new_database().rpartition('/')[2]}"
    url = "postgresql://" + form.format(password=postgres.password, at=at)
    with new_project(url) as project:
        assert project.location == f"postgresql://dsw@{at}"
        shown = repr(project) + repr(opened(url)) + project.events().to_csv()
    with pytest.raises(dsw.InputError) as caught:
        dsw.Project(url, classes=["other", "classes"])
    assert postgres.password not in shown + everything_said(caught.value)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://dsw:{secret}@{at}/postgres",
        "postgres://dsw:{secret}@{at}/absent",
        "postgresql+psycopg://dsw:{secret}@{at}",
        "postgresql://dsw@{at}/postgres?password={secret}",
        "postgresql://dsw@{at}/postgres?pass%77ord={secret}",
        "postgresql://dsw@{at}/postgres?sslpassword={secret}",
        "postgresql://dsw@{at}/postgres?pasword={secret}",
        "postgresql://dsw@{at}/postgres?password=a&{secret}",
        "postgresql://dsw@{at}/postgres?password=a&{secret}=b",
        "postgresql://dsw@{at}/postgres&password={secret}",
        "postgresql://dsw:{secret}%zz@{at}/postgres",
        "postgresql://dsw:{secret}%ff@{at}/postgres",
        "postgresql://dsw:{secret}%00@{at}/postgres",
        "postgresql://dsw:{secret} x@{at}/postgres",
        "postgresql://dsw:{secret}@{at}/postgres?sslmode=nonsense",
        "postgresql://dsw:{secret}@{at}/postgres?connect_timeout=soon",
    ],
)
def test_a_failing_url_never_shows_its_password(postgres, form):
    secret = "hunter2"
    url = form.format(secret=secret, at=f"127.0.0.1:{postgres.port}")
    with pytest.raises(dsw.Error) as caught:
        new_project(url)
    assert secret not in everything_said(caught.value)


def test_a_missing_driver_names_the_install_command(postgres, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(dsw.Error, match=r'pip install "psycopg\[binary\]'):
        new_project(postgres.new_project())


def test_the_manuals_grants_are_enough_for_a_colleague(postgres):
    url = postgres.new_database()
    new_project(url).close()
    sql(url, "CREATE ROLE team LOGIN PASSWORD 'of-a-test'")
    theirs = url.replace(f"dsw:{postgres.password}", "team:of-a-test")
    with pytest.raises(dsw.StoreError, match="permission"):
        dsw.Project(theirs)
    manual = (Path(__file__).parents[2] / "docs" / "teams.md").read_text()
    sql(url, "".join(line for line in manual.splitlines() if line.startswith("GRANT")))
    with dsw.Project(theirs) as project:
        project.add_items({"picture": b"\x89PNG"})
        assert project.label_with(lambda _: "a", worker="rule", limit=2).labelled == 2
        project.backup(f"{theirs}?project=copy")


def test_a_database_that_does_not_exist_is_named_as_the_cause(postgres):
    with pytest.raises(dsw.StoreError, match='refused the connection: database "nope" does not'):
        new_project(postgres.url("nope"))


def test_a_pooler_must_allow_transactions(postgres):
    with postgres.pooler("transaction") as url, new_project(url) as project:
        assert project.record(0, worker="ann", label="a").label == "a"
    with postgres.pooler("statement") as url, pytest.raises(dsw.StoreError, match="by transaction"):
        new_project(url)
