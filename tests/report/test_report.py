from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw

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
    for text in (MARKUP, "800 annotations by 4 workers", "guessing", "of 1 known", "another look"):
        assert text in page.text
    assert f"{project.progress()['expected_accuracy']:.1%}" in page.text


@pytest.mark.parametrize(("n_items", "n_answers"), [(0, 0), (3, 0), (3, 1)])
def test_a_thin_project_shows_no_false_figure(tmp_path, n_items, n_answers):
    project = dsw.Project.in_memory(items=["a"] * n_items, classes=range(30))
    for item in range(n_answers):
        project.record(item, worker="ann", label=1)
    path = project.report(tmp_path / "report.html")
    assert "No item has two answers" in Page(path).text
    assert "nan" not in path.read_text("utf-8").lower()
