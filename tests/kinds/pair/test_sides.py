"""Whichever side a candidate was shown on, the answer is saved for that candidate."""

import io
import json
import shutil
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import ds_widget as dsw
from tests.io.readers.samples import noticed
from tests.kinds.pair.arena import PAIR, TRUTH, answers_by, items_of, project_of
from tests.views.card.page import Page
from tests.work.support import answers_of


def best_side(row):
    """The candidates' texts end in their system's place."""
    return "left" if row["a"][-1] < row["b"][-1] else "right"


def test_a_card_shuffles_the_sides_hides_the_systems_and_saves_the_rows_own_order(tmp_path):
    items = items_of(40)
    project = project_of(items)
    for worker in ("ann", "lefty"):
        page = Page.of(project, worker, columns=["prompt", "system_a"])
        with closing(page.controller):
            for key in page.queue:
                shown = {part["name"]: part["text"] for part in page.items[key]["parts"]}
                side = int(worker == "ann" and best_side(shown) == "right")
                page.request("answer", key=key, choices=[side])
                assert page.request("get", key=key)["result"]["given"] == [side]
            page.request("note", key=key, note="Close")
        assert not any(f'"{system}"' in json.dumps(page.messages) for system in TRUTH.index)
    ann = project.annotations().query("worker == 'ann'").set_index("item_id").sort_index()
    assert ann["label"].tolist() == items.apply(best_side, axis=1).tolist()
    assert 5 < ann["shown_mirrored"].sum() < 35
    copy = project_of(items)
    copy.import_annotations(project.export(tmp_path / "answers.csv", "annotations"))
    for workers in (project.workers(), copy.workers()):
        assert workers.loc["lefty", "first_share"] == 1
        assert "favours a side" in workers.loc["lefty", "flags"]
    with closing(project.dashboard()) as dashboard:
        dashboard.selected_worker = "lefty"
        assert not any(panel.text.problem for panel in dashboard.panels.values())
    assert "on one side" in project.report(tmp_path / "report.html").read_text()


@pytest.mark.parametrize("pace", [{}, {"concurrency": 3}, {"batch_size": 4}])
def test_a_judge_is_asked_in_both_orders_and_a_contradiction_is_a_tie(pace):
    items, seen = items_of(24), []
    project = project_of(items)

    def ask(fn, worker):
        def each(row):
            seen.append(row)
            return fn(row)

        whole = (lambda rows: list(map(each, rows))) if "batch_size" in pace else each
        project.label_with(whole, worker=worker, include_done=True, **pace)
        return [answers_of(project)[item, worker] for item in items.index]

    assert ask(best_side, "fair") == items.apply(best_side, axis=1).tolist()
    assert (len(seen), {tuple(row) for row in seen}) == (48, {("prompt", "a", "b")})
    assert set(ask(lambda _: "left", "lefty")) == {"tie"}
    workers = project.workers()
    assert workers["first_share"].to_dict() == {"fair": 0.5, "lefty": 1}
    assert workers["flags"].str.contains("favours a side").tolist() == [False, True]


def test_with_no_ties_a_contradiction_is_no_answer():
    project = project_of(items_of(3), pair=dsw.Pair("a", "b", tie=False))
    run, _ = noticed(project.label_with, lambda _: "right", worker="righty")
    assert (run.labelled, project.annotations().empty) == (0, True)
    assert "'right' in both orders" in run.failures["problem"][0]


def test_a_side_that_is_really_better_flags_nobody_and_length_is_counted():
    items = pd.DataFrame({"a": "A long answer", "b": "Short"}, index=range(40))
    answers = pd.DataFrame({"item_id": items.index, "label": "left"})
    team = (answers.assign(worker=name) for name in ("ann", "bob"))
    workers = project_of(items, *team, pair=dsw.Pair("a", "b")).workers()
    assert not workers["flags"].str.contains("side").any()
    assert workers[["first_share", "longer_share"]].eq(1).all(axis=None)


def test_the_columns_of_a_pair_must_exist_and_keep_their_places(tmp_path):
    items = items_of(6)
    with pytest.raises(dsw.InputError, match="no column 'system_b'"):
        project_of(items.drop(columns="system_b"))
    with pytest.raises(dsw.InputError, match="no column 'a'"):
        project_of(["Just a text"])
    with pytest.raises(dsw.InputError, match="two different columns"):
        dsw.Pair("a", "a")
    with dsw.Project(tmp_path / "p.dsw", items=items, classes=PAIR) as project:
        project.set_display(columns=["prompt"])
        assert project.shown_columns == ["prompt", "a", "b"]
        with pytest.raises(dsw.InputError, match="which system"):
            project.set_display(columns=["system_a"])
    dsw.Project(tmp_path / "p.dsw", classes=PAIR).close()
    with pytest.raises(dsw.InputError):
        dsw.Project(
            tmp_path / "p.dsw", classes=dsw.Pair("b", "a", systems=("system_b", "system_a"))
        )


def test_training_data_has_the_chosen_and_the_rejected_and_no_ties(tmp_path):
    items = items_of(3)
    project = project_of(items)
    project.set_gold(1, "tie")
    assert pd.read_csv(project.export(tmp_path / "out.csv", "preferences")).empty
    for item, label in enumerate(["right", "tie", "left"]):
        project.set_gold(item, label)
    assert project.training_data().to_numpy().tolist() == [
        items.loc[0, ["prompt", "b", "a"]].tolist(),
        items.loc[2, ["prompt", "a", "b"]].tolist(),
    ]
    assert list(project.training_data()) == ["prompt", "chosen", "rejected"]
    exported = pd.read_csv(project.export(tmp_path / "out.csv", "preferences"), index_col=0)
    assert exported.to_dict() == project.training_data().assign(status="gold").to_dict()


ARENA = "question_id,model_a,model_b,response_a,response_b"
VOTES = ["1,ant,bee,Yes.,No.", "1,ant,bee,Yes.,No.", "2,bee,ant,Hm.,Sure.", "3,bee,ant,Oh.,Ah."]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("judge,winner", ["u1,model_a", "u2,model_a", "u1,model_b", "u1,tie (bothbad)"]),
        ("worker,winner", ["u1,ant", "u2,ant", "u1,ant", "u1,tie"]),
        (
            "judge,winner_model_a,winner_model_b,winner_tie",
            ["u1,1,0,0", "u2,1,0,0", "u1,0,1,0", "u1,0,0,1"],
        ),
    ],
)
def test_an_arenas_votes_bring_their_pairs_once(header, cells):
    text = "\n".join([f"{ARENA},{header}", *map(",".join, zip(VOTES, cells, strict=True))])
    pair = dsw.Pair("response_a", "response_b", systems=("model_a", "model_b"))
    project = project_of([], pair=pair)
    assert [project.import_annotations(io.StringIO(text)).added for _ in "12"] == [4, 0]
    assert project.consensus()["label"].tolist() == ["left", "right", "tie"]
    assert project.ranking().index.tolist() == ["ant", "bee"]


def test_comparisons_that_name_only_the_systems_are_ranked():
    items = items_of(60)
    votes = pd.DataFrame({"left": items["system_a"], "right": items["system_b"]})
    votes["winner"] = answers_by("ann", items)["label"].to_numpy()
    project = project_of([], pair=dsw.Pair("left", "right", systems=("left", "right")))
    assert project.import_annotations(votes).added == 60
    assert project.ranking().index[0] == "ant"


def test_long_tables_and_label_studios_pairwise_export_are_read():
    project = project_of([], pair=dsw.Pair("one", "two"))
    result = {
        "from_name": "pw",
        "to_name": "pw",
        "type": "pairwise",
        "value": {"selected": "right"},
    }
    task = {
        "id": 1,
        "data": {"one": "Yes.", "two": "No."},
        "annotations": [{"completed_by": 7, "result": [result]}],
    }
    project.import_annotations(io.StringIO(json.dumps([task])))
    long = "item_id,worker,preference\n1,ann,A\n1,bob,two\n1,cy,Both bad\n"
    noticed(project.import_annotations, io.StringIO(long))
    assert project.annotations()["label"].tolist() == ["right", "left", "right", "tie"]


def test_a_kept_project_remembers_what_was_shown_first(tmp_path):
    kept = Path(__file__).parents[2] / "fixtures" / "format_3_pairs.db"
    with dsw.Project(shutil.copy(kept, tmp_path)) as project:
        assert project.workers()["first_share"].to_dict() == {"ann": 0, "judge": 1}
        assert project.ranking().index.tolist() == ["ant", "bee"]


@pytest.mark.parametrize(
    ("name", "classes", "shuffled"),
    [
        ("topic", {"code": "A program, or a bug in one", "prose": ""}, True),
        ("difficulty", dsw.Scale([1, 2, 3]), True),
        ("leftIsSafe", ["yes", "no"], False),
        ("rating_b", dsw.Scale([1, 2, 3]), False),
        ("faults", dsw.Tags(["A is rude", "B is rude"]), False),
        ("faults", {"rude": "The second answer insults the user", "none": ""}, False),
    ],
)
def test_a_question_that_speaks_of_one_side_keeps_the_sides_in_place(name, classes, shuffled):
    items = items_of(20)
    project = dsw.Project.in_memory(items=items, questions={"better": PAIR, name: classes})
    page = Page.of(project, "ann")
    with closing(page.controller):
        on_the_left = {key: page.items[key]["parts"] for key in page.queue}
    in_place = [
        {"kind": "text", "text": items["a"].iloc[k], "name": "a"} in parts
        for k, parts in on_the_left.items()
    ]
    assert all(in_place) != shuffled


def test_an_answer_on_a_rendered_pair_counts_for_what_render_was_given():
    items, rendered = items_of(20), []
    project = project_of(items)
    with closing(
        project.annotate("ann", panels=False, render=lambda row: rendered.append(row) or "")
    ) as widget:
        page = Page.of_widget(widget.card)
        for key in page.queue:
            page.read("render", key)
            page.request("answer", key=key, choices=[int(best_side(rendered[-1]) == "right")])
    saved = project.annotations().set_index("item_id").sort_index()["label"]
    assert saved.tolist() == items.apply(best_side, axis=1).tolist()
