import pandas as pd
import pytest

import ds_widget as dsw
from tests.views.table.table import Table

TICKETS = pd.DataFrame(
    [
        ("t1", "The app crashes on start", "en", 3),
        ("t2", "Ma facture de DÉCEMBRE est fausse", "fr", 12),
        ("t3", "Charged twice in December", "en", None),
        ("t4", "L\u2019écran reste noir", "fr", 100),
        ("t5", "=1+1 <b>bold</b>", None, 7.5),
    ],
    columns=["id", "text", "language", "age"],
).set_index("id")
ANSWERS = {"t1": "bug bug bug", "t2": "billing billing other", "t3": "billing"}


@pytest.fixture
def project(tmp_path):
    with dsw.Project(tmp_path / "p.db", items=TICKETS, classes=["bug", "billing", "other"]) as made:
        for item, labels in ANSWERS.items():
            for worker, label in zip(["ann", "bo", "cy"], labels.split(), strict=False):
                made.record(item, worker=worker, label=label)
        yield made


@pytest.fixture
def browse():
    tables = []

    def browse(project, worker="lead", **options):
        tables.append(Table(project.browse(worker, **options)))
        return tables[-1]

    yield browse
    for table in tables:
        table.widget.close()


@pytest.fixture
def table(project, browse):
    return browse(project)
