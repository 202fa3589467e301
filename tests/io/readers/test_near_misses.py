"""Tables that look like a plainer kind, and would be misread as it."""

import pytest

import ds_widget as dsw
from tests.io.readers.samples import read, votes, workbook

TABLE = "id,ann,bob\n1,1,2\n2,2,2\n3,1,1\n"


@pytest.mark.parametrize(
    "footer", ["Mean,1.33,1.67\n", ",,\nAgreement,67%,\nCohen's kappa,0.4,\n", "Count:,3,3\n"]
)
def test_figures_below_a_table_are_no_answers(footer):
    found, notices = read(TABLE + footer)
    assert found == votes(TABLE)
    assert "summary" in notices


def test_workers_may_stand_over_a_second_row_of_names():
    head = [["id", "ann", None, "bob", None], [None, "label", "conf", "label", "conf"]]
    found, notices = read(workbook(data=[*head, [1, 1, 3, 2, 2], [2, 2, 2, 2, 3], [3, 1, 1, 1, 1]]))
    assert found == votes(TABLE)
    assert "'ann conf', 'bob conf'" in notices


def test_a_first_row_of_three_different_classes_is_no_header():
    assert len(votes("cat,dog,bird\ndog,cat,dog\nbird,cat,cat\n", format="wide")) == 9


@pytest.mark.parametrize("name", ["y_true", "answer_key", "Legend", "conf_ann"])
def test_more_names_that_are_no_workers(name):
    assert votes(f"id,ann,bob,{name}\n1,1,2,1\n2,2,2,2\n3,1,1,1\n") == votes(TABLE)


def test_a_forms_names_and_comments_are_no_items():
    content = (
        "ID,Start time,Email,Name,Is A spam?,Is B spam?,Any comments?\n"
        "1,2/14/25 10:00,a@x,Ann,Yes,No,\n2,2/14/25 10:05,b@x,Bob,Yes,Yes,No\n"
    )
    assert {item for item, _, _ in votes(content)} == {"Is A spam?", "Is B spam?"}


def test_a_workers_sheet_may_have_their_name_over_the_labels():
    book = workbook(Ann=[["id", "ann"], [1, "x"]], Bob=[["id", "Bob"], [1, "y"]])
    assert votes(book) == [(1, "Ann", "x"), (1, "Bob", "y")]


def test_mturk_boxes_that_have_no_value_are_named_by_their_columns():
    content = "HITId,WorkerId,Answer.yes,Answer.no\nh,a,on,\nh,b,,on\n"
    assert votes(content) == [("h", "a", "yes"), ("h", "b", "no")]


@pytest.mark.parametrize(
    ("content", "keywords", "cause"),
    [
        ("1,ann,x\n1,bob,x\n2,ann,y\n", {"format": "wide"}, "item=0, worker=1, label=2"),
        ("id,rater,food,wine\n1,a,4,5\n1,b,5,4\n", {"format": "wide"}, "no wide table"),
        ("name,item1,item2\nann,x,y\nbob,x,x\n", {}, "worker-rows"),
        ("id,ann,bob\n", {"worker": ["ann", "bob"]}, "no annotations"),
        ("item,worker,label\n1,a,O B-PER I-PER\n", {}, "marks spans"),
        ("item,worker,start,end,label\n1,a,0,3,PER\n1,a,5,9,LOC\n", {}, "spans or boxes"),
        ("item,worker,xmin,ymin,label\n1,a,0,3,cat\n1,b,1,3,cat\n", {}, "spans or boxes"),
        ("id,annotation_id,annotator,caption\n1,1,1,a cat\n1,2,2,one cat\n", {}, "free text"),
    ],
)
def test_what_is_not_that_shape_is_refused(content, keywords, cause):
    with pytest.raises(dsw.InputError, match=cause):
        read(content, **keywords)


def test_a_start_and_an_end_may_be_the_items_own_or_the_times_of_the_work():
    head = "item,worker,start,end,label\n"
    assert len(votes(head + "1,a,0,3,x\n1,b,0,3,y\n")) == 2
    assert len(votes(head + "1,a,10:00,10:01,x\n1,b,11:00,11:02,y\n")) == 2


def test_a_header_that_comes_again_is_still_the_header():
    part = "review,ann,bob\nt{0},x,y\nu{0},y,y\n"
    assert {worker for _, worker, _ in votes(part.format(1) + part.format(2))} == {"ann", "bob"}


FIVE = dsw.Scale([1, 2, 3, 4, 5])
WORDS = ["very bad", "bad", "fair", "good", "very good"]
DESCRIBED = dsw.Scale(dict(enumerate(WORDS, 1)))


def rated(cell, scale):
    return read(f'item,rater,rating\n1,ann,"{cell}"\n', classes=scale)


@pytest.mark.parametrize(
    ("cell", "scale"),
    [
        *((cell, FIVE) for cell in ("3-Apr", "03. Mai", "4-avr.", "3 PM", "4-ish", "2nd try")),
        *((cell, FIVE) for cell in ("1 picture is missing", "1 point is unclear", "2 - or 3")),
        *((cell, DESCRIBED) for cell in ("1 - very good", "Good (2)", "1: Very good, no flaws")),
        ("1 - very good", dsw.Scale(WORDS)),
        ("1 - good", dsw.Scale(["1 - bad", "2 - good"])),
    ],
)
def test_a_date_a_remark_or_another_steps_words_are_no_rating(cell, scale):
    with pytest.raises(dsw.InputError, match="off the scale"):
        rated(cell, scale)


def test_words_beside_a_rating_are_checked_or_else_told():
    assert rated("5 - Very good", dsw.Scale(WORDS)) == ([(1, "ann", "very good")], "")
    assert rated("5 very good", DESCRIBED) == ([(1, "ann", 5)], "")
    found, notices = rated("5 \u2014 Strongly agree", FIVE)
    assert found == [(1, "ann", 5)]
    assert "Only the number was read" in notices


@pytest.mark.parametrize("rest", [("mean", "var", "(supposed) relevance"), ("M", "V", "intended")])
def test_figures_beside_the_raters_are_no_workers(rest):
    rows = [(1, 2, 1.5, 0.25, 1), (3, 3, 3, 0, 3), (2, 3, 2.5, 0.25, 2), (1, 3, 2, 1, 1)]
    body = "".join(f"t{n},{','.join(map(str, row))}\n" for n, row in enumerate(rows))
    found = votes(f"id,ann,bob,{','.join(rest)}\n{body}", format="wide")
    assert {worker for _, worker, _ in found} == {"ann", "bob"}


def test_max_is_a_worker_unless_he_always_has_the_highest_rating():
    head = "id,ann,bob,Max\na,1,2,2\nb,3,1,3\n"
    assert (len(votes(head + "c,2,3,3\n")), len(votes(head + "c,2,3,1\n"))) == (6, 9)


def test_a_column_past_the_figures_is_in_doubt():
    with pytest.raises(dsw.InputError, match=r"worker=\['ann', 'bob'\]"):
        read("id,ann,bob,mean,relevance\na,1,2,1.5,1\nb,2,2,2,2\n")


@pytest.mark.parametrize(("item", "answer"), [("category", "score"), ("class", "fluency")])
def test_a_column_about_the_item_is_not_taken_for_the_answers(item, answer):
    body = "s1,ann,news,4\ns1,bob,news,2\ns2,ann,blog,1\ns2,bob,blog,4\n"
    with pytest.raises(dsw.InputError, match=f"label='{answer}'"):
        read(f"item,rater,{item},{answer}\n{body}")
    assert f"are in '{answer}'" in read(f"item,rater,label,{answer}\n{body}")[1]


def test_a_row_for_each_tag_keeps_its_zeros_whichever_column_is_named():
    tags, body = dsw.Tags(["ui", "api"]), "1,a,ui,1\n1,a,api,0\n2,a,ui,0\n2,a,api,0\n"
    expected = [(1, "a", ("ui",)), (2, "a", ())]
    for label in (None, "theme", "present", 2):
        assert votes("item,coder,theme,present\n" + body, classes=tags, label=label) == expected
    with pytest.raises(dsw.InputError, match="label='flag'"):
        read("item,coder,theme,flag\n" + body, classes=tags, label="theme")
    assert votes("item,coder,theme,flag\n" + body, classes=tags, label="flag") == expected


def test_a_column_for_each_question_is_no_misspelling():
    content = "id,rater,taste,value\nr1,ann,4,2\nr1,bob,5,2\n"
    assert read(content, questions={"taste": FIVE, "value": FIVE})[1] == ""
