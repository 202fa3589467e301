import ds_widget as dsw
from tests.kinds.sample import Sample

SAMPLE = Sample(
    dsw.Scale(range(1, 6)),
    labels=[1, 3, 5],
    wrong=[9, 2.5, [1, 2]],
    replies=["1", "3/5", '{"label": 5}'],
    new_class=0,
    new_name=6,
)
