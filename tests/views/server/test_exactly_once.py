"""A page sends again whatever had no reply. Each request is saved once, whatever came between."""

import random

import pytest

import ds_widget as dsw
from ds_widget._state import cache
from tests.views.server.running import Visitor


def position(visitor, key):
    return int(visitor.text(key).split()[1])


async def test_a_new_server_takes_answers_to_what_the_old_one_dealt(serve, location):
    site = serve(200, location=location)
    ann = await site.visit("ann")
    keys = ann.queue["keys"][:3]
    await ann.ask("refresh")
    answers = [ann.command("answer", key=key, choices=[n]) for n, key in enumerate(keys)]
    await ann.send(answers[0])
    site.project.prioritize([i for i in range(200) if f"item {i}" not in map(ann.text, keys)])
    site.restart()
    await ann.connect()
    assert not set(keys) & set(ann.queue["keys"])
    assert ["error" in reply for reply in await ann.send(*answers)] == [False] * 3
    labels = zip(keys, ["bug", "billing", "other"], strict=True)
    assert site.answers() == [[position(ann, key), "ann", label] for key, label in labels]
    assert site.saved() == ["label"] * 3


async def test_a_whole_history_that_comes_again_changes_nothing(serve, monkeypatch):
    monkeypatch.setattr(cache, "LARGE", 1)  # the new server starts from the cache of answers
    site = serve()
    ann = await site.visit("ann")
    first, second, third = ann.queue["keys"][:3]
    history = [
        ann.command("answer", key=first),
        ann.command("undo", target=1),
        ann.command("answer", key=first, choices=[1]),
        ann.command("note", key=first, note="Unsure"),
        ann.command("skip", key=second),
        ann.command("answer", key=third),
        ann.command("undo", target=None),
    ]
    await ann.send(*history)
    before = site.saved(), site.answers()
    assert len(before[0]) == len(history)
    site.restart()
    await ann.connect()
    assert [reply.get("error") for reply in await ann.send(*history)] == [None] * len(history)
    reloaded = await Visitor(ann.link.geturl()).connect()
    left = [c | {"view": reloaded.view, "origin": [ann.view, c["seq"]]} for c in history]
    assert [reply.get("error") for reply in await reloaded.send(*left)] == [None] * len(history)
    assert (site.saved(), site.answers()) == before


@pytest.mark.parametrize("seed", range(2))
async def test_any_history_is_saved_once_wherever_the_connection_breaks(serve, seed):
    rng, site = random.Random(seed), serve(40)
    ann = await site.visit("ann")
    keys, standing, kinds, unanswered = list(ann.queue["keys"]), [], [], []
    for _ in range(20):
        op = rng.choice(["answer", "answer", "skip", "undo"] if standing else ["answer"])
        if op == "undo":
            command = ann.command(op, target=standing.pop()["seq"])
        else:
            standing.append(command := ann.command(op, key=keys.pop()))
        kinds.append({"answer": "label", "skip": "skip", "undo": "retract"}[op])
        unanswered.append(command)
        await ann.send(*unanswered[: rng.randint(0, len(unanswered))])
        if rng.random() < 0.3:  # the replies were lost, and the server may have gone too
            if rng.random() < 0.3:
                site.restart()
            await ann.connect()
        elif rng.random() < 0.5:
            await ann.send(*unanswered)
            unanswered = []
    await ann.send(*unanswered)
    assert site.saved() == kinds
    answered = [position(ann, each["key"]) for each in standing if each["op"] == "answer"]
    assert [item for item, *_ in site.answers()] == answered


async def test_an_answer_that_the_lead_withdrew_is_not_saved_again(serve):
    site = serve()
    ann = await site.visit("ann")
    answer = ann.command("answer", key=ann.queue["keys"][0])
    await ann.send(answer)
    site.project.retract(site.project.annotations()["id"].iloc[0])
    await (await ann.connect()).send(answer)
    assert site.answers() == []


async def test_undo_reaches_an_answer_from_before_a_restart(serve):
    site = serve()
    ann = await site.visit("ann")
    first, second = ann.queue["keys"][:2]
    await ann.send(ann.command("answer", key=first), ann.command("answer", key=second))
    site.restart()
    await (await ann.connect()).ask("undo", target=1)
    assert site.answers() == [[position(ann, second), "ann", "bug"]]


async def test_a_kept_answer_means_the_class_that_was_on_screen(serve):
    site = serve(questions={"topic": ["a", "b", "c"], "stars": dsw.Scale([1, 3])})
    ann = await site.visit("ann")
    keys = ann.queue["keys"]
    answers = [ann.command("answer", key=keys[n], choices=[n, 1]) for n in range(3)]
    Visitor.leave_all()
    site.server.stop()
    site.project.question("topic").remove_class("a")
    site.project.question("topic").rename_class("b", "bee")
    site.project.question("stars").add_class(2)
    site.server.start()
    replies = await (await ann.connect()).send(*answers)
    assert "It was removed" in replies[0]["error"]
    assert [label for *_, label in site.answers()] == ["bee", 3, "c", 3]
    forged = await ann.ask("answer", key=keys[0], setup="1" + ann.setup["id"])
    assert "out of date" in forged["error"]
