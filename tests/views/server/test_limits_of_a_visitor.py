"""A visitor answers the items that they are dealt, under their own name, and can do no more."""

import json
import re
import time
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pandas as pd
import pytest
from PIL import Image

import ds_widget as dsw
from ds_widget._state import project_state
from ds_widget._views.server.running import opening_words
from tests.views.server.running import Closed, Visitor


async def test_they_answer_every_kind_of_question_under_their_own_name(serve):
    questions = {"topic": ["a", "b"], "stars": dsw.Scale([1, 2, 3]), "tags": dsw.Tags(["x", "y"])}
    site = serve(1, questions=questions)
    ann = await site.visit("ann")
    assert "takes no name" in (await ann.ask("name", name="bob"))["error"]
    await ann.ask("answer", key=ann.queue["keys"][0], choices=[1, 2, [0, 1]], worker="bob")
    assert site.answers() == [[0, "ann", "b"], [0, "ann", 3], [0, "ann", ("x", "y")]]
    assert not ann.setup["mayRename"]


async def test_they_cannot_run_code(serve, tmp_path):
    site = serve(["<b>a</b><script>alert(1)</script><img src=x onerror=alert(1)>"])
    site.project.set_display(markup="html")
    ann = await site.visit("ann")
    [key], code = ann.queue["keys"], f"open({str(tmp_path / 'ran')!r}, 'w')"
    for op in ("execute", "__class__", "set_gold", "pick"):
        assert (await ann.ask(op, code=code, key=key, question=0))["error"]
    assert (await ann.read("render", key))["error"]
    await ann.ask("answer", key=key, note=code)
    assert site.project.annotations()["note"].tolist() == [code]
    assert not (tmp_path / "ran").exists()
    assert "alert" not in ann.items[key]["parts"][0]["html"]


async def test_they_cannot_reach_an_item_that_they_were_not_dealt(serve):
    site = serve()
    site.project.assign([0, 1], workers="bob")
    ann, bob = await site.visit("ann"), await site.visit("bob")
    for key in (0, 1, -1, 2**53, ann.queue["keys"][0] ^ 1, *bob.queue["keys"][:3]):
        for op in ("answer", "skip", "note", "get"):
            assert re.search("not offered|malformed", (await ann.ask(op, key=key))["error"])
        assert re.search("not offered|malformed", (await ann.read("media", key))["error"])
        await ann.ask("refresh", showing=key)
    for choices in ([-1], [3], [[0, 1]], []):
        assert (await ann.ask("answer", key=ann.queue["keys"][0], choices=choices))["error"]
    assert {ann.text(key) for key in await ann.fresh()} == {f"item {i}" for i in range(2, 20)}
    assert site.saved() == []


async def test_they_cannot_undo_a_colleagues_answer(serve):
    site = serve()
    ann, bob = await site.visit("ann"), await site.visit("bob")
    await bob.ask("answer", key=bob.queue["keys"][0])
    for target in (1, None):
        reply = await ann.ask("undo", target=target, origin=[bob.view, 2])
        assert "nothing to undo" in reply["error"]
    assert site.saved() == ["label"]


async def test_they_see_no_gold_no_ids_and_nothing_of_colleagues(serve):
    site = serve({f"id-{i}": f"item {i}" for i in range(6)}, policy=dsw.Policy(gold_rate=0.5))
    site.project.set_gold("id-0", "billing")
    site.project.record("id-1", worker="bob", label="other", note="whisper")
    ann = await site.visit("ann")
    while keys := await ann.fresh():
        await ann.ask("get", key=keys[0])
        await ann.ask("answer", key=keys[0])
    listed = (await ann.ask("list", start=0))["result"]["items"]
    assert [item["status"] for item in listed] == ["bug"] * 6
    heard = json.dumps(ann.heard).replace(json.dumps(ann.setup["questions"]), "")
    assert re.findall(r'billing|"other|bob|whisper|id-\d|gold|disputed|review\b(?!")', heard) == []


async def test_they_see_nothing_of_an_audit(serve):
    site = serve(4, policy=dsw.Policy(gold_rate=0.5))
    for item in range(4):
        site.project.record(item, worker="bob", label="bug")
    ann = await site.visit("ann")
    audited = site.project.start_audit(2, seed=0)
    for item in audited:  # even an audit answer under their own name stays with the lead
        site.project.record_audit(item, label="billing", worker="ann")
    assert (await ann.ask("list", start=0))["result"]["total"] == 0
    assert "nothing to undo" in (await ann.ask("undo", target=None))["error"]
    for key in list(ann.items):
        assert "given" not in (await ann.ask("get", key=key))["result"]
        await ann.ask("answer", key=key)
    listed = (await ann.ask("list", start=0))["result"]["items"]
    assert [item["status"] for item in listed] == ["bug"] * 4
    heard = json.dumps(ann.heard).replace(json.dumps(ann.setup["questions"]), "")
    assert re.findall(r'billing|bob|audit(?!": false)', heard) == []
    assert site.project.gold()["label"].to_dict() == dict.fromkeys(audited, "billing")


async def test_nothing_tells_a_gold_check_from_another_item(serve):
    site = serve(16, policy=replace(dsw.Policy.solo(), gold_rate=0.25))
    for item in range(4):
        site.project.set_gold(item, "bug")
    site.project.edit_items({0: "item 0 "})
    ann, bob = await site.visit("ann"), await site.visit("bob")
    assert not ann.items.keys() & bob.items.keys()
    bob.socket.close()
    order, progress = [], []
    while keys := await ann.fresh():
        order.append(keys[0])
        progress.append(ann.queue["progress"])
        assert "error" not in await ann.ask("answer", key=keys[0])
    assert {ann.text(key).strip() for key in order} == {f"item {i}" for i in range(16)}
    assert progress == [{"answered": n, "skipped": 0, "remaining": 16 - n} for n in range(16)]
    assert min(order) > 10**6
    assert sorted(order) != sorted(order, key=lambda key: int(ann.text(key).split()[1]))
    assert {tuple(item) for item in ann.items.values()} == {("key", "parts", "edition")}
    assert len({item["edition"] for item in ann.items.values()}) == 16


async def test_the_turns_of_checks_differ_by_link_and_the_queue_does_not_show_them(serve):
    site = serve(100, policy=dsw.Policy(gold_rate=0.1))
    for item in range(20):
        site.project.set_gold(item, "bug")
    turns = set()
    for worker in ("ann", "bob", "cat", "dan"):
        visitor, checks, shapes = await site.visit(worker), [], set()
        for _ in range(15):
            keys = await visitor.fresh()
            assert keys[2:] == sorted(keys[2:])
            checks.append(int(visitor.text(keys[0]).split()[1]) < 20)
            reply = await visitor.ask("skip", key=keys[0], showing=keys[1])
            shapes.add((*reply, reply["result"]))
        assert sum(checks) == 6  # two in five, for a newcomer
        assert len(shapes) == 1
        turns.add(tuple(checks))
    assert len(turns) > 1


def pictures(tmp_path, *names):
    (tmp_path / "project").mkdir(exist_ok=True)
    paths = [tmp_path / "project" / name for name in names]
    for path in paths:
        Image.new("RGB", (8, 8), "red").save(path)
    return paths


async def test_they_cannot_read_a_hidden_column(serve, tmp_path):
    photo, scan = pictures(tmp_path, "truth-cat.png", "scan.png")
    site = serve(
        pd.DataFrame({"text": ["hi"], "photo": [photo], "scan": [scan], "pay": ["salary"]})
    )
    site.project.set_display(columns=["text", "photo"])
    ann = await site.visit("ann")
    [key] = ann.queue["keys"]
    assert (await ann.read("media", key, column="photo"))["result"]["mime"] == "image/png"
    assert ann.media == photo.read_bytes()
    for column in ("scan", "pay", None, "../p.dsw", str(scan)):
        assert (await ann.read("media", key, column=column))["error"]
    await ann.ask("answer", key=key)
    await ann.ask("list", start=0)
    assert re.findall("salary|pay|scan|truth", json.dumps(ann.heard)) == []


async def test_a_column_that_is_hidden_later_leaves_an_open_page(serve, tmp_path):
    [scan] = pictures(tmp_path, "scan.png")
    site = serve(pd.DataFrame({"text": ["hi", "ho"], "scan": [scan] * 2}))
    ann = await site.visit("ann")
    key, seen = ann.queue["keys"][0], dict(ann.items)
    assert "error" not in await ann.read("media", key, column="scan")
    site.project.set_display(columns="text")
    await ann.until(lambda message: message.get("state", {}).get("setup"))
    assert [part["name"] for item in ann.items.values() for part in item["parts"]] == ["text"] * 2
    assert "error" in await ann.read("media", key, column="scan")
    assert "error" not in await ann.ask("answer", key=key, edition=seen[key]["edition"])
    said = " ".join(text for text, _ in opening_words(site.project._session, [("::1", 80)]))
    assert "see the columns 'text'. Hidden from them: 'scan'." in said


async def test_they_learn_that_their_answer_was_settled_but_not_how(serve):
    site = serve(1)
    ann = await site.visit("ann")
    [key] = ann.queue["keys"]
    await ann.ask("answer", key=key)
    site.project.set_gold(0, "billing")
    assert "lead has settled" in (await ann.ask("get", key=key))["result"]["settled"]
    outcome = (await ann.ask("answer", key=key, choices=[2]))["result"]
    assert ("lead has settled" in outcome["notice"], outcome["offer"]) == (True, None)
    assert "cannot settle" in (await ann.ask("settle", key=key))["error"]
    assert site.project.gold()["label"].tolist() == ["billing"]
    heard = json.dumps(ann.heard).replace(json.dumps(ann.setup["questions"]), "")
    assert "billing" not in heard


async def test_a_missing_or_outside_file_is_refused_with_no_path(serve, tmp_path, caplog):
    gone, swapped = pictures(tmp_path, "gone.png", "swapped.png")
    site = serve([gone, swapped])
    swapped.rename(tmp_path / "outside.png")
    swapped.symlink_to(tmp_path / "outside.png")
    gone.unlink()
    ann = await site.visit("ann")
    for key in ann.queue["keys"]:
        assert "cannot show this part" in (await ann.read("media", key))["error"]
    assert re.findall(r"\.png|media=", json.dumps(ann.heard)) == []
    assert "gone.png is missing" in caplog.text


async def test_no_message_speaks_of_a_kernel_a_call_or_a_path(serve, tmp_path):
    site = serve(1)
    ann = await site.visit("ann")
    [key], file = ann.queue["keys"], tmp_path / "project" / "p.dsw"
    file.rename(tmp_path / "away.dsw")
    answer = ann.command("answer", key=key)
    [reply] = await ann.send(answer)
    assert reply["retry"]
    assert reply["error"] == "The server cannot reach the project just now."
    (tmp_path / "away.dsw").rename(file)
    assert "error" not in (await ann.send(answer))[0]
    assert await ann.fresh() == []
    assert ann.queue["ending"]["title"] == "All done on your side"
    forbidden = rf"kernel|\bcell|notebook|project\.\w|dsw|{re.escape(str(tmp_path))}"
    assert re.findall(forbidden, json.dumps(ann.heard)) == []
    assert site.saved() == ["label"]


async def test_a_revoked_link_stops_on_an_open_page_and_opens_no_other(serve):
    site = serve()
    ann, idle, bob = [await site.visit(name) for name in ("ann", "ann", "bob")]
    site.project.revoke("ann")
    with pytest.raises(Closed, match=r"4401.*revoked"):
        await ann.socket.write_message(json.dumps(ann.command("skip", key=ann.queue["keys"][0])))
        await ann.until(lambda _: False)
    with pytest.raises(Closed, match="4401"):
        await idle.until(lambda _: False)
    with pytest.raises(Closed, match="4401"):
        await ann.connect()
    await bob.ask("answer", key=bob.queue["keys"][0])
    assert site.saved() == ["label"]


async def test_a_link_that_has_expired_stops_and_is_no_longer_listed(serve, monkeypatch):
    site, day = serve(), timedelta(days=1)
    for wrong in (7, -day, day * 10_000):
        with pytest.raises(dsw.InputError, match="how long the link is to work"):
            site.project.invite("ann", expires=wrong)
    ann = await Visitor(site.project.invite("ann", url=site.server.url, expires=day)).connect()
    bob, links = await site.visit("bob"), site.project.invitations()
    assert (links["expires"] - links["invited"]).dt.round("s").tolist() == [day, pd.NaT]
    await ann.ask("answer", key=ann.queue["keys"][0])
    later = SimpleNamespace(time=lambda: time.time() + day.total_seconds())
    monkeypatch.setattr(project_state, "time", later)
    with pytest.raises(Closed, match=r"4401.*expired"):
        await ann.ask("answer", key=ann.queue["keys"][1])
    with pytest.raises(Closed, match=r"4401.*expired"):
        await ann.connect()
    assert "error" not in await bob.ask("skip", key=bob.queue["keys"][0])
    assert (site.saved(), site.project.invitations().index.tolist()) == (["label", "skip"], ["bob"])


async def test_nothing_in_the_log_serves_as_a_token(serve):
    site = serve()
    link = site.link("ann")
    stored = json.loads(site.project.events()["detail"].iloc[-1]).values()
    for token in ("", "ann", link[-43:-1], *stored):
        visitor = Visitor(f"{site.server.url}#{token}")
        with pytest.raises(Closed, match="4401"):
            await visitor.connect()
        assert visitor.heard == []
