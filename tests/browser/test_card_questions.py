"""A scale, tags and several questions on the card, by keyboard and by mouse."""

import pytest
from playwright.sync_api import expect

from tests.browser.card_page import CardPage
from tests.browser.conftest import IMPORTS

SEVERAL = """None, questions={
    "topic": ["bug", "billing"], "areas": dsw.Tags(["ui", "api"]), "stars": dsw.Scale(range(1, 6))
}"""
CARD = "project = make(20, {}); project.annotate('ann', panels=False)"


def labels(card):
    """Wait until all is saved, and return each answered item's labels, in the questions' order."""
    by_item = {}
    for item, label in card.answers():
        by_item.setdefault(item, []).append(label)
    return list(by_item.values())


def marked(card):
    return card.root.locator(".dswc-class:is([aria-current], [aria-pressed=true]) .dswc-class-name")


def test_each_kind_is_labelled_by_keyboard_through_a_restart(open_notebook):
    kinds = ["dsw.Scale(range(5))", "dsw.Tags(['ui', 'api', 'docs'])", SEVERAL]
    before = [["0", "4"], ["3", "1", "Enter", "Enter", "2"], ["2", "1", "Enter", "5", "1", "2"]]
    after = [["2"], ["Enter"], ["Enter", "3"]]
    expected = [
        [[0], [4], [2]],
        [[["ui", "docs"]], [[]], [["api"]]],
        [["billing", ["ui"], 5], ["bug", ["api"], 3]],
    ]
    cells = [
        f"os.chdir(HOME); os.makedirs('{at}', exist_ok=True); os.chdir('{at}'); {CARD.format(kind)}"
        for at, kind in enumerate(kinds)
    ]
    notebook = open_notebook(IMPORTS, *cells)

    def show_whole(cell):
        card = CardPage.show(notebook, cell)
        card.root.evaluate("card => card.scrollIntoView()")
        return card

    notebook.run(0)
    for at, keys in enumerate(before):
        card = show_whole(at + 1)
        card.press(*keys)
        expect(card.saved).to_have_text("Choices not saved yet" if at else "All saved")
    notebook.restart()
    notebook.execute(f"import os; os.chdir({str(notebook.folder)!r})")
    notebook.run(0)
    for at, keys in enumerate(after):
        card = show_whole(at + 1)
        card.press(*keys)
        assert labels(card) == expected[at]
        card.press("u")
        card.notebook.wait_for(f"project.annotations().item_id.nunique() < {len(expected[at])}")
        expect(card.root).to_contain_text("Undone")
        assert labels(card) == expected[at][:-1]
    assert notebook.sources()[1:] == [("code", cell) for cell in cells]


@pytest.mark.parametrize(
    ("steps", "keys", "expected"),
    [
        ("range(11)", "1 0 0 7 1 Enter 1 5 1 Escape 0", [10, 0, 7, 1, 0]),
        ("range(-2, 3)", "- 2 2 0", [-2, 2, 0]),
        ("['poor', 'fair', 'good']", "3 1", ["good", "poor"]),
    ],
)
def test_steps_lie_in_a_row_and_are_typed_as_they_read(show, steps, keys, expected):
    card = show(CARD.format(f"dsw.Scale({steps})"))
    tops = card.root.locator(".dswc-class").evaluate_all("all => all.map(b => b.offsetTop)")
    assert len(set(tops)) == 1
    card.press(*keys.split())
    assert labels(card) == [[step] for step in expected]


def test_many_tags_are_found_by_typing_or_clicked(show):
    card = show(CARD.format("dsw.Tags([*'abcdefghij', 'speed', 'sound'])"))
    card.painted()
    card.page.keyboard.type("sou\nsp\n2")
    expect(marked(card)).to_have_text(["b", "speed", "sound"])
    card.press("Enter")
    for name in ("j", "a", "j", "Confirm: a", "None of these"):
        card.painted()
        card.button(name).click()
    assert labels(card) == [[["b", "speed", "sound"]], [["a"]], [[]]]


def test_a_worker_goes_back_a_question_and_later_changes_one_answer(show):
    card = show(CARD.format(SEVERAL))
    card.press("1", "2", "Enter", "ArrowUp", "ArrowUp", "2", "1", "Backspace", "Enter", "4")
    assert labels(card) == [["billing", ["api"], 4]]
    card.press("1", "h")
    expect(card.root.locator(".dswc-row")).to_contain_text("billing · api · 4")
    card.press("Enter")
    expect(marked(card)).to_have_text(["billing", "api", "4"])
    card.press("Enter", "1", "Enter", "Enter")
    expect(marked(card)).to_have_text(["bug"])
    card.notebook.execute("project.question('topic').rename_class('bug', 'fault')")
    expect(marked(card)).to_have_text(["fault"])
    for name in ("None of these", "2"):
        card.painted()
        card.button(name).click()
    assert labels(card) == [["billing", ["ui", "api"], 4], ["fault", [], 2]]


def test_review_goes_through_the_questions_by_keyboard(show):
    card = show(
        f"project = make(1, {SEVERAL}, policy=dsw.Policy(max_labels=2))\n"
        "project.record(0, worker='x', label={'topic': 'bug', 'areas': ['ui'], 'stars': 1})\n"
        "project.record(0, worker='y', label={'topic': 'billing', 'areas': [], 'stars': 5})\n"
        "project.question('areas').review()"
    )
    expect(card.button("areas: 1 to review")).to_have_attribute("aria-pressed", "true")
    card.press("1", "2", "Enter")
    expect(card.item).to_contain_text("Still to review: 1 in “topic”, 1 in “stars”")
    card.press("q")
    expect(card.classes).to_have_count(5)
    card.press("3")
    expect(card.button("Review “topic”")).to_be_visible()
    card.press("Enter")
    expect(card.classes).to_have_count(2)
    card.press("2")
    expect(card.item).to_contain_text("Nothing left to review")
    assert card.notebook.evaluate("project.gold()['label'].tolist()") == [
        "billing",
        ["ui", "api"],
        3,
    ]


def test_an_enter_after_a_whole_number_does_not_answer_the_tags_that_follow(show):
    card = show(CARD.format("None, questions={'n': dsw.Scale(range(11)), 't': dsw.Tags(['a'])}"))
    card.painted()
    card.root.evaluate(
        """card => {
            for (const key of ["1", "0", "Enter"]) {
                card.dispatchEvent(new KeyboardEvent("keydown", {key}));
            }
        }"""
    )
    card.press("1", "Enter")
    assert labels(card) == [[10, ["a"]]]


def test_a_long_item_and_the_question_that_has_the_keys_stay_in_view(show):
    questions = "{f'q{i}': [*'abcdefghijkl'] if i == 5 else ['y', 'n'] for i in range(12)}"
    card = show(
        f"project = make(['A long text. ' * 900, 'short'], None, questions={questions})\n"
        "project.annotate('ann')"
    )
    for at in range(12):
        for part in (card.item, card.root.locator(".dswc-asked")):
            expect(part).to_be_in_viewport(ratio=0.95)
        card.press(*["k", "Enter"] if at == 5 else "2")
    assert labels(card) == [[*"nnnnnknnnnnn"]]
