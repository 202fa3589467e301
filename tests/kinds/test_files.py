"""Every kind goes out to a file and comes back unchanged."""

import json

import pytest

from ds_widget._cli.main import main
from ds_widget._io.writers import WRITERS
from ds_widget._work.results.exporting import TABLES
from tests.kinds.job import N_ITEMS
from tests.work.support import answers_of

pytestmark = pytest.mark.filterwarnings("ignore:These columns of:ds_widget.Notice")


@pytest.mark.parametrize(
    ("table", "format"),
    [*(("annotations", each) for each in WRITERS), ("wide", "csv"), ("crowdkit", "tsv")],
)
def test_exported_answers_import_as_they_were_and_only_once(any_job, table, format):
    project = any_job.answered()
    path = any_job.whole.export(any_job.folder / f"out.{format}", table)
    copy = any_job.new("copy.dsw")
    assert [any_job.whole.import_annotations(path).added for _ in "12"] == [
        len(answers_of(project)),
        0,
    ]
    assert answers_of(copy) == answers_of(project)


def test_every_table_is_written_with_answers_and_without(any_job):
    project = any_job.new()
    for answers in (any_job.answers()[:0], any_job.answers()):
        project.record_many(answers)
        for table in TABLES:
            assert any_job.whole.export(any_job.folder / "out.parquet", table).exists()
    path = project.export(any_job.folder / "labels.json")
    labels = [row["label"] for row in json.loads(path.read_text())]
    assert (len(labels), labels[1:3]) == (N_ITEMS, json.loads(json.dumps(any_job.labels[1:])))


def test_the_command_line_names_the_kind(job, capsys):
    location = str(job.answered().location)
    assert (main(["status", location]), main(["status", location, "--json"])) == (0, 0)
    text, brace, rest = capsys.readouterr().out.partition("{")
    assert "ann" in text
    assert json.loads(brace + rest)["kind"] == job.kind.name
