"""A toy kind that the package knows nothing of. It shows how little a new kind needs."""

from ds_widget._base.errors import InputError
from ds_widget._kinds.kind import Kind
from tests.kinds.sample import Sample


class Ranking(Kind):
    """Some of the classes, the best first."""

    name = "ranking"

    def check(self, given, code_of, content=None):
        if not isinstance(given, list | tuple) or not given:
            raise InputError(f"The label is {given!r}. List some classes, the best first.")
        return tuple(dict.fromkeys(map(code_of, given)))

    def map_classes(self, label, new):
        return tuple(name for name in map(new, label) if name is not None) or None


SAMPLE = Sample(
    Ranking(["red", "green", "blue"]),
    labels=[("red", "green", "blue"), ("green", "red", "blue"), ("blue",)],
    wrong=[["red", "pink"], 7, []],
    replies=[
        '{"label": ["red", "green", "blue"]}',
        '{"label": ["green", "red", "blue"]}',
        '{"label": ["blue"]}',
    ],
)
