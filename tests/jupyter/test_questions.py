"""The dashboard and the panels beside the card, for ratings, tags and several questions."""

import io

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._jupyter.panels.confusion import MOST_STEPS, step_pages
from tests.jupyter.scenes import (
    QUESTIONS,
    click,
    eventually,
    on_screen,
    picks,
    reviewed,
    text,
)


@pytest.fixture(scope="module")
def project():
    with reviewed() as project:
        yield project


@pytest.fixture
def shown():
    widgets = []

    def shown(widget):
        widgets.append(widget)
        return widget

    yield shown
    problems = [panel.text.problem for widget in widgets for panel in widget.panels.values()]
    for widget in widgets:
        widget.close()
    assert not any(problems)


def names_in(panel):
    return [pick[1] for pick, _ in picks(panel) if pick[0] == "worker"]


def test_the_picker_changes_the_panels_and_keeps_the_whole_in_view(project, shown):
    board, whole = shown(project.dashboard()), project.progress()
    own = {"topic": {"confusion"}, "stars": {"confusion", "leniency"}}
    own["mentions"] = {"precision", "mistakes"}
    for name in QUESTIONS:
        click(board, "question", name)
        assert board.question == name
        assert set(on_screen(board)) & set().union(*own.values()) == own[name]
        done = project.question(name).progress()["done"]
        assert f"Progress on “{name}” Download all questions {done} of 70" in text(board)
        assert f"{whole['done']} of 70 items  finished on all" in text(board)
        assert board.progress == whole.to_dict()


def test_a_flag_on_another_question_shows_on_the_picker(project, shown):
    board = shown(project.dashboard())
    board.question = "stars"
    assert "guessing" not in text(board.panels["workers"])
    assert "1 flagged stars" in text(board.panels["questions"])


def test_a_change_of_question_keeps_the_worker_and_the_item_but_not_the_cell(project, shown):
    board = shown(project.dashboard())
    board.selected_worker, board.selected_item, board.selected_cell = "ann", 3, ("cat", "dog")
    board.question = "mentions"
    assert (board.selected_worker, board.selected_item, board.selected_cell) == ("ann", 3, None)
    with pytest.raises(dsw.InputError, match="a tag and one of 'found'"):
        board.selected_cell = "price", "noise"
    with pytest.raises(dsw.InputError, match="Did you mean 'stars'"):
        board.question = "star"


def test_the_download_holds_every_question(project, shown, monkeypatch):
    board, sent = shown(project.dashboard()), []
    board.question = "stars"
    monkeypatch.setattr(
        board.panels["summary"].text, "send", lambda _, buffers: sent.extend(buffers)
    )
    click(board, "download")
    assert list(pd.read_csv(io.BytesIO(sent[0])))[:5] == ["item_id", *QUESTIONS, "status"]


def test_one_question_has_no_picker_and_no_panel_of_another_kind(project, shown):
    board = shown(project.question("topic").dashboard())
    assert not board.panels.keys() & {"questions", "leniency", "precision", "mistakes"}
    assert "question" not in text(board)
    with pytest.raises(dsw.InputError, match="no question 'stars' here"):
        board.question = "stars"


def test_a_callback_gets_answers_that_were_saved_together_as_one(shown):
    with dsw.Project.in_memory(items=["a", "b"], questions=QUESTIONS) as project:
        board, heard = shown(project.dashboard()), []
        board.on_annotation(heard.append)
        saved = [
            project.record(0, worker="ann", label={"topic": "cat", "stars": 2, "mentions": []}),
            project.record(1, worker="ann", label={"stars": 5}),
        ]
        eventually(lambda: len(heard) == 2)
        assert heard == saved
        board.close()


def test_a_scale_shows_who_is_harsh_and_the_ordinal_agreement(project, shown):
    stars = project.question("stars")
    workers, board = stars.workers(), shown(stars.dashboard())
    panel = board.panels["leniency"]
    np.testing.assert_allclose(panel.rows.strokes.x[:, 1], workers["leniency"][names_in(panel)])
    assert f"harsh {workers['leniency']['harsh']:.1f} harsh" in text(panel)
    alpha = dsw.krippendorff_alpha(stars.annotations(), level="ordinal")
    assert f"{alpha:.2f} agreement (ordinal alpha)" in text(board)
    pairs = stars.agreement().set_index(["worker_a", "worker_b"])["weighted_kappa"]
    at = tuple(map(names_in(panel).index, pairs.index[0]))
    assert board.panels["agreement"].heat.cells.color[at] == pytest.approx(pairs.iloc[0])


def test_with_a_tolerance_the_done_items_are_those_past_the_target_line(shown):
    with reviewed() as project:
        project.set_policy(dsw.Policy(target=0.95, tolerance=1))
        stars = project.question("stars")
        consensus, board = stars.consensus(), shown(stars.dashboard())
        unsure = consensus.query("status == 'done' and probability < 0.95 and low < high")
        bars = board.panels["confidence"].bars
        assert bars.x[bars.y[0] > 0].min() > 0.95
        board.selected_item, row = unsure.index[0], unsure.iloc[0]
        assert f"Expected {row['expected']:.1f}, from {row['low']} to {row['high']}" in text(board)
        board.close()


def test_the_steps_of_a_long_scale_stay_in_order(shown):
    with dsw.Project.in_memory(items=["a"] * 9, classes=dsw.Scale(range(100, 121))) as project:
        for item in range(9):
            project.record(item, worker="ann", label=110)
        board = shown(project.dashboard())
        steps = [word for word in text(board.panels["classes"]).split() if len(word) == 3]
        assert [int(word) for word in steps if word.isdigit()] == list(range(100, 111))
        board.close()


@pytest.mark.parametrize("n_steps", [2, 11, 12, 21, 101])
def test_every_near_miss_is_on_a_page_of_steps(n_steps):
    pages = step_pages(n_steps)
    assert {len(page) for page in pages} == {min(n_steps, MOST_STEPS)}
    for step in range(n_steps):
        assert any({step, min(step + 5, n_steps - 1)} <= set(page) for page in pages)


def test_tags_show_precision_recall_and_a_count_for_each(project, shown):
    tags = project.question("mentions")
    workers, board = tags.workers(), shown(tags.dashboard())
    panel = board.panels["precision"]
    expected = workers.loc[names_in(panel), ["precision", "recall"]].to_numpy().ravel()
    np.testing.assert_allclose(panel.rows.strokes.x[:, 1], expected)
    for tag, n in tags.consensus()["label"].explode().value_counts().items():
        assert f"{tag} {n} " in text(board.panels["classes"])
    alpha = dsw.krippendorff_alpha(tags.annotations())
    assert f"{alpha:.2f} agreement (pooled alpha)" in text(board)


def test_a_missed_tag_lists_its_items(project, shown):
    tags = project.question("mentions")
    consensus, board = tags.consensus()["label"], shown(tags.dashboard())
    board.selected_worker = "hasty"
    click(board, "cell", "hasty", "noise", "missed")
    own = tags.annotations().query("worker == 'hasty'").set_index("item_id")["label"]
    missed = [i for i, given in own.items() if "noise" in {*consensus[i]} - {*given}]
    assert [pick[1] for pick, _ in picks(board.panels["cell"])] == missed != []
    assert "on which hasty missed “noise”" in text(board.panels["cell"])
    board.selected_item = next(i for i, given in own.items() if not given)
    assert "hasty no tags" in text(board.panels["item"])


@pytest.mark.parametrize("n_workers", [0, 1, 2])
def test_every_panel_draws_a_thin_project_of_each_kind(shown, n_workers):
    questions = QUESTIONS | {"mentions": dsw.Tags(["spam"]), "mood": dsw.Scale(["low", "high"])}
    with dsw.Project.in_memory(items=["a"] * 30, questions=questions) as project:
        label = {"topic": "cat", "mentions": [], "mood": "low"}
        for item, worker in np.ndindex(25, n_workers):
            project.record(item, worker=worker, label=label)
        board = shown(project.dashboard())
        board.selected_item = 0
        for name in questions:
            board.question = name
            assert not any(panel.text.problem for panel in board.panels.values())
            assert "nan" not in text(board).lower()
        board.close()


def test_the_panels_beside_the_card_have_a_picker_that_gives_nothing_away(project, shown):
    annotator = shown(project.annotate("dee"))
    assert text(annotator.panels["questions"]) == "Figures for topic stars mentions"
    click(annotator, "question", "stars")
    assert text(annotator.panels["workers"]).count("harsh") == 2
    click(annotator, "question", "mentions")
    assert " · R " in text(annotator.panels["workers"])
    assert not any(tag in text(annotator) for tag in QUESTIONS["mentions"].names)


def test_solo_is_offered_only_if_no_question_has_a_second_worker(shown):
    with dsw.Project.in_memory(items=["a", "b"], questions=QUESTIONS) as project:
        project.record(0, worker="ann", label={"topic": "cat"})
        board = shown(project.dashboard())
        assert "policy" in on_screen(board)
        project.record(0, worker="bob", label={"stars": 1})
        eventually(lambda: "policy" not in on_screen(board))
        board.close()


@pytest.mark.parametrize(("name", "panel"), [("stars", "leniency"), ("mentions", "precision")])
def test_ratings_and_tags_can_be_replayed(project, shown, name, panel):
    replay = shown(dsw.replay(project.question(name).annotations(), classes=QUESTIONS[name]))
    replay.step(60)
    eventually(lambda: len(names_in(replay.panels[panel])) == 4)
    assert panel in on_screen(replay)
