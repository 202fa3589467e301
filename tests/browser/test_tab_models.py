"""From a table to two compared prompts, with no code."""

import json

from playwright.sync_api import expect

from tests.llm_server import api, completion  # noqa: F401 (a fixture)

KEY = "sk-secret-4711"


def answer(request):
    """It knows a refund for what it is only once it has been told."""
    system, item = (message["content"] for message in request["messages"])
    label = "billing" if "Refund" in item and "Refunds are billing" in system else "bug"
    return completion(json.dumps({"rationale": f"It reads like {label}", "label": label}))


def test_a_second_prompt_is_compared_and_put_to_work_and_the_key_is_nowhere(lab, api):  # noqa: F811
    api.replies.append(answer)
    rows = [f"{n},It crashes {n},bug\n{n + 4},Refund {n},billing\n" for n in range(4)]
    (lab.folder / "t.csv").write_text("".join(["id,text,true_label\n", *rows, "9,Refund now,\n"]))
    screen = lab.screen
    lab.label_these("t.csv")
    screen.get_by_label("Import the labels in").check()
    expect(screen).to_contain_text("8 added")
    lab.create_project()

    lab.button("Settings").click()
    lab.button("Models").click()
    screen.get_by_text("Another server").click()
    screen.get_by_label("Address", exact=True).fill(api.url)
    screen.get_by_label("Key", exact=True).fill(KEY)
    screen.get_by_label("Model", exact=True).fill("small")
    expect(screen).to_contain_text(f"each item's 'text' to {api.url}")
    assert api.requests == []
    lab.button("Try it on 3 items").click()
    expect(screen).to_contain_text("It reads like bug")
    lab.button("Score it on 8 settled items").click()
    expect(screen).to_contain_text("50% of 8")
    lab.button("Mistakes of small").click()
    expect(screen).to_contain_text("small is wrong on 4 settled items")

    screen.get_by_label("Instructions").fill("Refunds are billing.")
    expect(screen.get_by_label("Name of this version")).to_have_value("small v2")
    lab.button("Score it on 8 settled items").click()
    expect(screen).to_contain_text("100% of 8")
    expect(screen).to_contain_text("-50 points")
    lab.button("Label the items").click()
    expect(screen).to_contain_text("At work")

    assert set(api.keys) == {f"Bearer {KEY}"} and "true_label" not in json.dumps(api.requests)
    expect(screen.get_by_label("Key", exact=True)).to_have_value("")
    assert KEY not in lab.page.content()
    files = [path for path in lab.server.folder.rglob("*") if path.is_file()]
    assert lab.server.folder / "server.log" in files and lab.folder / "t.dsw" in files
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []
    assert api.url.encode() not in (lab.folder / "t.dsw").read_bytes()
