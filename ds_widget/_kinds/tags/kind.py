"""Classes of which an item has any number."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id, is_missing, sort_order
from ds_widget._base.questions import Label
from ds_widget._kinds.kind import CodeOf, Kind
from ds_widget._kinds.tags.cells import TagReader
from ds_widget._kinds.tags.form import TagsForm
from ds_widget._kinds.tags.modelling import TagModelling
from ds_widget._kinds.tags.replies import TagReplies
from ds_widget._kinds.tags.results import TagResults
from ds_widget._kinds.terms import Terms


class Tags(Kind):
    """Classes of which an item has any number, perhaps none.

    An answer goes in as a list or a set, and comes out as a tuple in the order of the tags.

    Args:
        classes: The tags, or a mapping from tag to description.

    >>> Tags(["ui", "api"])
    Tags(['ui', 'api'])
    """

    name = "tags"
    form = TagsForm
    terms = Terms(
        title="Tags",
        one="tag",
        many="tags",
        rating="F1",
        alpha="pooled alpha",
        expected="expected right on all tags",
        audited="right on all tags by audit",
        right="right on all tags",
        rated="F1",
        rating_means="F1 joins precision (P) and recall (R).",
        kappa="Kappa over all tags",
        task="labelled with any number of {:,} tags",
        model="a Dawid-Skene model of each tag",
    )
    cells = TagReader
    replies = TagReplies
    modelling = TagModelling
    results = TagResults
    least = 1
    most = 100

    @classmethod
    def from_labels(cls, labels: Iterable[object]) -> Self | None:
        given = (label for label in labels if not is_missing(label))
        first = next(given, None)
        if not isinstance(first, list | tuple | set | frozenset | np.ndarray):
            return None
        tags = list({as_id(tag, "tag") for label in (first, *given) for tag in as_tags(label)})
        if not tags:
            raise InputError("No answer has a tag. Name the tags, as classes=dsw.Tags([...]).")
        return cls([tags[at] for at in sort_order(tags)])

    def check(self, given: Any, code_of: CodeOf, content: Any = None) -> Label:
        return tuple(sorted(set(map(code_of, as_tags(given)))))

    def map_classes(self, label: Any, new: Callable[[Any], Id | None]) -> Label:
        return tuple(tag for tag in map(new, label) if tag is not None)

    def describe(self, label: Any, content: Any = None) -> str:
        return ", ".join(map(str, label)) or "no tags"

    def parts_of(self, coded: Any) -> Iterable[int]:
        return tuple(coded)

    def similarity(self, one: Any, other: Any) -> float:
        """The F1 score of either set against the other."""
        return 2 * len({*one} & {*other}) / (len(one) + len(other)) if one or other else 1.0


def as_tags(value: object) -> list[object]:
    """Return the tags in an answer. One tag may stand without a list."""
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return list(value)
    if is_missing(value) or (isinstance(value, Iterable) and not isinstance(value, str)):
        raise InputError(f"The label is {value!r}. Give a list of tags, or [] for none.")
    return [value]
