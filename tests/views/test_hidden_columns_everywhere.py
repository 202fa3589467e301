"""No screen, report or model is given a hidden column, or the system behind a candidate."""

import json
from contextlib import closing

import pandas as pd
import pytest

import ds_widget as dsw
from tests.views.card.page import Page
from tests.views.table.table import Table

N = 8
ROWS = pd.DataFrame(
    {
        "text": [f"Ann asks question {i}" for i in range(N)],
        "a": [f"One reply to {i}" for i in range(N)],
        "b": [f"Another reply to {i}" for i in range(N)],
        "system_a": "secret-large",
        "system_b": "secret-small",
        "customer_email": [f"secret{i}@example.org" for i in range(N)],
    }
)
KINDS = {
    "pair": (dsw.Pair("a", "b", systems=("system_a", "system_b")), ["left", "right"]),
    "spans": (dsw.Spans(["PER"]), [[(0, 3, "PER")], []]),
}


@pytest.mark.filterwarnings("ignore::ds_widget.Notice")
@pytest.mark.parametrize("kind", KINDS)
def test_what_is_hidden_reaches_no_card_table_report_or_model(kind, tmp_path):
    classes, labels = KINDS[kind]
    rows = ROWS if kind == "pair" else ROWS[["text", "customer_email"]]
    project, given = dsw.Project.in_memory(items=rows, classes=classes), {}
    for item in range(N - 2):
        for worker, label in zip(["ann", "bob"][:: (-1) ** item], labels, strict=True):
            project.record(item, worker=worker, label=label)
    project.set_gold(N - 1, labels[0])

    def model(item):
        given[f"model {len(given)}"] = project.prompt().message(item)
        return labels[0]

    project.try_model(model, worker="trial")
    for role in {"worker": "ann"}, {"review": True}, {"audit": True}:
        page = Page.of(project, **role)
        with closing(page.controller):
            page.request("list", start=0)
            page.request("answer", key=page.queue[0], choices=[[[0, 999, 0]]])
            page.read("media", page.queue[0], column="customer_email")
        given[str(role)] = json.dumps(page.messages)
    project.label_with(model, worker="llm")
    with closing(project.browse("lead")) as widget:
        table = Table(widget)
        for read in "detail", "fields":
            table.read(read, key=0)
        given["table"] = json.dumps(table.messages)
    report = project.report(tmp_path / "report.html").read_text()
    assert all("asks question" in text for text in given.values())
    assert [where for where, text in given.items() if "secret" in text] == []
    assert "example.org" not in report  # it is the lead's, and ranks the systems by name
