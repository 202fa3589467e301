"""The main job from end to end, on CEBaB's restaurant reviews and their real ratings."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.card_page import CardPage
from tests.browser.harness import until

LOAD = """
import pandas as pd
import ds_widget as dsw

ratings = pd.read_csv({file!r})
reviews = ratings.groupby("task")["text"].first()
project = dsw.Project("reviews.db", items=reviews, classes=[1, 2, 3, 4, 5])
project.record_many(ratings)
"""
# ipykernel 7.4 sends a request back to the shell that last spoke. Earlier ones leave it on the
# subshell, which is the case to test.
STAY_ON_SUBSHELL = """
import ipykernel.comm.comm
ipykernel.comm.comm.BaseComm._reply_subshell_for = lambda self, data, default: default
"""
LABEL = """
import threading

widget, threads = project.annotate(worker="me"), set()
widget.on_annotation(lambda _: threads.add(threading.current_thread().name))
widget
"""
MINE = """[
    [reviews[row.item_id], str(row.label)]
    for row in project.annotations().query("worker == 'me'").sort_values("id").itertuples()
]"""
LINES = """[...document.querySelectorAll(".dsw-annotator .curve path.line")]
    .map(line => line.getAttribute("d"))"""


@pytest.mark.parametrize(("app", "subshells"), [("lab", False), ("lab", True), ("notebook", False)])
def test_one_more_worker_labels_undoes_restarts_and_exports(open_notebook, data, app, subshells):
    load = LOAD.format(file=str(data / "cebab" / "cebab_dev_stars_long.csv"))
    load += STAY_ON_SUBSHELL * subshells
    notebook = open_notebook(load, LABEL, app=app, subshells=subshells)
    notebook.run(0)
    card, page, cells = CardPage.show(notebook, 1), notebook.page, notebook.sources()
    lines = until(lambda: page.evaluate(LINES), "the reliability chart")

    pressed = card.burst("12345" * 10)
    expect(card.saved).to_have_text("All saved")
    assert len(pressed) == 50
    assert notebook.evaluate(MINE) == pressed
    if app == "lab":  # Notebook 7.4 uses subshells whatever the setting
        assert notebook.evaluate("threads != {'MainThread'}") == subshells
    until(lambda: page.evaluate(LINES) not in (lines, []), "the line to move")

    page.locator(".dsw-annotator .bqplot.figure").first.click()
    card.press("x", "d", "d", "0", "0", "m", "a", "u")
    expect(card.item).to_have_text(pressed[-1][0])
    expect(card.saved).to_have_text("All saved")
    assert notebook.evaluate(MINE) == pressed[:-1]
    assert notebook.sources() == cells
    expect(page.locator(".jp-Dialog")).to_have_count(0)

    notebook.restart()
    expect(card.alert).to_contain_text("Disconnected")
    card.click().press("1")
    expect(card.item).to_have_text(pressed[-1][0])
    assert notebook.sources() == cells

    notebook.run(0)
    card = CardPage.show(notebook, 1)
    expect(card.root).to_contain_text("49 answered")
    card.press("3")
    expect(card.saved).to_have_text("All saved")
    notebook.execute("project.consensus().to_csv('consensus.csv')")
    exported = pd.read_csv(notebook.folder / "consensus.csv")
    assert len(exported) == 1673
    assert exported["n_annotations"].sum() == 8365 + 50
