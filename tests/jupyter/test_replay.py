import pandas as pd
import pytest

import ds_widget as dsw
from tests.jupyter.scenes import answers, click, eventually, our_threads, text


@pytest.fixture
def replay():
    replay = dsw.replay(answers(n_items=30))
    yield replay
    replay.close()


def test_it_waits_then_plays_every_row_in_order(replay):
    assert replay.project.annotations().empty
    player = replay.panels["player"]
    click(player, "speed", 500)
    click(player, "play")
    eventually(lambda: "Finished 120 of 120 labels" in text(player))
    played = replay.project.annotations()[["item_id", "worker", "label"]]
    assert played.to_numpy().tolist() == answers(n_items=30).to_numpy().tolist()
    assert not replay.playing


def test_a_pause_holds_until_play(replay):
    replay.speed = 5
    replay.play()
    eventually(lambda: replay.position > 0)
    click(replay.panels["player"], "pause")
    position = replay.position
    replay._tick()
    replay.step(2)
    assert replay.position == len(replay.project.annotations()) == position + 2


def test_closing_while_it_plays_leaves_no_thread():
    threads = our_threads()
    replay = dsw.replay(answers(), speed=1)
    replay.play()
    replay.close()
    eventually(lambda: our_threads() <= threads)


def test_a_missing_label_is_no_vote_and_task_names_the_items():
    frame = answers(n_items=2).rename(columns={"item_id": "task"})
    frame.loc[frame["task"] == 1, "label"] = None
    frame.loc[0, "label"] = "emu"
    replay = dsw.replay(frame, items={0: "first", 1: "second"})
    replay.step(100)
    assert replay.project.consensus()["n_annotations"].tolist() == [4, 0]
    replay.close()


@pytest.mark.parametrize(
    ("frame", "options", "words"),
    [
        (answers().iloc[:0], {}, "nothing to replay"),
        (answers().drop(columns="worker"), {}, "no 'worker' column"),
        (answers(), {"speed": 0}, "speed is 0"),
        (answers(), {"items": ["only one"]}, "items= lacks 1, 2"),
        ("labels.csv", {}, "read_annotations"),
    ],
)
def test_bad_input_is_refused_before_anything_plays(frame, options, words):
    with pytest.raises(dsw.InputError, match=words):
        dsw.replay(frame, **options)


def test_a_finished_replay_starts_again(replay):
    heard = []
    replay.on_annotation(heard.append)
    replay.step(120)
    replay.selected_worker, replay.speed = "ann", 500
    eventually(lambda: len(heard) == 120 and "Finished" in text(replay))
    click(replay.panels["player"], "restart")
    eventually(lambda: len(heard) == 240)
    assert len(replay.project.annotations()) == 120
    replay.restart()
    assert (replay.position, replay.selected_worker, replay.progress["annotations"]) == (0, None, 0)
    assert "No labels yet" in text(replay.panels["workers"])


@pytest.mark.parametrize(
    ("columns", "content"),
    [
        ([], {"content": ""}),
        (["text", "batch", "score"], {"content": "text of 1"}),
        (["text", "title"], {"text": "text of 1", "title": "title"}),
    ],
)
def test_the_frames_text_is_the_items_content_and_its_notes_and_times_are_played(columns, content):
    frame = answers(n_items=2)
    extra = {
        "text": ("text of " + frame["item_id"].astype(str)).where(frame["worker"] != "ann"),
        "title": "title",
        "batch": frame["worker"],
        "score": 0.5,
    }
    seconds = pd.Series([2, "soon", -1, None] * 2)
    replay = dsw.replay(frame.assign(**{c: extra[c] for c in columns}, note="hm", seconds=seconds))
    replay.step(8)
    assert replay.project.items().loc[1].to_dict() == content
    played = replay.project.annotations()
    assert (set(played["note"]), played["seconds"].dropna().tolist()) == ({"hm"}, [2, 2])
    replay.close()
