"""What screens, the report and messages call things, for one kind of question."""

from typing import NamedTuple


class Terms(NamedTuple):
    title: str = "Classes"  # of the kind itself
    one: str = "class"
    many: str = "classes"
    rating: str = "Accuracy"  # the `accuracy` of a worker
    alpha: str = "alpha"
    expected: str = "expected accuracy"
    audited: str = "audited accuracy"
    right: str = "right"  # what a label is that counts toward that accuracy
    rated: str = "accurate"  # after a worker's rating
    rating_means: str = ""
    kappa: str = "Cohen's kappa"
    task: str = "labelled with {:,} classes"  # what the items were, in the report
    model: str = "a Dawid-Skene model"
