import ds_widget as dsw
from tests.kinds.sample import Sample


def item(n):
    texts = {"prompt": f"Question {n // 3}?", "a": f"One answer, {n}", "b": f"Another answer, {n}"}
    return texts | {"system_a": f"system {n % 4}", "system_b": f"system {(n + 1) % 4}"}


SAMPLE = Sample(
    dsw.Pair("a", "b", systems=("system_a", "system_b")),
    labels=["left", "right", "tie"],
    wrong=["middle", 1, ["left", "right"]],
    replies=["left", '{"label": "right"}', "Tie."],
    item=item,
    new_class=None,
)
