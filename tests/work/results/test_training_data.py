import numpy as np
import pandas as pd
import pytest
from PIL import Image

import ds_widget as dsw


def test_the_finished_items_come_with_their_own_text_and_a_classifier_takes_them():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    texts = ["=good", "+good too", "-bad", "@bad too", "unseen", "removed"]
    project = dsw.Project.in_memory(items=texts, classes=[0, 1], policy=dsw.Policy.solo())
    for item, label in {0: 1, 1: 1, 2: 0, 5: 0}.items():
        project.record(item, worker="ann", label=label)
    project.set_gold(3, 0)
    project.remove_items(5)
    data = project.training_data()
    assert data.to_dict("list") == {"content": texts[:4], "label": [1, 1, 0, 0]}
    model = make_pipeline(CountVectorizer(), LogisticRegression()).fit(
        data["content"], data["label"]
    )
    assert model.predict(["good", "bad"]).tolist() == [1, 0]
    soft = np.array(project.training_data(soft=True)["label"].tolist())
    np.testing.assert_array_equal(soft, project.probabilities().head(4))


def test_a_class_that_is_mostly_unfinished_is_named(project):
    for item in range(10):
        project.record(item, worker="ann", label="x" if item < 6 else "y")
    for item, label in {0: "x", 1: "x", 2: "x", 9: "y"}.items():
        project.set_gold(item, label)
    with pytest.warns(dsw.Notice, match=r"left out: 'y' \(1 of 4\)\."):
        assert len(project.training_data()) == 4
    assert len(project.training_data(include_unfinished=True)) == 10


def test_pictures_come_as_paths_that_open_and_each_question_has_a_column(tmp_path):
    (tmp_path / "photos").mkdir()
    Image.new("RGB", (4, 3)).save(tmp_path / "photos" / "a.png")
    questions = {"stars": dsw.Scale([1, 2, 3]), "seen": dsw.Tags(["cat", "dog"])}
    with dsw.Project(tmp_path / "p.db", items=tmp_path / "photos", questions=questions) as project:
        assert project.training_data().empty
        project.set_gold("a.png", {"stars": 3, "seen": ["dog"]})
        [row] = project.training_data().to_dict("records")
        assert project.training_data(soft=True)["seen"].item() == [0, 1]
    assert Image.open(row.pop("content")).size == (4, 3) and row == {"stars": 3, "seen": ("dog",)}


def test_training_data_is_refused_while_a_whole_class_is_unfinished():
    rows = [(i, w, "bug") for i in range(180) for w in ("ann", "bob", "cy")]
    rows += [(i, "ann", "billing") for i in range(180, 200)]
    project = dsw.Project.in_memory(items=list(map(str, range(200))), classes=["bug", "billing"])
    project.record_many(pd.DataFrame(rows, columns=["item_id", "worker", "label"]))
    with pytest.raises(dsw.InputError, match="No item of the classes 'billing' is finished"):
        project.training_data()
    assert set(project.training_data(include_unfinished=True)["label"]) == {"bug", "billing"}
    with pytest.warns(dsw.Notice, match="'billing' \\(0 of 20\\)"):
        assert set(project.training_data(include_unfinished=False)["label"]) == {"bug"}


def test_a_goal_that_is_shown_releases_the_open_items_that_it_covers(tmp_path):
    project = dsw.Project.in_memory(items=list("xy" * 30), classes=["x", "y"])
    project.label_with(lambda text: text, worker="rule")
    project.start_audit(goal=0.6, seed=0)
    while queue := list(project.audit_queue(1)):
        project.record_audit(queue[0], label="xy"[queue[0] % 2], worker="ann")
    assert project.progress()["open"] > 0
    assert len(project.training_data()) == 60
    assert "goal is met" in project.report(tmp_path / "report.html").read_text()
    project.add_items({"new": "x"})
    assert "goal is met" not in project.report(tmp_path / "report.html").read_text()
