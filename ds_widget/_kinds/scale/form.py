"""The set-up of a scale."""

from collections.abc import Sequence

from ds_widget._base.ids import Id
from ds_widget._base.questions import step_numbers
from ds_widget._kinds.form import KindForm


class ScaleForm(KindForm):
    title, summary = "A scale", "A rating"
    hint = "A range such as 1-5, or a step a line from one end to the other."

    def suggestion(self, classes: Sequence[Id]) -> str | None:
        if len(step_numbers(classes) or ()) > 2:
            return f"These are numbers. If they are ratings, choose “{self.title}”."
        return None
