import json

import pandas as pd
import pytest

import ds_widget as dsw
from tests.io.readers import samples
from tests.io.readers.samples import choice, lines, noticed, read, rows, votes


def test_a_wide_table_may_have_blanks_points_content_and_an_idle_worker():
    content = "id,text,ann,bob,cy,gold\na,One,1,1.0,,1\nb,Two,2,,,\nc,Three,,,,\n"
    found, notices = read(content)
    assert found == [("a", "ann", 1), ("a", "bob", 1), ("b", "ann", 2)]
    assert "workers: 'ann', 'bob'. Left out of the workers: 'text', 'cy', 'gold'." in notices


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
    assert "Left out of the workers: 'split'" in notices
    assert read(content, worker=["ann", "bob"]) == (found, "")
    found, notices = read(content, worker=["bob"])
    assert found == [(1, "bob", "x"), (2, "bob", "x")]
    assert "'split', 'ann'" in notices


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


TAXONOMY = {"from_name": "kind", "value": {"taxonomy": [["Animal", "Cat"]]}}
SPAN = {"from_name": "names", "value": {"start": 0, "end": 3, "labels": ["PER"]}}


def studio(*results):
    return [{"id": 1, "data": {}, "annotations": [{"completed_by": 7, "result": list(results)}]}]


def test_a_label_studio_taxonomy_is_a_class_named_by_its_path():
    flat = {"id": 1, "annotator": 7, "annotation_id": 1, "label": [TAXONOMY["value"]]}
    for content in (studio(TAXONOMY), [flat]):
        assert votes(content) == [(1, 7, "Animal / Cat")]


def test_what_label_studio_asks_beside_spans_is_not_taken_for_the_task():
    with pytest.raises(dsw.InputError, match=r"'names'.*label='confidence'"):
        read(studio(SPAN, {"from_name": "confidence", "value": {"rating": 4}}))
    with pytest.raises(dsw.InputError, match="no answers that are a choice"):
        read(studio(SPAN, {"from_name": "sex", "value": {"start": 0, "choices": ["f"]}}))
    assert "not 'names'" in read(studio(SPAN, choice("topic", "bug")))[1]


def test_flat_label_studio_ends_on_the_newer_answer_though_it_has_no_times():
    assert votes("annotation_id,annotator,id,label\n9,1,1,new\n4,1,1,old\n")[-1] == (1, 1, "new")


def test_flat_label_studio_does_not_trust_an_uploaded_column_called_label():
    head = "annotation_id,annotator,id,label,mood\n"
    with pytest.raises(dsw.InputError, match="label='mood'"):
        read(head + "1,1,1,pos,neg\n2,1,2,pos,pos\n")
    assert "'mood'" in read(head + "1,1,1,0,neg\n2,1,2,1,pos\n")[1]


def test_mturk_leaves_out_empty_boxes_and_what_was_rejected_offline():
    content = "HITId,WorkerId,Answer.q,Approve,Reject\nh,a,{},,\nh,b,x,,Random\nh,c,y,x,\n"
    assert votes(content) == [("h", "c", "y")]
    toloka = "INPUT:t\tOUTPUT:q\tASSIGNMENT:worker_id\tACCEPT:verdict\nh\ta\tb\t-\nh\ty\tc\t+\n"
    assert votes(toloka) == [("h", "c", "y")]


def test_mturk_buttons_may_be_named_by_option_and_several_ticks_are_refused():
    head = "HITId,WorkerId,Answer.yes.on,Answer.no.on\n"
    assert votes(head + "h,a,true,false\nh,b,false,true\n") == [("h", "a", "yes"), ("h", "b", "no")]
    for content in (head + "h,a,true,true\n", "HITId,WorkerId,Answer.q\nh,a,bug|ui\n"):
        with pytest.raises(dsw.InputError, match="one class an item"):
            read(content)


def test_a_sentence_pair_with_two_questions_is_one_item():
    content = "HITId,WorkerId,Input.s1,Input.s2,Answer.q1,Answer.q2\nh,a,Rain,Wet,yes,4\n"
    with pytest.raises(dsw.InputError, match="label='q1'"):
        read(content)
    assert votes(content, label="q1") == [("h", "a", "yes")]
    assert "as 2 items" in read(content.replace(",4", ",no"))[1]


@pytest.mark.parametrize("view", ["spans_manual", "image_manual", "relations", "text_input"])
def test_prodigys_accept_is_no_class_where_it_only_hands_work_in(view):
    with pytest.raises(dsw.InputError, match="no answers that are a choice"):
        read([{"_input_hash": 1, "_annotator_id": "a", "_view_id": view, "answer": "accept"}])


def test_doccanos_comments_become_notes():
    record = {"id": 1, "text": "a", "label": ["x"], "Comments": ["Hard", "Sarcasm?"]}
    unlabelled = record | {"id": 2, "label": []}
    project = dsw.Project.in_memory(items={}, classes=["x", "y"])
    export = samples.as_file(samples.zipped({"ann.jsonl": lines([record, unlabelled])}))
    assert "1 notes that have no label" in str(project.import_annotations(export))
    assert project.annotations()["note"].tolist() == ["Hard\nSarcasm?"]


def test_doccano_refuses_several_labels_and_other_tasks():
    head = "id,text,label,Comments\n"
    assert votes(samples.zipped({"ann.csv": head + "1,a,C#,\n"})) == [(1, "ann", "C#")]
    with pytest.raises(dsw.InputError, match="several classes"):
        read(samples.zipped({"ann.csv": head + "1,a,bug#ui,\n"}))
    for work in ({"label": [[0, 1, "PER"]]}, {"entities": []}, {"bbox": [{"x": 1}]}):
        with pytest.raises(dsw.InputError, match="For spans in a text"):
            read(samples.zipped({"ann.jsonl": lines([{"id": 1, "text": "a", **work}])}))


def test_argilla_tells_where_drafts_cannot_be_told():
    record = {"id": "r", "fields": {}, "responses": {"q": [{"value": "x", "user_id": "u"}]}}
    assert "drafts" in read([record])[1]
    assert "drafts" not in read(samples.ARGILLA)[1]


def test_crowdflowers_aggregated_report_is_refused():
    with pytest.raises(dsw.InputError, match="full report"):
        read("_unit_id,_trusted_judgments,topic,topic_gold\n1,3,x,x\n2,3,y,y\n")
