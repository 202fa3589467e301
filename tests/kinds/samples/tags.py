import ds_widget as dsw
from tests.kinds.sample import Sample

SAMPLE = Sample(
    dsw.Tags(["ui", "api", "docs"]),
    labels=[("ui",), ("api", "docs"), ()],
    wrong=[["ui", "spam"], 7, [["ui"]]],
    replies=["ui", '{"label": ["docs", "api"]}', '{"label": []}'],
)
