import ds_widget as dsw
from tests.kinds.sample import Sample

SAMPLE = Sample(
    dsw.Spans(["PER", "ORG", "LOC"]),
    labels=[((0, 3, "PER"),), ((0, 3, "ORG"), (9, 13, "LOC")), ()],
    wrong=[[(0, 3, "spam")], 7, [(3, 0, "PER")], [(0, 999, "PER")], [(0, 5, "PER"), (4, 8, "ORG")]],
    replies=[
        '{"label": [{"text": "Ann", "label": "PER"}]}',
        '{"label": [{"text": "Oslo", "label": "LOC"}, {"text": "Ann", "label": "ORG"}]}',
        '{"label": []}',
    ],
    item="Ann left Oslo on day {}".format,
)
