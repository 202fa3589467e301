"""Every kind of item, and what users wrote staying text."""

import base64
import wave
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
MARKUP = "Ann <ann@example.com> <b>hi</b><img src=x onerror=window.ran=1>"
FILM = """async () => {
    const canvas = Object.assign(document.createElement("canvas"), {width: 320, height: 180});
    const recorder = new MediaRecorder(canvas.captureStream(), {mimeType: "video/webm"});
    const pieces = [];
    recorder.ondataavailable = ({data}) => pieces.push(data);
    recorder.start(50);
    while (pieces.filter(piece => piece.size).length < 4) {
        canvas.getContext("2d").fillRect(0, 0, 300 * Math.random(), 180);
        await new Promise(requestAnimationFrame);
    }
    recorder.stop();
    return btoa(String.fromCharCode(...new Uint8Array(await new Blob(pieces).arrayBuffer())));
}"""


def card_of(show, items, options=""):
    return show(f"project = make({items}); project.annotate('ann', panels=False, {options})")


@pytest.fixture
def folder(show, shared_notebook):
    return Path(shared_notebook.evaluate("os.getcwd()"))


def test_markup_stays_text_in_an_item_a_class_a_worker_and_a_note(show):
    card = show(
        f"""
        text = {MARKUP!r}
        project = make({{2**53 + 1: text, 2**53: "other"}}, {{text: text, "b": ""}})
        project.record(2**53 + 1, worker=text + "2", label=text, note=text)
        project.annotate(text, panels=False, show_answers=True)
        """
    )
    expect(card.item).to_have_text(MARKUP)
    expect(card.root.get_by_role("cell", name=MARKUP)).to_have_count(3)
    for key in "g?1h":
        card.press(key)
        card.painted()
        expect(card.root.locator("b, img")).to_have_count(0)
    expect(card.root.locator(".dswc-row")).to_have_text(MARKUP * 2)
    assert card.answers(["item_id", "worker"])[-1] == [2**53 + 1, MARKUP]
    assert card.page.evaluate("window.ran") is None


@pytest.mark.parametrize(("markup", "text"), [("markdown", "**bold**"), ("html", "<b>bold</b>")])
def test_markup_is_shown_when_asked_for_but_never_runs(show, markup, text):
    text += "<script>window.ran=1</script><p onclick='window.ran=1'>[a](javascript:ran=1)</p>"
    card = card_of(show, [text], f"markup={markup!r}")
    expect(card.item.locator("strong, b")).to_have_text("bold")
    expect(card.item.locator("script, [onclick], a")).to_have_count(0)


def test_a_row_shows_the_chosen_columns_and_long_text_scrolls_from_the_right(show):
    row = {"secret": "hidden", "b": "שלום עולם " * 2000, "a": 2**60}
    card = card_of(show, f"pd.DataFrame([{row}])", "columns=['a', 'b']")
    expect(card.item.locator(".dswc-column")).to_have_text(["a", "b"])
    expect(card.item).to_contain_text(str(2**60))
    expect(card.item.locator(".dswc-text").last).to_have_css("direction", "rtl")
    card.press("PageDown")
    assert card.item.evaluate("item => item.scrollTop") > 0


def test_images_of_every_source_are_shown(show, server, folder):
    for name in ["a.png", "b.tiff"]:
        Image.new("RGB", (300, 40)).save(folder / name)
    (folder / "c.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>')
    url = f"{server.url}kernelspecs/python3/logo-64x64.png"
    items = f"""[
        "a.png", pathlib.Path("b.tiff"), "c.svg", pathlib.Path("a.png").read_bytes(),
        __import__("PIL.Image").Image.new("L", (50, 9)), np.zeros((8, 28)), {url!r},
        np.random.default_rng(0).integers(256, size=(900, 1000, 3), dtype="uint8"),
    ]"""
    card = card_of(show, items)
    for width in [300, 300, 7, 300, 50, 28, 64, 1000]:
        expect(card.item.locator("img")).to_have_js_property("naturalWidth", width)
        card.press("1")
    assert len(card.answers()) == 8


def test_sound_and_film_play_on_space(show, shared_notebook, folder):
    with wave.open(str(folder / "a.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    (folder / "b.webm").write_bytes(base64.b64decode(shared_notebook.page.evaluate(FILM)))
    card = card_of(show, ["a.wav", "b.webm"])
    for kind in ["audio", "video"]:
        player = card.item.locator(kind).element_handle()
        card.press(" ")
        card.page.wait_for_function("player => player.played.length", arg=player)
        card.press("1")
    assert len(card.answers()) == 2


def test_a_missing_or_broken_file_says_so_and_can_be_skipped(show, folder):
    (folder / "broken.jpg").write_text("no picture")
    card = card_of(show, ["gone.png", "broken.jpg", "fine"])
    for message in ["gone.png is missing", "damaged"]:
        expect(card.item).to_contain_text(message)
        card.press("s")
    expect(card.item).to_have_text("fine")


def test_render_shows_whatever_ipython_can(show):
    card = show(
        """
        from IPython.display import Markdown
        from matplotlib.figure import Figure

        views = [
            lambda: pd.DataFrame({"price": [3]}),
            lambda: Markdown("*leaning*"),
            lambda: ipywidgets.IntSlider(),
            lambda: Figure().subplots(),
            lambda: 1 / 0,
        ]
        project = make(list(range(5)))
        project.annotate("ann", panels=False, render=lambda i: views[i]())
        """
    )
    for selector in ["th:text('price')", "em:text('leaning')", ".widget-slider", "img"]:
        expect(card.item.locator(selector)).to_be_visible()
        card.press("1")
    expect(card.item).to_contain_text("render raised ZeroDivisionError")
    assert len(card.answers()) == 4


def test_many_images_leave_neither_widgets_nor_pictures_behind(show):
    card = card_of(show, "[np.full((8, 8), i, 'uint8') for i in range(150)]")
    widgets = "len(ipywidgets.widgets.widget._instances)"
    before = card.notebook.evaluate(widgets)
    first = card.item.locator("img").get_attribute("src")
    card.press(*"1" * 70)
    assert len(card.answers()) == 70
    assert card.notebook.evaluate(widgets) == before
    loads = (
        """url => Object.assign(new Image(), {src: url}).decode().then(() => true, () => false)"""
    )
    assert card.page.evaluate(loads, card.item.locator("img").get_attribute("src"))
    assert card.notebook.our_errors() == []
    assert not card.page.evaluate(loads, first)
    card.notebook.errors.clear()  # the browser reports that failed load


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_axe_finds_no_serious_fault(show, shared_notebook, theme):
    assert AXE.exists(), "axe-core is missing: run `npm ci`"
    shared_notebook.page.add_script_tag(path=AXE)
    shared_notebook.set_theme(theme)
    setup = """
project = make([{"a": "text", "b": np.eye(8)}] * 3, {f"c{i}": "What it is" for i in range(%d)})
project.set_guidelines("See [this](https://example.com).")
for worker, label in [("x", "c0"), ("y", "c1")]:
    project.record(0, worker=worker, label=label, note="Why")
"""
    several = """
project = make(3, None, questions={"n": dsw.Scale(range(11)), "t": dsw.Tags(["a", "b"])})
"""
    scenes = [
        (setup % 3, "project.annotate('ann', panels=False)", ["1", "h", "g", "?", "n"]),
        (setup % 3, "project.annotate(panels=False)", ["a"]),
        (setup % 12, "project.review()", ["c", "Enter"]),
        (several, "project.annotate('ann', panels=False)", ["1", "0", "2"]),
        (several, "project.review()", ["q"]),
    ]
    for project, widget, keys in scenes:
        card = show(f"os.chdir(tempfile.mkdtemp(dir=HOME)){project}{widget}")
        for key in keys:
            card.press(key)
            card.painted()
            faults = card.root.evaluate("async card => (await axe.run(card)).violations")
            serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
            assert [(f["id"], f["nodes"][0]["html"], f["nodes"][0]["any"]) for f in serious] == []
