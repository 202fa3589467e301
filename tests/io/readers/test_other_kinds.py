"""A kind of question that the readers have never heard of."""

import json

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._kinds.cells import CellReader
from ds_widget._kinds.kind import Kind
from tests.io.readers.samples import lines, read, votes, zipped


class Ranking(Kind):
    name = kind = "ranking"

    def check(self, given, code_of, content=None):
        if not isinstance(given, list | tuple) or len(given) != len(self.names):
            raise dsw.InputError("Rank every class.")
        return tuple(map(code_of, given))

    def map_classes(self, label, new):
        return tuple(name for name in map(new, label) if name is not None)


class RankReader(CellReader):
    def of_tool(self, tool):
        return {
            "label-studio": lambda values, content: values[0].get("ranker"),
            "argilla": lambda value, content: [each["value"] for each in value],
        }.get(tool, lambda record, content: record["order"])


class ToolRanking(Ranking):
    cells = RankReader


LONG = pd.DataFrame({"item_id": [1, 2], "worker": "ann", "label": [["B", "a"], ["a", "old"]]})
VALUE = {"ranker": ["b", "a"]}


def test_its_labels_are_read_from_lists_and_from_json():
    as_text = LONG.assign(label=LONG["label"].map(json.dumps))
    for content in (LONG, LONG.to_parquet(), as_text.to_csv(index=False)):
        with pytest.raises(dsw.InputError, match="'old' is none of the classes"):
            read(content, classes=Ranking(["a", "b"]))
    wide = 'id,ann,bob\n1,"[""B"", ""a""]","[""a"", ""b""]"\n'
    assert votes(wide, classes=Ranking(["a", "b"])) == [
        (1, "ann", ("b", "a")),
        (1, "bob", ("a", "b")),
    ]
    with pytest.raises(dsw.InputError, match="Row 2 of the file: Rank every class"):
        read("item,worker,label\n1,ann,a\n", classes=Ranking(["a", "b"]))


@pytest.mark.parametrize(
    "content",
    [
        [
            {
                "id": 1,
                "data": {},
                "annotations": [
                    {"completed_by": "ann", "result": [{"from_name": "q", "value": VALUE}]}
                ],
            }
        ],
        [{"id": 1, "annotator": "ann", "annotation_id": 1, "q": [VALUE]}],
        [
            {
                "id": 1,
                "q.responses": [[{"value": "b"}, {"value": "a"}]],
                "q.responses.users": ["ann"],
            }
        ],
        lines(
            [{"_input_hash": 1, "_annotator_id": "ann", "answer": "accept", "order": ["b", "a"]}]
        ),
        zipped({"ann.jsonl": lines([{"id": 1, "text": "t", "label": [], "order": ["b", "a"]}])}),
    ],
    ids=["label-studio", "flat", "argilla", "prodigy", "doccano"],
)
def test_it_may_read_a_tools_own_answers(content):
    assert votes(content, classes=ToolRanking(["a", "b"])) == [(1, "ann", ("b", "a"))]
