"""Class shares are true to the audit, whatever bias the workers have."""

from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.work.audit.test_goal import check

N = 900


def unfair(seed, classes=(0, 1)):
    """A class is as common in two groups, but a simulated worker sees too much of it in one."""
    rng = np.random.default_rng(seed)
    group, truth = pd.Series(rng.choice(["A", "B"], N)), pd.Series((rng.random(N) < 0.2) * 1)
    said = rng.random(N) < np.where(truth, 0.9, np.where(group == "A", 0.02, 0.3))
    items = pd.DataFrame({"text": "x", "group": group})
    project = dsw.Project.in_memory(items=items, classes=classes)
    project.record_many(pd.DataFrame({"item_id": range(N), "worker": "ann", "label": said * 1}))
    return project, truth, group


def test_without_an_audit_they_are_the_workers_counts_and_have_no_interval():
    project, _, group = unfair(0)
    counted = project.consensus()["label"].groupby(group.to_numpy()).mean()
    found = project.class_shares(by="group")
    assert found.index.tolist() == [("A", 0), ("A", 1), ("B", 0), ("B", 1)]
    assert found["share"].xs(1, level="class").tolist() == pytest.approx(counted.tolist())
    assert set(found["basis"]) == {"workers"} and found["share_low"].isna().all()
    with pytest.raises(dsw.InputError, match=r"no column 'grop'.*Did you mean 'group'"):
        project.class_shares(by="grop")
    assert dsw.Project.in_memory(items=["a"], classes=[0, 1]).class_shares().empty


@pytest.mark.parametrize("audit", [{"n": 160}, {"goal": 0.99}], ids=["sample", "goal"])
def test_an_audit_takes_the_bias_out(audit):
    covered, widths = [], []
    for seed in range(5):
        project, truth, group = unfair(seed)
        project.start_audit(**audit, seed=seed)
        check(project, truth, 4)
        found, real = project.class_shares(by="group").xs(1, level=1), truth.groupby(group).mean()
        covered += real.between(found["share_low"], found["share_high"]).tolist()
        widths += (found["share_high"] - found["share_low"]).tolist()
    assert sum(covered) >= 8 and np.median(widths) < 0.3
    assert set(found["basis"]) == {"audit"}


def test_a_scale_has_its_mean_and_a_whole_audit_leaves_no_doubt(tmp_path):
    project, truth, _ = unfair(0, dsw.Scale([0, 1, 4]))
    project.start_audit(150, seed=0)
    check(project, truth)
    low, high = project.class_shares()[["mean_low", "mean_high"]].iloc[0]
    assert low < truth.mean() < high < low + 0.3
    interval = f"({low:.2f} to {high:.2f})"
    assert interval in project.report(tmp_path / "r.html").read_text()
    with closing(project.dashboard()) as dashboard:
        assert interval in str(dashboard.panels["classes"].text.foot)
    project.start_audit(N)
    check(project, truth)
    found = project.class_shares().loc[1].drop("basis").tolist()
    assert found == pytest.approx([truth.mean()] * 6)
