"""A project stores how its items are shown, and each host has its own advice."""

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._base.advice import PAGE, TAB
from ds_widget._views.card.options import read_options
from ds_widget._views.card.previews import preview_of
from ds_widget._work.labelling.backend import backend_for

ROWS = pd.DataFrame({"text": ["**a**"], "gold": ["bug"]})


def test_the_stored_display_holds_in_another_kernel_unless_arguments_are_given(make):
    make(ROWS).set_display(columns="text", markup="markdown")
    session = make()._session
    stored = read_options(session)
    assert (stored.columns, stored.markup) == (["text"], "markdown")
    given = read_options(session, ["gold"], markup="text")
    assert (given.columns, given.markup) == (["gold"], "text")
    rendered = read_options(session, render=str)
    assert (rendered.columns, rendered.markup) == (["text"], "text")
    assert preview_of(session, 0).text == "**a**"


def test_a_wrong_or_repeated_display_saves_nothing(make):
    project = make(ROWS)
    project.set_display(columns=["text"])
    before = len(project.events())
    project.set_display(columns="text")
    with pytest.raises(dsw.InputError, match="Did you mean 'text'"):
        project.set_display(columns=["txet"])
    with pytest.raises(dsw.InputError, match="'markdown'"):
        project.set_display(markup="rst")
    assert len(project.events()) == before


@pytest.mark.parametrize("advice", [TAB, PAGE])
def test_an_ending_outside_a_notebook_names_no_call(make, advice):
    project = make(1)
    project.record(0, worker="ann", label="bug")
    [session] = project._session.hosted(advice).questions().values()
    lines = " ".join(backend_for(session, "ann").queue(None, 1).ending.lines)
    assert advice.go_solo in lines and "project." not in lines
