"""Learning from content, as the set-up screen and the settings offer it."""

import time

import pandas as pd
import pytest

import ds_widget as dsw
from tests.jupyter.tab.test_setup import KIND, create
from tests.work.content.tickets import CLASSES, answers, right, tickets, vectors

TEXTS, TRUTH = tickets(240, telling=0.5)
GIVEN = answers(TRUTH[:160], {"ann": 0.9, "bob": 0.8})


def learns(project):
    return project._session.project.state.features.is_on


@pytest.mark.parametrize("wanted", [False, True])
def test_the_set_up_screen_offers_it(set_up, project, wanted):
    user = set_up(TEXTS.rename("text").to_csv(index_label="id"))
    assert user.shown("learn") is False
    create(user.fill(learn=wanted), "\n".join(CLASSES))
    assert learns(project()) == wanted


def test_tags_get_no_offer_and_a_gap_in_the_numbers_makes_no_file(set_up, folder):
    user = set_up("id,height\na,1.5\nb,\n").fill({"ask.0.classes": "x\ny"}, learn=True, worker="a")
    assert "'b' hold NaN" in user.click("Create the project").text
    assert not (folder / "data.dsw").exists()
    assert "Learn from" not in create(user.fill({KIND: "tags"})).text


def test_the_settings_turn_it_on_and_off_and_say_whether_it_helps(project, settings):
    made = project(items=pd.DataFrame({"text": TEXTS, "size": 1}), classes=CLASSES)
    made.record_many(GIVEN)
    user = settings("Learning")
    assert "It is off" in user.text
    assert (user.shown("from.text"), user.shown("from.size")) == (True, False)
    assert "from" in user.fill({"from.text": False}).click("Turn on").mistakes
    user.fill({"from.text": True}).click("Turn on")
    while "counts in the consensus" not in user.text:
        time.sleep(0.05)
    assert right(made.predictions()["label"], TRUTH[160:]) > 0.8
    assert "It is off" in user.click("Turn off").text
    with pytest.raises(dsw.InputError, match="does not learn"):
        made.predictions()


def test_given_vectors_are_dropped_only_after_a_question(project, settings):
    project(items=TEXTS, classes=CLASSES).learn_from_content(vectors(TRUTH))
    user = settings("Learning").click("Turn off")
    assert learns(project())
    user.click("Turn off")
    assert not learns(project())
    user.click("Turn on")
    assert learns(project())
