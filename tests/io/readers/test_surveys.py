"""Exports of survey tools: a row a respondent, among the tool's own columns and header rows."""

import csv
import io
import json

import pytest

import ds_widget as dsw
from tests.io.readers.samples import read, votes, workbook

FIVE = dsw.Scale([1, 2, 3, 4, 5])
RATINGS = [(4, 2, 5), (3, 2, 5), (4, 1, 4)]
CLIPS = ["Clip 1", "Clip 2", "Clip 3"]
WHEN = "2025-03-14 09:00:00"
QUALTRICS = {
    "StartDate": "Start Date",
    "Status": "Response Type",
    "Progress": "Progress",
    "Duration (in seconds)": "Duration (in seconds)",
    "Finished": "Finished",
    "ResponseId": "Response ID",
    "T_Click Count": "Timing - Click Count",
}


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def responses(own):
    return [[*own(n), *row] for n, row in enumerate(RATINGS)]


def qualtrics(n, status=0):
    return [WHEN, status, 100, 3 + n, 1, f"R_{n}", 1 + n]


NAMES = [[*QUALTRICS, *CLIPS], [*QUALTRICS.values(), *["How natural is it?"] * 3]]
IDS = [json.dumps({"ImportId": name}) for name in [*QUALTRICS, "QID1", "QID2", "QID3"]]
MICROSOFT = ["ID", "Start time", "Completion time", "Email", "Name", "Total points"]
MONKEY = ["Respondent ID", "Collector ID", "Start Date", "End Date", "IP Address"]
LIME = ["id", "submitdate", "lastpage", "startlanguage", "seed"]
SURVEYS = {
    "qualtrics": [*NAMES, IDS, *responses(qualtrics)],
    "qualtrics with two header rows": [*NAMES, *responses(qualtrics)],
    "qualtrics with a preview": [*NAMES, IDS, *responses(qualtrics), [*qualtrics(9, 1), 1, 1, 1]],
    "qualtrics with embedded data": [
        [*row, last]
        for row, last in zip(
            [*NAMES, IDS, *responses(qualtrics)],
            ["arm", "arm", '{"ImportId":"arm"}', 1, 2, 1],
            strict=True,
        )
    ],
    "microsoft": [
        [*MICROSOFT, *CLIPS],
        *responses(lambda n: [n + 1, WHEN, WHEN, "anonymous", None, 2]),
    ],
    "microsoft with one name": [
        [*MICROSOFT, *CLIPS],
        *responses(lambda n: [n + 1, WHEN, WHEN, "anonymous" if n else "a@x", None, 2]),
    ],
    "google with an age": [
        ["Timestamp", "Email Address", "How old are you?", *CLIPS],
        *responses(lambda n: [WHEN, f"{n}@x", 30 + n]),
    ],
    "surveymonkey": [
        [*MONKEY, *CLIPS],
        [*[None] * 5, *["Response"] * 3],
        *responses(lambda n: [900 + n, 4, WHEN, WHEN, "192.0.2.1"]),
    ],
    "limesurvey": [[*LIME, *CLIPS], *responses(lambda n: [n + 1, WHEN, 2, "en", 77 + n])],
}


@pytest.mark.parametrize("name", SURVEYS)
def test_a_surveys_items_are_its_questions_and_nothing_else(name):
    expected = [pair for row in RATINGS for pair in zip(CLIPS, row, strict=True)]
    for content in (as_csv(SURVEYS[name]), workbook(data=SURVEYS[name])):
        for keywords in ({}, {"classes": FIVE}):
            found = votes(content, **keywords)
            assert [(item, label) for item, _, label in found] == expected
            assert len({worker for _, worker, _ in found}) == 3


def test_the_parts_of_a_surveymonkey_matrix_are_its_items():
    rows = [[*MONKEY, "Rate these", None, None], [*[None] * 5, *CLIPS]]
    rows += responses(lambda n: [900 + n, 4, WHEN, WHEN, "192.0.2.1"])
    assert votes(as_csv(rows))[:2] == [
        ("Rate these [Clip 1]", 900, 4),
        ("Rate these [Clip 2]", 900, 2),
    ]


def test_a_header_may_span_thousands_of_lines():
    wording = ["Start Date", "Response ID", *["Read this.\n" * 1000 + "Clear?"] * 3]
    rows = [["StartDate", "ResponseId", *CLIPS], wording, IDS[:2] + IDS[-3:]]
    assert len(votes(as_csv(rows + responses(lambda n: [WHEN, f"R_{n}"])))) == 9


@pytest.mark.parametrize("first", ["Timestamp", "rater", "who"])
def test_a_question_that_is_repeated_is_still_the_header(first):
    own = (lambda n: [f"{WHEN[:-1]}{n}"]) if first == "Timestamp" else (lambda n: [f"w{n}"])
    rows = [[first, *["How natural is it?"] * 3], *responses(own)]
    found = votes(as_csv(rows), format="worker-rows")
    assert [label for _, _, label in found] == [label for row in RATINGS for label in row]


@pytest.mark.parametrize(
    "rows",
    [
        [["ID", "Startzeit", "Ende", *CLIPS], *responses(lambda n: [n + 1, WHEN, WHEN])],
        [[*MICROSOFT[:4], *CLIPS], *responses(lambda n: [n + 1, WHEN, WHEN, f"{n % 2}@x"])],
    ],
    ids=["in German", "answered twice"],
)
def test_a_form_in_doubt_is_refused_and_never_read_sideways(rows):
    with pytest.raises(dsw.InputError, match="format='worker-rows'"):
        read(as_csv(rows))
    assert {item for item, _, _ in votes(as_csv(rows), format="worker-rows")} == set(CLIPS)
