"""Small files in each source's shape, and ways to look at what was read."""

import io
import json
import warnings
import zipfile

import openpyxl
import pandas as pd

import ds_widget as dsw

LONG = "item_id,worker,label\n1,ann,bug\n1,zoë,bug\n2,ann,billing\n2,zoë,café\n"
VOTES = [(1, "ann", "bug"), (1, "zoë", "bug"), (2, "ann", "billing"), (2, "zoë", "café")]

MTURK = """\
HITId,WorkerId,AssignmentStatus,SubmitTime,WorkTimeInSeconds,Input.text,Answer.topic,Approve,Reject
H1,A,Approved,Thu Sep 22 21:47:22 PDT 2016,12,It crashes,bug
H1,B,Rejected,Thu Sep 22 21:48:00 PDT 2016,1,It crashes,billing
H2,B,Submitted,Wed Jan 24 09:51:16 PST 2018,7,Refund please,billing
"""
TOLOKA = """\
INPUT:text\tOUTPUT:topic\tGOLDEN:topic\tASSIGNMENT:assignment_id\tASSIGNMENT:worker_id\tASSIGNMENT:status
It crashes\tbug\tbug\tpage1\tA\tAPPROVED
Refund please\tbilling\t\tpage1\tA\tAPPROVED
\t\t\t\t\t
It crashes\tbilling\tbug\tpage2\tB\tREJECTED
"""
CROWDFLOWER = """\
_unit_id,_created_at,_golden,_tainted,_worker_id,_city,_ip,topic,topic_gold,text
10,3/4/2016 17:57:02,true,false,71,Leeds,192.0.2.1,bug,bug,It crashes
10,3/4/2016 17:58:02,true,true,72,Leeds,192.0.2.1,billing,bug,It crashes
11,3/4/2016 17:59:02,false,false,71,Leeds,192.0.2.1,billing,,Refund please
"""
FLAT_STUDIO = """\
annotation_id,annotator,created_at,id,lead_time,topic,text
1,1,2024-01-01T00:00:00Z,5,2.5,bug,It crashes
2,2,2024-01-02T00:00:00Z,5,3.5,"{""choices"": [""billing""]}",It crashes
,,,6,,,Refund please
"""


def choice(control, *labels):
    return {"from_name": control, "type": "choices", "value": {"choices": list(labels)}}


STUDIO = [
    {
        "id": 1,
        "data": {"text": "It crashes", "ticket": "t1"},
        "predictions": [{"result": [choice("topic", "billing")]}],
        "annotations": [
            {"completed_by": 3, "updated_at": "2024-02-01", "result": [choice("topic", "bug")]},
            {"completed_by": 3, "updated_at": "2024-01-01", "result": [choice("topic", "billing")]},
            {"completed_by": 4, "was_cancelled": True, "result": []},
        ],
    },
    {
        "id": 2,
        "data": {"text": "Refund please", "ticket": "t2"},
        "annotations": [
            {
                "completed_by": {"id": 3, "email": "ann@example.com"},
                "ground_truth": True,
                "lead_time": 4.5,
                "result": [choice("topic", "billing")],
            }
        ],
    },
    {"id": 3, "data": {"text": "Hello", "ticket": "t3"}, "annotations": []},
]
PRODIGY = [
    {"_input_hash": -5, "_annotator_id": "ann", "text": "a", "accept": ["bug"], "answer": "accept"},
    {"_input_hash": -5, "_session_id": "bob", "text": "a", "accept": ["bug"], "answer": "accept"},
    {"_input_hash": 6, "_annotator_id": "ann", "text": "b", "accept": ["bug"], "answer": "ignore"},
    {"_input_hash": 6, "_annotator_id": None, "text": "b", "accept": ["bug"], "answer": "accept"},
]
ARGILLA = [
    {
        "id": "r1",
        "text": "It crashes",
        "topic.suggestion": "billing",
        "topic.responses": ["bug", "billing", "billing"],
        "topic.responses.users": ["u1", "u2", "u3"],
        "topic.responses.status": ["submitted", "draft", "discarded"],
    },
    {"id": "r2", "text": "Hello", "topic.responses": None, "topic.responses.users": None},
]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(merge=None, **sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(buffer)
    return buffer.getvalue()


def doccano():
    def labelled(first, second):
        return lines(
            [{"id": 1, "text": "a", "label": first}, {"id": 2, "text": "b", "label": second}]
        )

    members = {"ann.jsonl": labelled(["bug"], []), "bob.jsonl": labelled(["bug"], ["billing"])}
    return zipped({**members, "all.jsonl": labelled([], []), "__MACOSX/._ann.jsonl": b"\0\5"})


def as_file(content):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def noticed(call, *arguments, **keywords):
    """Return a call's result and the text of its notices. Any other warning is an error."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error")
        warnings.simplefilter("always", dsw.Notice)
        warnings.simplefilter("ignore", ResourceWarning)
        result = call(*arguments, **keywords)
    return result, " ".join(str(notice.message) for notice in caught)


def rows(frame):
    columns = frame.filter(["item_id", "worker", "question", "label"])
    return list(zip(*(column.tolist() for _, column in columns.items()), strict=True))


def read(content, **keywords):
    """Return the votes in a file's content, and the notices."""
    source = content if isinstance(content, pd.DataFrame) else as_file(content)
    frame, notices = noticed(dsw.read_annotations, source, **keywords)
    return rows(frame), notices


def votes(content, **keywords):
    return read(content, **keywords)[0]
