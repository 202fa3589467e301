import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import ds_widget as dsw
from tests.jupyter.scenes import CLASSES, QUESTIONS, answers, project_of, reviewed

MARKUP = '"><script>alert(1)</script><img src=x>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_the_page_has_the_figures_loads_nothing_and_shows_text_as_text(tmp_path):
    rng, classes = np.random.default_rng(0), ["bug", "billing", MARKUP]
    truth = rng.integers(3, size=200)
    project = dsw.Project.in_memory(items=[f"{MARKUP} {n}" for n in range(200)], classes=classes)
    for worker, skill in {"ann": 0.9, "bob": 0.8, "cy": 0.8, MARKUP: 0}.items():
        given = np.where(rng.random(200) < skill, truth, rng.integers(3, size=200))
        project.record_many(
            pd.DataFrame(
                {"item_id": range(200), "worker": worker, "label": np.take(classes, given)}
            )
        )
    project.set_gold(0, classes[truth[0]])

    page = Page(project.report(tmp_path / "report.html"))
    assert "svg" in page.tags
    assert not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "href"}
    for text in (MARKUP, "800 annotations by 4 workers", "guessing", "of 1 given", "another look"):
        assert text in page.text
    assert f"{project.quality()['accuracy_low']:.0%} to " in page.text


@pytest.mark.parametrize(("n_items", "n_answers"), [(0, 0), (3, 0), (3, 1)])
def test_a_thin_project_shows_no_false_figure(tmp_path, n_items, n_answers):
    project = dsw.Project.in_memory(items=["a"] * n_items, classes=range(30))
    for item in range(n_answers):
        project.record(item, worker="ann", label=1)
    path = project.report(tmp_path / "report.html")
    assert "No item has two answers" in Page(path).text
    assert "nan" not in path.read_text("utf-8").lower()


@pytest.fixture
def words(tmp_path):
    return lambda project: " ".join(Page(project.report(tmp_path / "report.html")).text.split())


def test_the_excluded_are_counted_apart_and_left_out_of_the_agreement(words):
    project = project_of(answers())
    project.exclude_worker("rand")
    project.skip(0, worker="passer-by")
    text = words(project)
    assert "270 annotations by 3 workers. 1 more worker is excluded" in text
    assert f"{dsw.krippendorff_alpha(project.annotations()):.2f} agreement" in text
    assert "No worker is flagged, apart from 1 excluded" in text


def test_every_excluded_worker_of_a_crowd_is_listed(words):
    project = project_of(answers({f"w{n:02}": 0.9 for n in range(60)}, n_items=12))
    for n in range(30, 60):
        project.exclude_worker(f"w{n}")
    text = words(project)
    assert all(f"w{n} excluded" in text for n in range(30, 60))
    assert "of 60: the flagged, the excluded and then the busiest" in text


def test_one_workers_random_labels_get_no_accuracy(words):
    text = words(project_of(answers({"ann": 0.0})))
    assert "\N{EN DASH} expected accuracy Too few answers have been checked" in text
    assert "How sure" not in text
    assert "mixed up" not in text


def test_items_settled_in_review_do_not_count_as_a_test_of_the_consensus(words):
    project = project_of(answers())
    for item in range(3):
        project.set_gold(item, CLASSES[item])
    with project._session.reading_question() as state:
        state.reviewed.update(dict.fromkeys([0]))
    assert "1 settled in review, 2 given. Workers matched" in words(project)


@pytest.mark.parametrize("n_classes", [25, 120])
def test_long_classes_are_named_whole_and_any_that_are_left_out_are_counted(words, n_classes):
    classes = [f"card_payment_declined_{n:03}_eu" for n in range(n_classes)]
    project = project_of(answers(classes=classes, n_items=360), classes, n_items=360)
    text, consensus = words(project), project.consensus()
    if n_classes == 120:
        assert "the 100 largest of 120 classes" in text
        assert "the 30 most confused of 120 classes" in text
        return
    assert all(name in text.partition("mixed up")[2] for name in classes)
    for name, own in consensus.groupby("label"):
        done = (own["status"] == "done").mean()
        assert f"{name} {(own['status'] == 'done').sum()} done" in text or not done
        assert f"{len(own)}{len(own) / 360:.0%} {done:.0%}" in text


def test_several_questions_each_get_the_figures_of_their_kind(tmp_path):
    with reviewed() as project:
        path = project.report(tmp_path / "report.html")
        stars, tags = project.question("stars"), project.question("mentions")
        top, *parts = path.read_text("utf-8").split("<article")
        assert top.count('type="radio"') == len(parts) == 3
        assert f"{project.progress()['done'] / 70:.0%} of 70 items are finished on all 3" in top
        assert f"{dsw.krippendorff_alpha(stars.annotations(), level='ordinal'):.2f}" in parts[1]
        assert f"{stars.workers()['leniency']['harsh']:.1f} harsh" in parts[1]
        assert f"{tags.workers()['recall']['hasty']:.0%}" in parts[2]
        assert ["mixed up" in part for part in parts] == [True, True, False]
        assert ["get missed or added" in part for part in parts] == [False, False, True]
        for alpha in dsw.class_agreement(tags.annotations())["alpha"]:
            assert f">{alpha:.2f}<" in parts[2]
        assert "input" not in Page(stars.report(path)).tags


@pytest.mark.parametrize("n_workers", [0, 1, 2])
def test_thin_questions_show_no_false_figure_and_their_names_as_text(tmp_path, n_workers):
    questions = QUESTIONS | {MARKUP: dsw.Tags([MARKUP])}
    project = dsw.Project.in_memory(items=["a"] * 30, questions=questions)
    for item, worker in np.ndindex(25, n_workers):
        project.record(item, worker=worker, label={"stars": 3, "mentions": [], MARKUP: [MARKUP]})
    page = Page(project.report(tmp_path / "report.html"))
    assert not page.tags & {"script", "img"}
    assert not re.search(r"\bnan\b", page.text, re.IGNORECASE)


def test_a_disputed_image_has_a_thumbnail_inside_the_page(tmp_path):
    Image.new("RGB", (640, 480)).save(tmp_path / "part.png")
    items = {"part.png": tmp_path / "part.png", "far": "https://example.org/far.png"}
    project = dsw.Project.in_memory(items=items, classes=CLASSES)
    for item in items:
        project.record(item, worker="ann", label="cat")
        project.record(item, worker="bob", label="dog")
    page = project.report(tmp_path / "report.html").read_text("utf-8")
    assert page.count("<img") == page.count('src="data:image/webp') == page.count("part.png") == 1
