import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._aggregate.tables.items import winners
from ds_widget._views.dashboard.queries import DashboardQueries


@pytest.fixture
def tied():
    """Two strangers differ on the one item. The classes are not declared in sorted order."""
    project = dsw.Project.in_memory(items=["text"], classes=["y", "x"])
    project.record(0, worker="ann", label="y")
    project.record(0, worker="bob", label="x")
    return project


def test_a_tie_within_rounding_goes_to_the_first_class_in_sorted_order():
    probabilities = np.array([[0.5 + 1e-12, 0.5, 0], [0.5, 0.4, 0.1], [0.4, 0.2, 0.4]])
    assert winners(probabilities, pd.Index(["y", "x", 7])).tolist() == [1, 0, 2]


def test_the_crowds_verdict_on_gold_breaks_a_tie_as_the_consensus_did(tied):
    assert tied.consensus().loc[0, ["label", "tie"]].tolist() == ["x", True]
    tied.set_gold(0, "x")
    assert tied.gold().loc[0, ["crowd_label", "agrees"]].tolist() == ["x", True]


def test_a_confusion_cell_breaks_a_tie_as_the_live_consensus_does(tied):
    assert tied.live.consensus().loc[0, ["label", "tie"]].tolist() == ["x", True]
    _, n_items = DashboardQueries(tied._session).confusion("ann")
    assert n_items.loc["x", "y"] == 1
