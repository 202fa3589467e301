"""Some values of each column of stored items, for the rule that hides columns."""

import json
from collections.abc import Iterable, Sequence

_VALUES = 500  # of a column
_CHARACTERS = 2_000_000  # of JSON that are decoded, where all rows have the same columns
_MEDIA = "a picture, a sound or a film " * 9


def column_samples(texts: Sequence[str], *, same_columns: bool = False) -> dict[str, list[object]]:
    """Return each column with values from all over the items. Media counts as a long text."""
    rows = [text for text in texts if text.startswith('{"row"')]
    # Spread out, since a table may be sorted by its label.
    step = max(len(rows) // _VALUES, 1)
    spread: Iterable[str] = (row for start in range(step) for row in rows[start::step])
    samples: dict[str, list[object]] = {}
    decoded = 0
    for text in spread:
        for name, cell in json.loads(text)["row"].items():
            values = samples.setdefault(name, [])
            value = cell.get("value", _MEDIA)
            if len(values) < _VALUES and value not in (None, "", [], {}):
                values.append(value)
        decoded += len(text)
        if same_columns and decoded > _CHARACTERS:
            break
    return samples
