"""The set-up of a question with spans."""

from collections.abc import Mapping, Sequence

from ds_widget._base.cells import nested
from ds_widget._kinds.form import ColumnField, KindForm


class SpansForm(KindForm):
    summary = "Marked in a text"
    hint = "One a line. A description may follow a colon, as in “PER: A person's name”."
    columns = (ColumnField("column", "Text to mark", required=False),)

    def guess_columns(self, names: Sequence[str]) -> dict[str, str]:
        usual = (name for name in names if name.casefold() in ("text", "content", "sentence"))
        return {"column": next(usual, names[0])} if len(names) > 1 else {}

    def suits(self, cells: Sequence[object]) -> bool:
        lists = (value for value in map(nested, cells) if isinstance(value, list))
        return any(isinstance(span, list | tuple | Mapping) for spans in lists for span in spans)
