"""The set-up of a question with tags."""

from collections.abc import Sequence

from ds_widget._kinds.form import KindForm


class TagsForm(KindForm):
    summary = "Any number"
    hint = "One a line. A description may follow a colon, as in “ui: Buttons and layout”."

    def suits(self, cells: Sequence[object]) -> bool:
        return any(isinstance(cell, list) and len(cell) != 1 for cell in cells)
