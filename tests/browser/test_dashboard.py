"""The dashboard and the replay. One page and one kernel serve all of these tests."""

import textwrap
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import PANEL, until

MARKUP = "<img src=x onerror=alert(1)><b>{}</b>"
WORKER, CLASS, ITEM, NOTE = (MARKUP.format(word) for word in ("w", "c", "i", "n"))

SETUP = f"""
import threading, time
import numpy as np, pandas as pd
import ds_widget as dsw

classes = ["cat", "dog", {CLASS!r}]
rng = np.random.default_rng(0)
skill = {{"ann": 0.95, "bob": 0.8, {WORKER!r}: 0.7, "rand": 0}}
guess = lambda item, knows: rng.integers(3) if knows else item // 3 % 3  # never lucky
answers = pd.DataFrame(
    [
        (item, worker, classes[item % 3 if rng.random() < knows else guess(item, knows)])
        for item in range(90)
        for worker, knows in skill.items()
    ]
    + [(0, f"extra {{n}}", "cat") for n in range(8)],
    columns=["item_id", "worker", "label"],
)
items = {{item: f"text {{item}}" for item in range(99)}} | {{99: {ITEM!r}}}
project = dsw.Project("crowd.db", items=items, classes=classes)
project.record_many(answers)
project.record(99, worker={WORKER!r}, label={CLASS!r}, note={NOTE!r});
"""
BOARD = "board = project.dashboard()\nboard"


@pytest.fixture(scope="module")
def lab(server):
    with server.open(SETUP, BOARD, "pass", viewport=(1400, 2200)) as notebook:
        notebook.run_all()
        yield notebook


@pytest.fixture
def page(lab):
    yield lab.page
    expect(lab.page.locator(".dsw-problem")).to_have_text([])
    assert lab.our_errors() + lab.outside_requests == []


def row(page, name):
    return page.locator(".dsw-workers .dsw-row").filter(has_text=name)


def hover_for(mark, words):
    """A chart that is still settling moves from under the pointer, so hover until it holds."""
    tip = mark.page.locator(".dsw-tip")

    def shows():
        mark.page.mouse.move(0, 0)
        mark.hover()
        mark.page.wait_for_timeout(300)
        return any(words in text for text in tip.all_inner_texts())

    until(shows, f"a tooltip with {words!r}")
    expect(tip.locator("img, b")).to_have_count(0)


def test_a_click_on_a_worker_selects_them_in_every_panel(lab, page):
    row(page, "bob").click()
    expect(page.locator(".dsw-confusion .dsw-title")).to_contain_text("bob")
    expect(page.locator(".dsw-history .dsw-chip[aria-pressed=true]")).to_have_text("bob")
    expect(page.locator(".dsw-history")).to_contain_text("Band: 95% interval")
    assert lab.evaluate("board.selected_worker") == "bob"

    row(page, "ann").press("Enter")
    expect(row(page, "ann")).to_have_attribute("aria-pressed", "true")
    expect(row(page, "ann")).to_be_focused()


def test_a_flag_on_a_line_and_a_cell_of_agreement_select_their_worker(lab, page):
    flag = page.locator(".dsw-history .dot").last
    hover_for(flag, "Flagged as guessing")
    flag.click()
    lab.wait_for("board.selected_worker == 'rand'")
    pair = page.locator(".dsw-agreement .heatmapcell").nth(1)
    hover_for(pair, "Cohen's kappa")
    pair.click()
    lab.wait_for("board.selected_worker == 'ann'")


def test_recent_redraws_the_lines(page):
    line = page.locator(".dsw-history .curve .line").nth(1)
    overall = line.get_attribute("d")
    page.get_by_role("button", name="Recent").click()
    expect(line).not_to_have_attribute("d", overall)
    page.get_by_role("button", name="Overall").click()


def test_a_cell_lists_its_items_and_an_item_shows_its_answers(lab, page):
    lab.execute("board.selected_worker = 'rand'")
    expect(page.locator(".dsw-confusion .dsw-title")).to_contain_text("rand")
    page.locator(".dsw-confusion .heatmapcell").nth(3).click()
    expect(page.locator(".dsw-cell")).to_contain_text("of class “dog” that rand labelled “cat”")
    entry = page.locator(".dsw-cell .dsw-entry").first
    item = int(entry.locator(".dsw-id").inner_text())
    entry.click()
    expect(page.locator(".dsw-item")).to_contain_text(f"text {item}")
    answer = page.locator(".dsw-item .dsw-entry").filter(has_text="rand")
    expect(answer.locator(".dsw-answer")).to_have_text("cat")
    assert lab.evaluate("[board.selected_cell, board.selected_item]") == [["dog", "cat"], item]


def test_markup_stays_text_in_lists_charts_and_tooltips(page):
    page.locator(".dsw-needs .dsw-row").filter(has_text=ITEM).click()
    for words in (ITEM, WORKER, CLASS, NOTE):
        expect(page.locator(".dsw-item")).to_contain_text(words)
    page.locator(".dsw-item .dsw-entry").click()
    expect(page.locator(".dsw-confusion .dsw-title")).to_contain_text(WORKER)
    hover_for(page.locator(".dsw-confusion .heatmapcell").last, f"Answer: {CLASS}")
    hover_for(page.locator(".dsw-agreement .heatmapcell").nth(2), WORKER)
    expect(page.locator(".dsw-dashboard").locator("img, b")).to_have_count(0)


def test_a_flagged_worker_is_excluded_and_restored(lab, page):
    expect(page.locator(".dsw-workers")).to_contain_text("Guessing. Their answers")
    page.get_by_role("button", name="Exclude rand").click(click_count=2, delay=200)
    expect(row(page, "rand")).to_contain_text("excluded")
    assert lab.evaluate("bool(project.live.workers().loc['rand', 'excluded'])")
    page.get_by_role("button", name="Restore rand").click()
    expect(row(page, "rand")).not_to_contain_text("excluded")


def test_the_search_box_finds_a_worker_who_was_not_shown(lab, page):
    lab.execute("board.selected_worker = None")
    expect(row(page, "extra 7")).to_have_count(0)
    search = page.get_by_placeholder("Search workers")
    search.fill("ra 7")
    expect(page.locator(".dsw-workers .dsw-row")).to_contain_text(["extra 7"])
    search.fill("")
    expect(page.locator(".dsw-workers .dsw-row")).to_have_count(8)


def test_the_button_downloads_the_consensus(lab, page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download consensus").click()
    table = pd.read_csv(download.value.path())
    assert download.value.suggested_filename == "consensus.csv"
    assert table["label"].fillna("").tolist() == lab.evaluate(
        "project.consensus()['label'].fillna('').tolist()"
    )


def test_two_annotators_and_the_dashboard_in_three_kernels(lab, page, open_notebook):
    lab.execute("heard = []; board.on_annotation(heard.append)")
    before = lab.evaluate("board.progress['annotations']")
    opening = f"import ds_widget as dsw\nproject = dsw.Project({str(lab.folder / 'crowd.db')!r})"
    desks = [open_notebook(opening, f"project.annotate({name!r})") for name in ("dee", "eve")]
    for desk in desks:
        desk.run_all()
    # The dashboard's kernel is busy until the file appears.
    busy = "import os\nwhile not os.path.exists('go'): time.sleep(0.05)"
    lab.run(2, busy, wait=False)
    for turn in range(1, 4):
        for desk in desks:
            item = desk.page.locator(".dswc-item")
            expect(item).to_contain_text("t")
            shown = item.inner_text()
            desk.page.locator(".dswc-class").first.click()
            expect(item).not_to_have_text(shown)
            expect(desk.page.locator(".dsw-card")).to_contain_text(f"{turn} answered")

    expect(page.locator(".dsw-number").nth(1)).to_have_text(str(before + 6))
    for desk in desks:
        expect(desk.page.locator(".dsw-workers")).to_contain_text("of 14 shown")
    expect(row(desks[0].page, "dee")).to_contain_text("3 labels")
    (lab.folder / "go").touch()
    lab.wait_for("sorted(a.worker for a in heard) == ['dee'] * 3 + ['eve'] * 3")


def test_running_the_cell_again_closes_the_old_dashboard(lab, page):
    lab.execute("old = board")
    lab.run(1, "board = project.dashboard()\nboard.panels['reliability']")
    expect(page.locator(".dsw-panel")).to_have_count(1)
    expect(page.locator(".dsw-history .dsw-chip").first).to_be_visible()
    assert lab.evaluate("old.comm is None")
    lab.execute("board.close()")
    lab.wait_for("not any(t.name.startswith('ds-widget') for t in threading.enumerate())")


def test_it_docks_beside_the_notebook_and_rests_while_hidden(lab, page):
    lab.run(1, "board = project.dashboard()\nboard.dock()")
    docked = page.locator(".jupyterlab-sidecar .dsw-dashboard")
    expect(docked.locator(".dsw-workers .dsw-row").first).to_be_visible()
    notebook = page.locator(".jp-NotebookPanel").bounding_box()
    assert docked.bounding_box()["x"] >= notebook["x"] + notebook["width"]

    page.locator(".jp-Notebook .jp-InputPrompt").first.click()
    docked.evaluate("el => { el.style.display = 'none'; }")
    lab.wait_for("not any(panel.views for panel in board.panels.values())")
    docked.evaluate("el => { el.style.display = ''; }")
    lab.wait_for("all(panel.views for panel in board.children)")
    lab.execute("board.close()")
    expect(docked).to_have_count(0)


def test_a_replay_plays_pauses_and_changes_speed(lab, page):
    lab.run(1, "replay = dsw.replay(answers, speed=5)\nreplay")
    player = page.locator(".dsw-player")
    expect(player).to_contain_text("0 of 368 labels")
    player.get_by_role("button", name="Play").click()
    expect(page.locator(".dsw-workers .dsw-row")).to_have_count(4)
    player.get_by_role("button", name="Pause").click()
    lab.wait_for("not replay.playing and 0 < replay.position < 368")
    player.get_by_role("button", name="500", exact=True).click()
    player.get_by_role("button", name="Play").click()
    expect(player).to_contain_text("Finished")
    expect(row(page, "rand")).to_contain_text("guessing")
    player.get_by_role("button", name="5", exact=True).click()
    player.get_by_role("button", name="Start again").click()
    expect(player.get_by_role("button", name="Pause")).to_be_visible()
    lab.wait_for("0 < replay.position < 368")


def test_a_lone_worker_goes_solo_and_back_and_gets_the_teams_panels_with_a_colleague(lab, page):
    lone = 'lone = dsw.Project("lone.db", items=items, classes=classes)\nlone.annotate("ann")'
    side = lab.run(1, lone).locator(".dsw-side")
    page.locator(".dswc-class").first.click()
    expect(side.locator(".dsw-pace")).to_contain_text("left, for 99 items")
    expect(side.locator(".dsw-classes .dsw-row").first).to_have_text("cat1100%")
    side.get_by_role("button", name="Let one answer finish an item").click()
    lab.wait_for("lone.policy == dsw.Policy.solo()")
    expect(page.locator(".dsw-card")).to_be_focused()
    side.get_by_role("button", name="Ask for second answers").click()
    lab.wait_for("lone.policy == dsw.Policy()")
    lab.execute("lone.record(50, worker='bob', label='dog')")
    expect(row(page, "bob")).to_contain_text("1 label")
    expect(side.locator(".dsw-pace")).to_have_count(0)


def test_after_quick_answers_the_counts_on_screen_are_those_of_the_download(lab, page):
    quick = """
        quick = dsw.Project("quick.db", items=items, classes=classes, policy=dsw.Policy(3))
        quick.record_many(answers[answers["worker"].isin(["bob", "rand"])])
        display(quick.annotate("ann", panels=False), quick.dashboard())
    """
    lab.run(1, textwrap.dedent(quick))
    summary, item = page.locator(".dsw-summary"), page.locator(".dswc-item")
    expect(summary).to_contain_text("by 2 workers")
    said = """el => new MutationObserver(() => {
        window.saidUpdating ||= el.innerText.includes("Updating");
    }).observe(el, {childList: true, subtree: true, characterData: true})"""
    summary.evaluate(said)
    for _ in range(30):
        shown = item.inner_text()
        number = int(shown.split()[-1]) if shown.startswith("text") else 0
        # A key counts only once its item has been painted.
        page.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")
        page.locator(".dsw-card").press(str(1 + number % 3))
        expect(item).not_to_have_text(shown)
    expect(summary.locator(".dsw-number").nth(1)).to_have_text("210")
    expect(summary).not_to_contain_text("Updating")
    assert page.evaluate("window.saidUpdating")

    on_screen = [part.split() for part in summary.locator(".dsw-key > span").all_inner_texts()]
    with page.expect_download() as download:
        page.get_by_role("button", name="Download consensus").click()
    in_file = pd.read_csv(download.value.path())["status"].value_counts().to_dict()
    assert {status: int(n) for n, status in on_screen if int(n)} == in_file


def test_the_picker_shows_each_questions_panels_in_the_dashboard_and_the_report(lab, page):
    scenes = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r})"
    lab.execute(f"{scenes}\nfrom tests.jupyter.scenes import reviewed\nseveral = reviewed()")
    lab.run(1, "board = several.dashboard()\nboard")
    page.locator(".dsw-tab").filter(has_text="stars").click()
    expect(page.locator(".dsw-leniency .dsw-row").filter(has_text="-0.")).to_contain_text(["harsh"])
    page.locator(".dsw-tab").filter(has_text="mentions").press("Enter")
    expect(page.locator(".dsw-precision .dsw-row")).to_have_count(4)
    expect(page.locator(".dsw-confusion, .dsw-leniency")).to_have_count(0)
    page.locator(".dsw-mistakes .dsw-shaded").nth(2).click()
    expect(page.locator(".dsw-cell")).to_contain_text("on which hasty missed “noise”")
    lab.execute("board.question = 'topic'; several.report('several.html')")
    expect(page.locator(".dsw-confusion .heatmapcell")).to_have_count(9)

    with page.context.new_page() as report:
        report.goto((lab.folder / "several.html").as_uri())
        headings = report.locator(".question").filter(visible=True)
        expect(headings).to_have_text(["topic"])
        report.get_by_role("radio", name="stars").check()
        expect(headings).to_have_text(["stars"])
        report.emulate_media(media="print")
        expect(headings).to_have_count(3)


def test_a_dashboard_says_when_its_kernel_has_gone_and_a_saved_one_says_what_to_do(server):
    with server.open(SETUP, "project.dashboard()", "project.annotate('dee')") as notebook:
        page = notebook.page
        notices = page.get_by_text("Not live").filter(visible=True)
        saved = page.get_by_text("Run this cell again to").filter(visible=True)
        for end in notebook.restart, lambda: page.evaluate(f"{PANEL}.sessionContext.shutdown()"):
            notebook.run_all()
            expect(page.locator(".dsw-summary")).to_contain_text("by 12 workers")
            expect(page.locator(".dsw-side .dsw-workers")).to_be_visible()
            expect(notices.or_(saved)).to_have_count(0)
            end()
            expect(notices).to_have_count(2)
        page.evaluate(f"{PANEL}.context.save()")
        page.reload()
        expect(saved).to_have_count(2)
        expect(saved.first).to_contain_text("of 100 items were finished, with 369 labels")
