"""What every kind promises the rest of the package."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

import ds_widget as dsw
from ds_widget._kinds.registry import KINDS

NONSENSE = [None, {"a": object()}, object(), b"x", [None], [[[]]], float("nan")]


def test_a_label_has_one_coded_form_that_survives_json(job):
    kind, coded = job.kind, list(map(job.coded, job.labels))
    assert len(set(coded)) == len(job.labels) == 3
    assert list(map(kind.named, coded)) == job.labels
    assert [job.coded(json.loads(json.dumps(label))) for label in job.labels] == coded
    assert [kind.recode(each, lambda place: place) for each in coded] == coded
    assert len({kind.describe(label, job.sample.item(0)) for label in job.labels}) == 3


def test_only_the_same_labels_agree_in_full(job):
    for one, other in product(map(job.coded, job.labels), repeat=2):
        similarity = job.kind.similarity(one, other)
        assert 0 <= similarity == job.kind.similarity(other, one) <= 1
        assert (similarity == 1) == (one == other)


def test_a_wrong_answer_is_refused_and_nothing_is_saved(any_job):
    project = any_job.new()
    n_events = len(project.events())
    for label in [*any_job.sample.wrong, *NONSENSE]:
        with pytest.raises(dsw.InputError):
            project.record(0, worker="ann", label=label)
        with pytest.raises(dsw.InputError):
            project.set_gold(0, label)
    for label in any_job.sample.wrong:
        answers = any_job.answers()
        answers["label"] = [*answers["label"][:-1], label]
        with pytest.raises(dsw.InputError):
            project.record_many(answers)
    assert len(project.events()) == n_events


def test_no_code_outside_a_kinds_folder_tests_for_it_by_name():
    compared = r"(?:kind|kind\.name|kind_name) (?:[=!]==?|in|not in) \(?"
    asks = re.compile(rf"""{compared}["'](?:{"|".join(KINDS)})["']""")
    root = Path(dsw.__file__).parents[1]
    files = [*(root / "ds_widget").rglob("*.py"), *(root / "ds_widget").rglob("*.html")]
    files += [file for file in (root / "js").rglob("*.js") if "node_modules" not in file.parts]
    assert [file for file in files if asks.search(file.read_text())] == []
