"""Spans stay on their words: as they are given, quoted by a model, and moved by an edit."""

import random

import pytest

import ds_widget as dsw
from tests.io.readers.samples import noticed

SPANS = dsw.Spans(["PER", "LOC"])
TEXT = "😀 Ann met Anna in Paris, and Ann saw\nParis Hilton 在北京"


def project_of(content=TEXT, spans=SPANS):
    return dsw.Project.in_memory(items={"a": content}, classes=spans)


def at(words, name="PER", text=TEXT, after=0):
    return (start := text.index(words, after), start + len(words), name)


def held(project):
    return project.annotations()["label"].tolist()


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ([(0, 99, "PER")], "outside its text"),
        ([(-1, 3, "PER")], "outside its text"),
        ([(5, 2, "PER")], "reversed or empty"),
        ([(2, 5, "PER"), (4, 9, "LOC")], "overlap"),
        ([(2, 5, "ORG")], "'ORG'"),
        ([(2.5, 5, "PER")], "whole numbers"),
        ((2, 5, "PER"), "its start, its end and its class"),
        ("PER", r"or \[\] for none"),
    ],
)
def test_a_span_that_cannot_be_is_refused_and_saves_nothing(label, cause):
    project = project_of()
    with pytest.raises(dsw.InputError, match=cause):
        project.record("a", worker="ann", label=label)
    with pytest.raises(dsw.InputError, match=cause):
        project.set_gold("a", label)
    assert held(project) == []


def test_an_item_with_several_texts_needs_the_column():
    row = {"title": "Hi", "body": "Ann left"}
    with pytest.raises(dsw.InputError, match="column='title'"):
        project_of(row).record("a", worker="ann", label=[(0, 2, "PER")])
    project = project_of(row, dsw.Spans(["PER"], column="body"))
    project.label_with(lambda _: [{"text": "left", "label": "PER"}], worker="m")
    assert held(project) == [((4, 8, "PER"),)]


def quoted(*quotations):
    project = project_of()
    reply = {
        "label": [
            {"label": "PER"} | dict(zip(("text", "before"), q, strict=False)) for q in quotations
        ]
    }
    run = noticed(project.label_with, lambda _: reply, worker="m")[0]
    return held(project)[0] if run.labelled else run.failures["problem"][0]


def test_a_quotation_is_placed_only_where_it_can_mean_one_place():
    second = at("Ann", after=20)
    assert quoted(["Ann"], ["Ann"], ["Anna"]) == (at("Ann"), at("Anna"), second)
    assert quoted(["Ann", "Paris, and"], ["北京"]) == (second, at("北京"))
    assert quoted(["Paris"], ["Paris Hilton"]) == (at("Paris"), at("Paris Hilton"))
    assert quoted(["saw Paris"]) == (at("saw\nParis"),)
    assert "fits 2 places" in quoted(["Ann"])
    assert "'Bob' is not in the text" in quoted(["Anna"], ["Bob"])
    assert "more often than the text has it" in quoted(["Anna"], ["Anna"])


def test_an_edit_moves_answers_and_gold_and_withdraws_those_whose_words_changed(tmp_path):
    with dsw.Project(tmp_path / "p.dsw", items={"a": TEXT}, classes=SPANS) as project:
        project.record("a", worker="ann", label=[at("Paris", "LOC")])
        project.record("a", worker="ann", label=[at("北京", "LOC")])
        project.record("a", worker="bob", label=[at("Anna")])
        project.set_gold("a", [at("Paris Hilton")])
        new = "Then " + TEXT.replace("Anna", "Annabel")
        assert "1 answers" in noticed(project.edit_items, {"a": new})[1]
        assert held(project) == [(at("北京", "LOC", new),)]
        project.retract(int(project.annotations()["id"][0]))
    with dsw.Project(tmp_path / "p.dsw") as project:
        assert held(project) == [(at("Paris", "LOC", new),)]
        assert project.consensus()["label"]["a"] == (at("Paris Hilton", text=new),)
        noticed(project.edit_items, {"a": "Something else about Paris"})
        assert (held(project), project.consensus()["status"]["a"]) == ([], "unlabelled")


def test_no_edit_leaves_a_span_on_other_words():
    rng, n_moved = random.Random(0), 0
    bits = ["Ann", "Ann", "met", " ", " ", " ", "\r\n", "😀", "北", "京", ",", "é", "שלום"]
    for _ in range(500):
        old = rng.choices(bits, k=20)
        new, cut = list(old), rng.randrange(20)
        new[cut : cut + rng.randrange(3)] = rng.choices(bits, k=rng.randrange(3))
        old, new = "".join(old), "".join(new)
        start, end = sorted(rng.sample(range(len(old) + 1), 2))
        if moved := SPANS.after_edit(((start, end, 0),), old, new):
            n_moved += 1
            assert new[moved[0][0] : moved[0][1]].split() == old[start:end].split()
    assert n_moved > 200


def test_bio_tags_cut_words_at_the_ends_of_spans():
    tokens, tags = dsw.Spans.to_bio("Anna's 在北京", [(0, 3, "PER"), (8, 10, "LOC")])
    assert tokens == ["Ann", "a", "'", "s", "在", "北", "京"]
    assert tags == ["B-PER", "O", "O", "O", "O", "B-LOC", "I-LOC"]
