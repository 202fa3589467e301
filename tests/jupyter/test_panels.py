import base64
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import ds_widget as dsw
from ds_widget._base.wording import distinct_names, percent
from ds_widget._jupyter.panels.colours import PALETTE
from ds_widget._jupyter.panels.confusion import MOST_CLASSES, class_pages
from tests.jupyter.scenes import (
    CLASSES,
    SKILL,
    answers,
    click,
    eventually,
    nodes,
    on_screen,
    picks,
    project_of,
    text,
)


@pytest.fixture
def board_of():
    projects, boards = [], []

    def board_of(project):
        projects.append(project)
        boards.append(project.dashboard())
        return boards[-1]

    yield board_of
    problems = [p.text.problem for board in boards for p in board.panels.values()]
    for each in (*boards, *projects):
        each.close()
    assert not any(problems)


@pytest.fixture
def board(board_of):
    return board_of(project_of(answers()))


def rows_of(panel):
    return [pick[1] for pick, _ in picks(panel) if pick[0] in ("worker", "item")]


def test_the_headline_figures_are_those_of_the_project(board):
    progress, shown = board.project.live.progress(), text(board.panels["summary"])
    alpha = dsw.krippendorff_alpha(board.project.annotations())
    assert board.progress == progress.to_dict()
    assert f"{progress['done']} done" in shown
    assert "10 unlabelled" in shown
    low, high = board.project.quality()[["accuracy_low", "accuracy_high"]]
    assert f"{percent(low)} to {percent(high)} expected accuracy, not audited" in shown
    assert f"{alpha:.2f} agreement" in shown
    assert f"{progress['labels_needed']} labels still needed" in shown


def test_the_summary_of_an_ended_job_says_what_is_left_for_review(board_of):
    project = dsw.Project.in_memory(items=["a", "b"], classes=["x", "y"])
    for item, worker, label in [(0, "ann", "x"), (0, "bob", "y"), (1, "ann", "x"), (1, "bob", "x")]:
        project.record(item, worker=worker, label=label)
    shown = text(board_of(project).panels["summary"])
    assert "0 labels still needed, 1 item left for review" in shown


def test_workers_are_ranked_with_their_intervals(board):
    panel = board.panels["workers"]
    table = board.project.live.workers().sort_values("accuracy", ascending=False)
    assert rows_of(panel) == table.index.tolist()
    np.testing.assert_allclose(panel.rows.dots.x, table["accuracy"])
    np.testing.assert_allclose(panel.rows.strokes.x, table[["accuracy_low", "accuracy_high"]])


def test_each_line_ends_at_the_workers_accuracy_in_their_colour(board):
    dots = board.panels["workers"].rows.dots
    ends = {line.colors[0]: line.y[-1] for line in board.panels["reliability"].lines if len(line.y)}
    assert ends == pytest.approx(dict(zip(dots.colors, dots.x, strict=True)))
    assert len(ends) == len(SKILL)


def test_the_lines_of_workers_who_have_stopped_run_on_beside_a_newcomers(board_of):
    project = project_of(answers())
    for item in range(60):
        project.record(item, worker="new", label="cat")
    board = board_of(project)
    board.selected_worker = "new"
    lines = [line for line in board.panels["reliability"].lines if len(line.x)]
    assert [line.x[-1] for line in lines] == [len(project.annotations())] * (len(SKILL) + 1)
    assert all(line.x[0] < line.x[-1] for line in lines)


def test_the_selected_worker_has_a_band_around_the_overall_line(board):
    panel = board.panels["reliability"]
    assert not len(panel.band.x)
    click(panel, "worker", "cy")
    cy = board.project.live.workers().loc["cy"]
    at_end = panel.band.y[panel.band.x == panel.band.x.max()]
    assert sorted(at_end) == pytest.approx([cy["accuracy_low"], cy["accuracy_high"]])
    click(panel, "span", "recent")
    recent = board.project.worker_history().groupby("worker")["recent_accuracy"].last()
    assert sorted(panel.ends.y) == pytest.approx(sorted(recent))
    assert not len(panel.band.x)


def test_a_flag_is_marked_where_it_was_raised_and_explained(board):
    history = board.project.worker_history().query("worker == 'rand'")
    raised = history[history["flags"].str.contains("guessing")]
    assert raised["step"].iloc[0] in board.panels["reliability"].flags.x
    assert "Guessing.  Their answers" in text(board.panels["workers"])


def test_a_worker_is_excluded_and_restored(board):
    panel = board.panels["workers"]
    click(panel, "exclude", "rand")
    assert board.project.live.workers().loc["rand", "excluded"]
    assert "Excluded." in text(panel)
    click(panel, "restore", "rand")
    assert not board.project.live.workers()["excluded"].any()


def test_a_model_is_marked_in_every_chart_of_workers(board_of):
    project = project_of(answers())
    project.label_with(lambda item: CLASSES[int(item[8:]) % 3], worker="llm", include_done=True)
    panels = board_of(project).panels
    assert [line.line_style for line in panels["reliability"].lines].count("dashed") == 1
    assert "llm model" in text(panels["workers"])
    assert "◆ llm" in panels["agreement"].heat.figure.axes[0].tick_labels.values()


def test_models_stand_beside_people_and_a_button_buys_a_verdict(board_of):
    project = project_of(
        answers({"ann": 0.85, "bob": 0.85, "tagger": 0.85}, n_items=40), n_items=400
    )
    board = board_of(project)
    assert board.panels["models"] not in board.children
    project.mark_as_model("tagger")
    project.label_with(lambda item: CLASSES[int(item[8:]) % 2], worker="rule", only=range(40))
    board = board_of(project)
    panel, more = board.panels["models"], project.compare_models().loc["tagger", "more_answers"]
    assert panel in board.children and "rule model worse" in text(panel)
    assert f"tagger: a verdict would take about {more} more answers" in text(panel)
    assert "rule finds less often than a second person: “eel”" in text(panel)
    click(panel, "check", 40 + int(more) // 2)
    assert project.policy.model_checks == 40 + more // 2


def test_the_line_of_a_model_that_went_first_reaches_to_the_latest_check(board_of):
    project = project_of(answers({"llm": 0.6}, n_items=300), n_items=300)
    project.mark_as_model("llm")
    board = board_of(project)
    for row in answers({"ann": 0.95, "bob": 0.9}, seed=1).itertuples():
        project.record(row.item_id, worker=row.worker, label=row.label)
    project.consensus()
    board.selected_item = 0
    (line,) = [line for line in board.panels["reliability"].lines if line.line_style == "dashed"]
    assert line.x[-1] > 300
    assert line.y[-1] == pytest.approx(project.workers().loc["llm", "accuracy"])


def test_the_screen_says_that_it_is_updating_until_a_fit_has_caught_up(board):
    summary = board.panels["summary"]
    assert "Updating" not in text(summary)
    with board._context.lock, board.project._session.reading():  # no fit can start meanwhile
        board.project.record(99, worker="ann", label="cat")
        board.selected_item = 99
        assert "Updating" in text(summary)
    eventually(lambda: "Updating" not in text(summary))
    eventually(lambda: board.progress == board.project.progress().to_dict())


def test_a_lone_worker_gets_words_and_no_number(board_of):
    board = board_of(project_of(answers({"ann": 0.9})))
    assert not any(len(line.x) for line in board.panels["reliability"].lines)
    assert not len(board.panels["workers"].rows.dots.x)
    for name in ("reliability", "workers", "confusion"):
        assert "Too little overlap" in text(board.panels[name])
    assert "%" not in text(board.panels["summary"])


def test_an_empty_project_says_what_will_come(board_of):
    board = board_of(dsw.Project.in_memory(items={}, classes=CLASSES))
    assert all(panel.text.cover for panel in board.panels.values())


def test_a_cell_lists_the_items_behind_it(board):
    board.selected_worker, board.selected_cell = "cy", ("cat", "dog")
    project = board.project
    own = project.annotations().query("worker == 'cy' and label == 'dog'")["item_id"]
    expected = [item for item in own if project.live.consensus().loc[item, "label"] == "cat"]
    assert rows_of(board.panels["cell"]) == expected != []
    shares = board.panels["confusion"].heat.cells.color
    np.testing.assert_allclose(shares, project.live.confusion_matrix("cy"), atol=0.005)
    board.selected_worker = "ann"
    assert board.selected_cell is None


def test_a_long_list_of_items_grows_on_request(board_of):
    board = board_of(project_of(answers(n_items=300), n_items=300))
    board.selected_worker, board.selected_cell = "ann", ("cat", "cat")
    assert len(rows_of(board.panels["cell"])) == 30
    click(board.panels["cell"], "more")
    assert len(rows_of(board.panels["cell"])) == 60


def test_a_needy_item_has_its_reason_and_opens_with_its_answers(board_of):
    project = project_of(answers())
    project.record(95, worker="ann", label="eel", note="looks wet")
    board = board_of(project)
    best = project.suggest(1).iloc[0]
    assert rows_of(board.panels["needs"])[0] == best["item_id"]
    assert best["reason"] in text(board.panels["needs"])
    click(board.panels["needs"], "item", 95)
    shown = text(board.panels["item"])
    assert "ann eel" in shown
    assert "looks wet" in shown
    assert "text of 95" in board.panels["item"].children[1].value


def test_the_histogram_holds_every_labelled_item_and_the_target(board_of):
    panel = board_of(project_of(answers(), policy=dsw.Policy(target=0.8))).panels["confidence"]
    done = panel.bars.y[0]
    assert panel.bars.y.sum() == 90
    assert panel.bars.x[done > 0].min() > 0.8
    assert panel.target.x.tolist() == [0.8, 0.8]


def test_agreement_is_the_share_of_same_answers(board):
    wide = answers().pivot(index="item_id", columns="worker", values="label")
    first, second = rows_of(board.panels["workers"])[:2]
    shares = board.panels["agreement"].heat.cells.color
    assert shares[0, 1] == shares[1, 0] == pytest.approx((wide[first] == wide[second]).mean())


def test_a_crowd_shows_the_flagged_and_the_chosen_and_can_be_searched(board_of):
    skill = {f"w{n}": 0.9 for n in range(30)} | {"zed": 0.0}
    board = board_of(project_of(answers(skill)))
    panel = board.panels["workers"]
    assert len(rows_of(panel)) == len(set(panel.rows.dots.colors)) == len(PALETTE)
    assert "zed" in rows_of(panel)
    panel.search.value = " W29"
    assert rows_of(panel) == ["w29"]
    click(panel, "worker", "w29")
    colour = panel.rows.dots.colors[0]
    panel.search.value = "nobody"
    click(panel, "worker", "w29")
    assert "No worker's name has “nobody”" in text(panel)
    panel.search.value = ""
    assert panel.rows.dots.colors[rows_of(panel).index("w29")] == colour
    click(panel, "order", "best")
    assert "zed" not in rows_of(panel)


def test_sixty_classes_come_in_pages(board_of):
    classes = [f"class {n}" for n in range(60)]
    board = board_of(project_of(answers(classes=classes, n_items=300), classes, n_items=300))
    board.selected_worker = "cy"
    panel = board.panels["confusion"]
    first = panel.heat.figure.axes[0].tick_labels
    click(panel, "page", 1)
    assert panel.heat.figure.axes[0].tick_labels != first
    assert len(first) <= MOST_CLASSES


@given(st.integers(2, 40), st.integers(0, 999), st.floats(0, 0.3))
def test_every_class_and_every_mistake_is_on_a_page_that_can_be_drawn(k, seed, rate):
    counts = np.random.default_rng(seed).poisson(rate, (k, k))
    pages = [set(page) for page in class_pages(counts)]
    assert all(2 <= len(page) <= MOST_CLASSES for page in pages)
    assert set().union(*pages) == set(range(k))
    assert all(any(set(cell) <= page for page in pages) for cell in np.argwhere(counts).tolist())


def test_ids_of_any_type_come_back_from_a_click(board_of):
    big = 2**53 + 1
    project = dsw.Project.in_memory(items={big: "a", "007": "b", 7: "c"}, classes=[0, "None"])
    rows = [(item, worker, 0) for item in (big, "007", 7) for worker in (0, "0", big)]
    project.record_many(pd.DataFrame(rows, columns=["item_id", "worker", "label"], dtype=object))
    project.set_policy(dsw.Policy(min_labels=5))
    board = board_of(project)
    for worker in (0, "0", big):
        click(board.panels["workers"], "worker", worker)
        assert repr(board.selected_worker) == repr(worker)
    for item in (big, "007", 7):
        click(board.panels["needs"], "item", item)
        assert repr(board.selected_item) == repr(item)


def test_a_selection_survives_the_merging_away_of_its_worker_and_class(board):
    board.selected_worker, board.selected_cell = "cy", ("cat", "dog")
    board.project.merge_workers("cy", into="bob")
    board.project.merge_classes("dog", into="eel")
    board.selected_item = 3
    assert "cy" not in rows_of(board.panels["workers"])
    assert board.panels["confusion"].heat.cells.color.shape == (2, 2)


@pytest.fixture
def after_an_import(board_of):
    project = project_of(answers({f"crowd {n}": 0.8 for n in range(12)}))
    for item in range(30):
        project.record(item, worker="newcomer", label=CLASSES[item % len(CLASSES)])
    return board_of(project)


def test_a_colleague_is_shown_before_a_busier_imported_crowd(after_an_import):
    assert "newcomer" in rows_of(after_an_import.panels["workers"])


def test_the_chart_closes_in_on_a_worker_who_joined_late(after_an_import):
    lines = after_an_import.panels["reliability"].lines
    scale = lines[0].scales["x"]
    after_an_import.selected_worker = "newcomer"
    assert 1000 < scale.min == min(line.x[0] for line in lines) < 12 * 90 < scale.max < 1200
    after_an_import.selected_worker = None
    assert scale.min == 0


def test_the_headline_figures_leave_out_the_excluded_and_those_who_only_skipped(board):
    project, summary = board.project, board.panels["summary"]
    before = dsw.krippendorff_alpha(project.annotations())
    project.skip(0, worker="passer-by")
    click(board.panels["workers"], "exclude", "rand")
    after = dsw.krippendorff_alpha(project.annotations())
    assert after > before + 0.2
    assert f"{after:.2f} agreement" in text(summary)
    assert "270 labels by 3 workers (1 more excluded)" in text(summary)


def test_a_budget_is_spent_by_excluded_workers_too(board_of):
    project = project_of(answers(), policy=dsw.Policy(budget=360))
    project.exclude_worker("rand")
    assert "The budget of 360 labels is spent" in text(board_of(project).panels["needs"])


def crowd_with(n_excluded, n_guessing):
    skill = {f"good {n}": 0.9 for n in range(12)}
    project = project_of(answers(skill | {f"old {n}": 0.9 for n in range(n_excluded)}))
    for n in range(n_excluded):
        project.exclude_worker(f"old {n}")
    # They have fewer answers than anybody else, and never a lucky one.
    rows = [
        (i, f"new {n}", CLASSES[(i // 3 + n) % 3]) for n in range(n_guessing) for i in range(81)
    ]
    project.record_many(pd.DataFrame(rows, columns=["item_id", "worker", "label"]))
    return project


def test_a_new_flag_comes_before_the_excluded_and_each_of_those_can_be_restored(board_of):
    panel = board_of(crowd_with(n_excluded=7, n_guessing=1)).panels["workers"]
    actions = [pick for pick, _ in picks(panel) if pick[0] in ("exclude", "restore")]
    assert "new 0" in rows_of(panel)
    assert actions == [("exclude", "new 0"), *actions[1:]]
    assert sorted(actions[1:]) == [("restore", f"old {n}") for n in range(7)]
    assert "1 flagged · 7 excluded" in text(panel)


@pytest.mark.parametrize("selected", [None, "good 3"])
@pytest.mark.parametrize(("order", "n_listed"), [("flagged", 23), ("best", 35), ("worst", 35)])
def test_the_pages_reach_every_worker_in_a_colour_of_their_own(board_of, order, n_listed, selected):
    board = board_of(crowd_with(n_excluded=20, n_guessing=3))
    panel, seen = board.panels["workers"], []
    board.selected_worker = selected
    click(panel, "order", order)
    for _ in range(5):
        accuracy = panel.rows.dots.x.tolist()
        assert accuracy == sorted(accuracy, reverse=order != "worst")
        assert len(set(panel.rows.dots.colors)) == len(accuracy)
        seen.append(set(rows_of(panel)))
        click(panel, "page", 1)
    assert len(set().union(*seen) - {selected if order == "flagged" else None}) == n_listed
    assert ({"new 0", "new 1", "new 2"} <= seen[0]) == (order != "best")


def test_the_classes_are_counted_with_the_share_that_is_done(board_of):
    project = project_of(answers(), [*CLASSES, "emu", "fox"])
    project.record(95, worker="ann", label="emu")
    project.set_gold(96, "cat")
    project.consensus()
    panel = board_of(project).panels["classes"]
    consensus = project.live.consensus()
    for name, own in consensus.groupby("label"):
        done = own["status"].isin(["done", "gold"]).mean()
        assert f"{name} {len(own)} {done:.0%} done" in text(panel)
    assert np.ptp(panel.rows.strokes.x, axis=1).sum() == 92
    assert "No item of class “emu” is done yet" in text(panel)
    assert "fox 0" in text(panel)


def test_many_long_classes_come_in_pages_under_names_that_differ(board_of):
    classes = [f"card_payment_was_reversed_by_the_{n:02}_issuing_bank_abroad" for n in range(25)]
    board = board_of(project_of(answers(classes=classes, n_items=300), classes, n_items=300))
    panel, shown = board.panels["classes"], ""
    assert "13 of 25 classes" in text(panel)
    for _ in range(2):
        shown += text(panel)
        click(panel, "page", 1)
    assert all(f"{n:02}_issuing" in shown for n in range(25))
    ticks = board.panels["confusion"].heat.figure.axes[0].tick_labels.values()
    assert len(set(ticks)) == len(ticks)


@given(st.lists(st.text("ab_ ", max_size=40), min_size=1, max_size=12), st.integers(12, 30))
def test_shortened_names_stay_short_and_apart(names, limit):
    short = distinct_names(names, limit)
    assert len(set(short)) == len(names)
    assert max(map(len, short)) <= limit + len(" (12)")


def test_images_in_lists_are_upright_thumbnails_that_are_named_once(board_of, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # turn a quarter
    Image.new("RGB", (800, 400)).save(tmp_path / "wide.jpg", exif=exif)
    (tmp_path / "broken.png").write_bytes(b"no picture")
    panel = board_of(dsw.Project.in_memory(items=tmp_path, classes=CLASSES)).panels["needs"]
    (source,) = [node[1]["src"] for node in nodes(panel.text.main) if node[0] == "img"]
    assert Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))).size == (64, 128)
    assert text(panel).count("wide.jpg") == text(panel).count("broken.png") == 1


def test_one_workers_answers_get_no_probability_anywhere(board_of):
    board = board_of(project_of(answers({"ann": 0.0}, n_items=100)))
    board.selected_item, board.selected_worker = 3, "ann"
    assert on_screen(board) == ["summary", "workers", "needs", "item", "classes", "policy", "audit"]
    for name in board.panels.keys() - {"classes", "policy", "models", "audit"}:  # that has goals
        assert "%" not in text(board.panels[name]), name
    assert not len(board.panels["needs"].rows.strokes.x)
    board.project.record(3, worker="bob", label="cat")
    eventually(
        lambda: set(on_screen(board)) == board.panels.keys() - {"policy", "models", "learning"}
    )
