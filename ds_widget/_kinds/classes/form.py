"""The set-up of a question with plain classes."""

from ds_widget._kinds.form import KindForm


class ClassesForm(KindForm):
    title, summary = "One class", "Exactly one"
    hint = "One a line. A description may follow a colon, as in “bug: Something is broken”."
