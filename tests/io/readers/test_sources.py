import json

import pandas as pd
import pytest

import ds_widget as dsw
from tests.io.readers import samples
from tests.io.readers.samples import choice, lines, noticed, read, rows, votes


def test_a_wide_table_may_have_blanks_points_content_and_an_idle_worker():
    content = "id,text,ann,bob,cy,gold\na,One,1,1.0,,1\nb,Two,2,,,\nc,Three,,,,\n"
    assert read(content) == ([("a", "ann", 1), ("a", "bob", 1), ("b", "ann", 2)], "")


def test_a_wide_table_may_have_a_worker_named_label():
    assert votes("item_id,label,task\n1,x,x\n2,y,\n") == [
        (1, "label", "x"),
        (1, "task", "x"),
        (2, "label", "y"),
    ]


def test_ids_under_an_unknown_name_are_found_where_nothing_else_fits():
    assert votes("ticket,ann,bob\nt1,x,x\nt2,y,\n")[-1] == ("t2", "ann", "y")
    found, notices = read("tweet_id,worker,label\n5,ann,x\n", format="csv")
    assert found == [(5, "ann", "x")]
    assert "'tweet_id'" in notices


def test_a_wide_frame_is_keyed_by_its_index():
    frame = pd.DataFrame({"ann": [1, 2], "bob": [1, None]}, index=["a", "b"])
    assert rows(dsw.read_annotations(frame)) == [("a", "ann", 1), ("a", "bob", 1), ("b", "ann", 2)]


def test_a_column_that_is_no_worker_is_told_and_the_workers_can_be_listed():
    content = "id,split,ann,bob\n1,train,x,x\n2,train,y,x\n"
    found, notices = read(content)
    assert {worker for _, worker, _ in found} == {"ann", "bob"}
    assert "but not 'split'" in notices
    assert read(content, worker=["bob"]) == ([(1, "bob", "x"), (2, "bob", "x")], "")


def test_workers_comments_and_confidences_are_not_taken_for_more_workers():
    assert len(votes("id,ann,bob,comment\n1,x,x,x\n2,y,x,hard one\n")) == 4
    with pytest.raises(dsw.InputError, match="'ann_sure', 'bob_sure'"):
        read("id,ann,ann_sure,bob,bob_sure\n1,x,high,x,low\n2,y,low,x,low\n")


def test_a_table_that_may_be_wide_or_long_asks():
    content = "item_id,worker,label\n1,x,x\n2,y,y\n"
    with pytest.raises(dsw.InputError, match="format='wide' or format='long'"):
        read(content)
    assert len(votes(content, format="wide")) == 4
    assert len(votes(content, format="long")) == 2


def test_a_long_table_under_unknown_names_is_not_taken_for_wide():
    with pytest.raises(dsw.InputError, match="no worker ids and no labels"):
        read("id,who,score\n1,1,2\n1,2,1\n2,1,1\n")


def test_mturk_has_short_rows_and_a_rejected_one_is_no_vote():
    found, notices = read(samples.MTURK)
    assert found == [("H1", "A", "bug"), ("H2", "B", "billing")]
    assert "1 rejected" in notices
    assert votes(samples.MTURK, item="text")[0][0] == "It crashes"


@pytest.mark.parametrize(
    "answer",
    [
        {"topic": "bug"},
        {"topic": {"label": "bug"}},
        {"topic": {"billing": False, "bug": True}, "comments": "ok"},
    ],
)
def test_mturk_answers_may_be_json(answer):
    frame = pd.DataFrame(
        {"HITId": "H", "WorkerId": "A", "Answer.taskAnswers": [json.dumps([answer])]}
    )
    assert votes(frame.to_csv(index=False)) == [("H", "A", "bug")]


def test_one_hit_may_hold_several_items():
    content = "HITId,WorkerId,Input.id_1,Input.id_2,Answer.q1,Answer.q2\nH,A,t1,t2,bug,billing\n"
    assert votes(content) == [("H-1", "A", "bug"), ("H-2", "A", "billing")]
    assert votes(content, item="id") == [("t1", "A", "bug"), ("t2", "A", "billing")]


def test_several_questions_on_one_item_ask_for_the_label():
    content = "HITId,WorkerId,Input.text,Answer.q1,Answer.q2\nH,A,t,bug,angry\n"
    with pytest.raises(dsw.InputError, match="'q1', 'q2'"):
        read(content)
    assert votes(content, label="Answer.q2") == [("H", "A", "angry")]


def test_toloka_is_keyed_on_its_inputs_and_not_on_the_page():
    assert votes(samples.TOLOKA) == [("It crashes", "A", "bug"), ("Refund please", "A", "billing")]
    two = "INPUT:a\tINPUT:b\tOUTPUT:x\tASSIGNMENT:worker_id\nq\tr\t1\tA\nq\ts\t1\tA\nq\tr\t0\tB\n"
    first, second, third = (item for item, _, _ in votes(two))
    assert first == third != second


@pytest.mark.parametrize("key", ["annotations", "completions"])
def test_label_studio_counts_each_persons_last_choice_and_no_prediction(key):
    found, notices = read(json.dumps(samples.STUDIO).replace("annotations", key))
    assert found == [(1, "ann@example.com", "bug"), (2, "ann@example.com", "billing")]
    assert "1 skipped" in notices


def test_label_studio_with_two_controls_asks_which():
    results = [choice("topic", "bug"), choice("mood", "calm", "glad")]
    task = {"id": 1, "data": {}, "annotations": [{"completed_by": 1, "result": results}]}
    with pytest.raises(dsw.InputError, match="'topic', 'mood'"):
        read([task])
    with pytest.raises(dsw.InputError, match="one class an item"):
        read([task], label="mood")
    assert votes([task], label="topic") == [(1, 1, "bug")]


def test_flat_label_studio_finds_the_control_and_says_so():
    found, notices = read(samples.FLAT_STUDIO)
    assert found == [(5, 1, "bug"), (5, 2, "billing")]
    assert "'topic'" in notices


def test_prodigy_choices_skips_and_a_null_annotator():
    found, notices = read(lines(samples.PRODIGY))
    assert found == [(-5, "ann", "bug"), (-5, "bob", "bug")]
    assert "1 skipped by the worker; 1 with no worker id" in notices


def test_prodigy_yes_or_no_keeps_two_questions_on_one_text_apart():
    task = {"_input_hash": 1, "_annotator_id": "ann", "text": "a"}
    records = [
        {**task, "_task_hash": 10, "label": "BUG", "answer": "accept"},
        {**task, "_task_hash": 11, "label": "BILLING", "answer": "reject"},
    ]
    assert votes(lines(records)) == [(10, "ann", "accept"), (11, "ann", "reject")]


def test_doccano_takes_workers_from_the_names_in_the_zip():
    assert votes(samples.doccano()) == [(1, "ann", "bug"), (1, "bob", "bug"), (2, "bob", "billing")]
    alone = samples.zipped({"all.jsonl": lines([{"id": 1, "text": "a", "label": ["bug"]}])})
    with pytest.raises(dsw.InputError, match="no worker ids"):
        read(alone)


def test_doccano_may_be_unpacked_into_a_folder(tmp_path):
    for name in ("ann", "bob"):
        (tmp_path / f"{name}.jsonl").write_text(lines([{"id": 1, "text": "a", "label": [name]}]))
    assert rows(dsw.read_annotations(tmp_path)) == [(1, "ann", "ann"), (1, "bob", "bob")]


def test_argilla_counts_only_what_was_submitted():
    frame = pd.DataFrame(samples.ARGILLA)
    for content in (samples.ARGILLA, frame.to_parquet(), frame.to_csv(index=False)):
        assert votes(content) == [("r1", "u1", "bug")]
    responses = {"topic": [{"value": "bug", "user_id": "u1"}]}
    assert votes([{"id": "r1", "fields": {"text": "a"}, "responses": responses}]) == [
        ("r1", "u1", "bug")
    ]


def test_crowdflower_leaves_out_tainted_judgments_and_refuses_several_choices():
    assert votes(samples.CROWDFLOWER) == [(10, 71, "bug"), (11, 71, "billing")]
    with pytest.raises(dsw.InputError, match="one class an item"):
        read(samples.CROWDFLOWER.replace("billing,,", '"billing\nbug",,'))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("crowdflower/relex-binary-choice.csv", (150, {"TRUE", "FALSE"})),
        ("doccano/example.jsonl", "no worker ids"),
        ("label_studio/csv_test2.json", (1, {'Yes " "" \n \t \t \u0430 \u0431 \u0432'})),
        ("label_studio/csv_test2_result.csv", "without its answers"),
        ("label_studio/csv_test_colliding_keys.json", (1, {"positive"})),
        ("label_studio/csv_test_history.json", (1, {"Positive"})),
        ("mturk/empty_rows.csv", (24, set("ABCDE"))),
        ("mturk/platform_amt2.csv", (63, set("ABCDE"))),
        ("prodigy/emerson_annotated_text.jsonl", "no worker ids"),
    ],
)
def test_real_exports_are_read_or_refused_for_a_true_reason(data, name, expected):
    path = data / "exports" / name
    if isinstance(expected, str):
        with pytest.raises(dsw.InputError, match=expected):
            dsw.read_annotations(path)
    else:
        frame, _ = noticed(dsw.read_annotations, path)
        assert (len(frame), set(frame["label"])) == expected
