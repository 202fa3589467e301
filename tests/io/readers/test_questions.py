"""Ratings, tags and several questions, as tables and tools write them."""

import ast
import json
import re

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.io.readers.samples import choice, read, votes, workbook, zipped

STARS = dsw.Scale({1: "Awful", 2: "Poor", 3: "Fair", 4: "Good", 5: "Great"})
AREAS = dsw.Tags(["ui", "api", "docs, help", "C#"])
ASKED = {"topic": ["bug", "other"], "stars": STARS, "areas": AREAS}
TAGGED = [(1, "ann", ("ui", "api")), (1, "bob", ("api",)), (2, "ann", ())]
ANSWERED = [
    (1, "ann", "topic", "bug"),
    (1, "bob", "topic", "other"),
    (1, "ann", "stars", 4),
    (1, "bob", "stars", 5),
    (1, "ann", "areas", ("ui", "api")),
    (1, "bob", "areas", ()),
]


def one_cell(cell):
    return pd.DataFrame({"item": [1], "worker": ["ann"], "label": pd.Series([cell], dtype=object)})


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def studio(*annotations):
    done = [{"completed_by": {"email": who}, "result": result} for who, result in annotations]
    return json.dumps([{"id": 1, "data": {"text": "Hm"}, "annotations": done}])


def rating(control, stars):
    return {"from_name": control, "type": "rating", "value": {"rating": stars}}


@pytest.mark.parametrize(
    "cell",
    [
        *(4, 4.0, "4", " 4.0", "4,0", "4 stars", "4 Stars.", "4-star", "4*", "4/5", "4 out of 5"),
        *("4 - Good", "4 (good)", "Good (4)", "good", "★★★★☆", "⭐⭐⭐⭐", "+4", "\uff14", [4]),
    ],
)
def test_a_rating_is_read_as_people_type_it(cell):
    [(_, _, label)] = votes(one_cell(cell), classes=STARS)
    assert (label, type(label)) == (4, int)


@pytest.mark.parametrize(
    "cell", [6, 0, 3.5, "3-4", "3 or 4", "4/10", "4+", "<3", "4?", "40%", "3 and a half", True]
)
def test_a_rating_off_the_scale_is_refused(cell):
    with pytest.raises(dsw.InputError, match=r"Row 0 of the frame: .* is off the scale 1, 2,"):
        read(one_cell(cell), classes=STARS)


def test_steps_may_be_words_or_negative():
    content = "item,worker,score\n1,a,\u22121\n2,a,+1\n"
    assert [v[2] for v in votes(content, classes=dsw.Scale([-1, 0, 1]))] == [-1, 1]
    assert votes(one_cell(2), classes=dsw.Scale(["1 star", "2 stars"]))[0][2] == "2 stars"


@pytest.mark.parametrize(
    "cell",
    [
        *(["api", "ui"], ("ui", "api", "ui"), {"ui", "api"}, np.array(["ui", "api"])),
        *("ui; api", "API,UI", "ui|api|", "ui\napi", "ui api", "ui / api", "ui and api"),
        *('["ui", "api"]', "['ui', 'api']", "['ui' 'api']", "('ui', 'api')", "[ui, api]"),
        *({"ui": 1, "api": True, "C#": 0}, '{"choices": ["ui", "api"]}'),
    ],
)
def test_tags_are_read_as_people_write_them(cell):
    assert votes(one_cell(cell), classes=AREAS) == [(1, "ann", ("ui", "api"))]


def test_a_separator_may_be_part_of_a_tag():
    assert votes(one_cell("C#, docs, help, ui"), classes=AREAS)[0][2] == ("ui", "docs, help", "C#")


@pytest.mark.parametrize(
    "content",
    [
        "item,worker,tags\n1,ann,ui; api\n1,bob,api\n2,ann,\n",
        "item,worker,label\n1,ann,ui; api\n1,bob,api\n2,ann,None\n2,bob,\n",
        "item,worker,tag\n1,ann,api\n1,ann,ui\n1,bob,api\n2,ann,\n",
        "item,worker,label\n1,ann,ui\n1,ann,api\n1,bob,api\n2,ann,none\n",
        "item,worker,tag,value\n1,ann,ui,1\n1,ann,api,1\n1,bob,ui,0\n1,bob,api,1\n2,ann,ui,0\n",
        "item,worker,ui,api\n1,ann,1,1\n1,bob,0,1\n2,ann,0,0\n2,bob,,\n",
        "item,worker,tag_UI,tag_api\n1,ann,x,x\n1,bob,,x\n2,ann,,\n",
        "item,worker,question,label\n1,ann,ui,1\n1,ann,api,1\n1,bob,api,1\n2,ann,ui,0\n",
        "item,worker,tag1,tag2\n1,ann,api,ui\n1,bob,api,\n2,ann,,\n",
        "INPUT:n\tOUTPUT:ui\tOUTPUT:api\tASSIGNMENT:worker_id\n"
        "1\ttrue\ttrue\tann\n1\tfalse\ttrue\tbob\n2\tfalse\tfalse\tann\n",
        "id,text,ann,bob\n1,Hm,ui; api,api\n2,Oh,[],\n",
        workbook(
            ann=[["id", "ui", "api"], [1, 1, 1], [2, 0, 0]], bob=[["id", "ui", "api"], [1, 0, 1]]
        ),
        "_unit_id,_worker_id,areas\n" + '1,ann,"ui\napi"\n1,bob,api\n2,ann,\n',
        "HITId,WorkerId,Answer.areas\n1,ann,ui|api\n1,bob,api\n2,ann,\n",
        "id,annotation_id,annotator,areas\n"
        '1,1,ann,"{""choices"":[""ui"",""api""]}"\n1,2,bob,api\n2,3,ann,\n3,,,\n',
        lines(
            *(
                {"_input_hash": i, "_annotator_id": who, "accept": list(tags), "answer": "accept"}
                for i, who, tags in TAGGED
            )
        ),
        lines(
            {"id": 1, "q.responses": [["ui", "api"], ["api"]], "q.responses.users": ["ann", "bob"]},
            {"id": 2, "q.responses": [[]], "q.responses.users": ["ann"]},
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_tags_come_in_every_shape(content):
    assert sorted(votes(content, classes=AREAS)) == TAGGED


@pytest.mark.parametrize(
    "files",
    [
        {"ann.csv": "id,text,label,Comments\n1,Hm,api#ui,\n2,Oh,,\n"},
        {
            "ann.jsonl": lines(
                {"id": 1, "text": "Hm", "label": ["api", "ui"]}, {"id": 2, "label": []}
            )
        },
    ],
)
def test_doccano_cannot_tell_no_tags_from_no_answer(files):
    found, notices = read(zipped(files), classes=AREAS)
    assert found == TAGGED[:1]
    assert "classes={'': []}" in notices
    assert votes(zipped(files), questions={"label": AREAS}, classes={"": []}) == TAGGED[::2]


def test_an_empty_cell_beside_a_worker_is_no_tags_unless_the_user_says_otherwise():
    content = "item,worker,label\n1,ann,ui\n2,ann,\n"
    assert "classes={'': None}" in read(content, classes=AREAS)[1]
    assert len(votes(content, questions={"label": AREAS}, classes={"": None})) == 1


def test_rows_with_their_own_times_may_add_tags_or_replace_them():
    content = "item,worker,label,time\n1,ann,ui,2024-01-01\n1,ann,api,2024-01-02\n"
    with pytest.raises(dsw.InputError, match=r"format='tag-rows'.*format='long'"):
        read(content, classes=AREAS)
    assert votes(content, classes=AREAS, format="tag-rows") == TAGGED[:1]
    assert votes(content, classes=AREAS, format="long")[-1] == (1, "ann", ("api",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("item,worker,label\n1,a,ui; apy\n", "'apy' is none of the tags"),
        ("item,worker,ui,api\n1,a,1,0\n2,a,1,2\n", "has '2' under the tag 'api'"),
        ("id,ui,api\n1,1,0\n2,0,1\n", "no worker ids"),
        (lines({"item": 1, "worker": "a", "label": [[0, 3, "ui"]]}), "Spans"),
        (lines({"_input_hash": 1, "label": "ui", "answer": "accept"}), "one tag at a time"),
    ],
)
def test_what_is_no_set_of_the_tags_is_refused(content, cause):
    with pytest.raises(dsw.InputError, match=cause):
        read(content, classes=AREAS)


@pytest.mark.parametrize(
    "content",
    [
        "item,worker,label\n1,a,ui;api\n1,b,ui\n2,b,api\n",
        "item,worker,ui,api\n1,a,1,0\n1,b,1,1\n",
        studio(("ann", [choice("areas", "ui", "api")])),
    ],
)
def test_tags_that_were_not_declared_are_refused_with_the_way_to_declare_them(content):
    with pytest.raises(dsw.InputError, match=r"dsw\.Tags\(\["):
        read(content)


@pytest.mark.parametrize("rows", ["1,a,ui\n1,a,api\n", "1,a,ui;api\n1,b,ui;docs\n"])
def test_what_may_be_tags_gets_a_notice(rows):
    assert "dsw.Tags" in read("item,worker,label\n" + rows)[1]


BY_ROWS = (
    "item,worker,question,label\n1,ann,topic,bug\n1,bob,Topic,other\n1,ann,stars,4\n"
    "1,bob,stars,5.0\n1,ann,areas,ui;api\n1,bob,areas,[]\n"
)
BY_COLUMNS = "id,rater,Topic,stars,areas\n1,ann,bug,4,ui;api\n1,bob,other,5 stars,\n"
BY_CONTROLS = studio(
    ("ann", [choice("topic", "bug"), rating("stars", 4), choice("areas", "api", "ui")]),
    ("bob", [choice("topic", "other"), rating("stars", 5)]),
)
SEVERAL = [
    BY_ROWS,
    BY_ROWS.replace("question", "field"),
    BY_COLUMNS,
    BY_CONTROLS,
    BY_ROWS.replace("label", "value"),
    lines(
        {"item": 1, "worker": "ann", "label": {"topic": "bug", "stars": 4, "areas": ["ui", "api"]}},
        {"item": 1, "worker": "bob", "label": {"topic": "other", "stars": 5, "areas": []}},
    ),
    "id,rater,topic,stars,areas_ui,areas_api\n1,ann,bug,4,1,1\n1,bob,other,5,0,0\n",
    "id,ann_topic,bob_topic,ann_stars,bob_stars,areas [ann],areas [bob]\n"
    "1,bug,other,4,5,ui;api,[]\n",
    "id,annotation_id,annotator,topic,stars,areas\n"
    '1,1,ann,bug,"[{""rating"":4}]","{""choices"":[""ui"",""api""]}"\n'
    '1,2,bob,other,"[{""rating"":5}]",\n',
    "_unit_id,_worker_id,topic,stars,areas\n" + '1,ann,bug,4,"ui\napi"\n1,bob,other,5,\n',
    "HITId,WorkerId,Answer.topic,Answer.stars,Answer.areas,Answer.comment\n"
    "1,ann,bug,4,ui|api,Fun\n1,bob,other,5,{},\n",
    json.dumps(
        [
            {
                "id": 1,
                "fields": {"text": "Hm"},
                "responses": {
                    name: [{"value": v, "user_id": who} for _, who, q, v in ANSWERED if q == name]
                    for name in ASKED
                },
            }
        ]
    ),
]


@pytest.mark.parametrize("content", SEVERAL, ids=lambda value: value[:40])
def test_several_questions_come_in_every_shape(content):
    assert votes(content, questions=ASKED) == ANSWERED


def test_a_sheet_may_be_a_question():
    head = ["item", "worker", "label"]
    sheets = {n: [head, *([i, w, str(v)] for i, w, q, v in ANSWERED if q == n)] for n in ASKED}
    assert votes(workbook(**sheets), questions=ASKED) == ANSWERED


def test_questions_need_no_declaration_where_they_have_plain_classes():
    plain = BY_ROWS[: BY_ROWS.index("1,ann,areas")]
    found, notices = read(plain)
    assert found == ANSWERED[:4]
    assert "label='topic'" in notices
    assert votes(plain, label="stars") == [(1, "ann", 4), (1, "bob", 5)]
    assert votes(BY_CONTROLS, label=["topic", "stars"]) == ANSWERED[:4]


def test_a_column_called_question_may_be_what_the_items_show():
    content = "item,worker,question,label\n1,a,Why?,x\n1,b,Why?,y\n2,a,How?,x\n"
    assert votes(content) == [(1, "a", "x"), (1, "b", "y"), (2, "a", "x")]


@pytest.mark.parametrize("content", [BY_ROWS, BY_CONTROLS])
def test_an_unknown_question_is_refused_with_advice_that_works(content):
    renamed = content.replace("stars", "score")
    with pytest.raises(dsw.InputError, match="has answers to 'score'") as refusal:
        read(renamed, questions=ASKED)
    label = ast.literal_eval(re.search(r"label=(\{.*?\})", str(refusal.value))[1])
    assert set(votes(renamed, questions=ASKED, label=label)) == set(ANSWERED)


def test_a_file_that_does_not_name_its_question_is_refused():
    with pytest.raises(dsw.InputError, match="does not say which of the questions"):
        read("item,worker,label\n1,a,bug\n", questions=ASKED)


def test_a_row_that_answers_no_question_is_not_the_answer_no_tags():
    assert votes(BY_COLUMNS + "2,ann,,,\n", questions=ASKED) == ANSWERED


def test_a_wide_table_of_ratings_keeps_its_ids_its_result_and_its_faults_apart():
    content = "review,ann,bob,score\n1,4 stars,4,4\n2,2,1,2\n3,3,5,4\n"
    assert {vote[:2] for vote in votes(content, classes=STARS)} == {
        (item, worker) for item in (1, 2, 3) for worker in ("ann", "bob")
    }
    with pytest.raises(dsw.InputError, match="'9' is off the scale"):
        read("id,ann,bob,cy\n1,4,4,9\n2,2,1,8\n3,,5,2\n", classes=STARS)
    with pytest.raises(dsw.InputError, match="item=0, worker=1, label=2"):
        read("1,1,4\n1,2,5\n2,1,4\n2,2,4\n", classes=STARS)


def test_the_column_that_holds_the_ratings_is_found_by_them():
    assert votes("id,worker,stars,label\n1,a,4,pos\n", classes=STARS) == [(1, "a", 4)]
    flat = [{"id": 1, "text": "Hm", "annotator": 2, "annotation_id": 1, "r": [{"rating": 4}]}]
    assert votes(flat, classes=STARS) == [(1, 2, 4)]


def test_prodigys_options_may_be_numbered():
    options = [{"id": 0, "text": "ui"}, {"id": 1, "text": "api"}]
    task = {"_input_hash": 1, "_annotator_id": "ann", "answer": "accept", "options": options}
    assert votes(lines(task | {"accept": [1, 0]}), classes=AREAS) == TAGGED[:1]


def test_items_and_workers_have_one_name_under_all_questions():
    content = "item,worker,question,label\n7,ANN,p,x\n   \n7,ann,q,1\nb,ann,q,2\n"
    found, notices = read(content)
    assert [vote[:2] for vote in found] == [("7", "ann"), ("7", "ann"), ("b", "ann")]
    assert "Read 'ANN' as 'ann'" in notices


def test_a_column_of_tags_that_nobody_filled_in_holds_no_answers():
    assert votes("item,worker,tags\n1,ann,\n2,ann,\n", classes=AREAS) == []
