from ds_widget._kinds.classes.kind import Classes
from tests.kinds.sample import Sample

SAMPLE = Sample(
    Classes({"bug": "Something is broken", "billing": "", "other": ""}),
    labels=["bug", "billing", "other"],
    wrong=["spam", 7, ["bug", "other"]],
    replies=["bug", "Billing.", '{"label": "other"}'],
)
