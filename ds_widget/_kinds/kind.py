"""What every kind of question offers to the rest of the package.

A *label* is one answer to a question: a class, or nested tuples of classes, numbers and text. In
a *coded* label each class stands as its position. The log and users get the first, and the state,
the model and the card the second.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sized
from itertools import islice
from typing import Any, ClassVar, Self

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import MAX_CLASSES, Id, as_id, check_class_count
from ds_widget._base.lazy import lazy
from ds_widget._base.questions import Label, Names, frozen
from ds_widget._kinds.cells import CellReader
from ds_widget._kinds.form import KindForm
from ds_widget._kinds.modelling import Modelling
from ds_widget._kinds.replies import ReplyFormat
from ds_widget._kinds.results import Results
from ds_widget._kinds.terms import Terms

CodeOf = Callable[[Any], int]  # finds a class's position, or raises an InputError


class Kind(ABC):
    """A question's kind, with its classes. It never changes: other classes make another object."""

    name: ClassVar[str]  # in the log, and in the browser
    terms: ClassVar[Terms] = Terms()
    cells: ClassVar[type[CellReader]] = CellReader
    form: ClassVar[type[KindForm]] = KindForm
    replies: ClassVar[type[ReplyFormat]] = ReplyFormat
    modelling: ClassVar[type[Modelling]] = Modelling
    results: ClassVar[type[Results]] = Results

    least: ClassVar[int] = 2  # classes
    most: ClassVar[int] = MAX_CLASSES
    one_class: ClassVar[bool] = False  # every label is just one of the classes
    ordered: ClassVar[bool] = False  # the order of the classes means something
    reads_content: ClassVar[bool] = False  # a label points into its item

    def __init__(self, classes: Names, **settings: Any) -> None:
        if isinstance(classes, str | bytes) or not isinstance(classes, Iterable):
            raise InputError(f"classes is {classes!r}. Give a list, such as ['bug', 'other'].")
        if isinstance(classes, Sized) and len(classes) > self.most:
            self.check_count(len(classes))
        names = [as_id(name, "class") for name in islice(classes, 2 * MAX_CLASSES)]
        if isinstance(classes, set | frozenset):
            names.sort(key=str)
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"These classes are duplicates: {listing(repeated)}. List each once.")
        self.check_classes(names)
        texts = classes.values() if isinstance(classes, Mapping) else [""] * len(names)
        for name, text in zip(names, texts, strict=True):
            if isinstance(text, Iterable) and not isinstance(text, str):
                raise InputError(
                    f"classes maps {name!r} to a {type(text).__name__}, where its description "
                    "belongs. To ask several questions about an item, give this as questions=."
                )
        self._described = {name: str(text or "") for name, text in zip(names, texts, strict=True)}
        self.settings = settings  # all else that was declared, as JSON

    def __iter__(self) -> Iterator[Id]:
        return iter(self._described)

    def __repr__(self) -> str:
        classes = self._described if self.descriptions else self.names
        settings = "".join(f", {name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({classes!r}{settings})"

    # The classes

    @property
    def names(self) -> list[Id]:
        """The classes, in order."""
        return list(self._described)

    @property
    def descriptions(self) -> dict[Id, str]:
        """The description of each class that has one."""
        return {name: text for name, text in self._described.items() if text}

    @classmethod
    def restore(cls, described: Mapping[Id, str], settings: Mapping[str, Any]) -> Self:
        """Return the kind as the log has it. That was checked when it was written."""
        kind = cls.__new__(cls)
        vars(kind).update(_described=dict(described), settings=dict(settings))
        return kind

    @classmethod
    def from_labels(cls, labels: Iterable[object]) -> Self | None:
        """Return the question that these labels answer, if their shape alone tells the kind."""
        return None

    def as_declared(self) -> Names:
        """Return what a user would give as `classes=`."""
        return self

    @classmethod
    def check_count(cls, count: int, names: Iterable[Id] = ()) -> None:
        """Refuse too few or too many classes."""
        if count < cls.least:
            least = f"two {cls.terms.many}" if cls.least == 2 else f"one {cls.terms.one}"
            raise InputError(f"A project needs at least {least}, and got {list(names)}.")
        if cls.most < min(count, MAX_CLASSES):
            raise InputError(f"There are {count:,} {cls.terms.many}, and the limit is {cls.most}.")
        check_class_count(count)

    def check_classes(self, names: list[Id]) -> None:
        """Refuse classes that such a question cannot have, at first or after a change."""
        self.check_count(len(names), names)

    def place_of(self, new: Id) -> int:
        """Return the position that a new class takes."""
        return len(self._described)

    def check_merge(self, source: int, into: int) -> None:  # noqa: B027 (most kinds allow any)
        """Refuse to merge the classes at two positions, if that makes no sense."""

    def code_of(self, value: object) -> int:
        """Return the position of a class that a user named, or say why there is none."""
        name = as_id(value, self.terms.one)
        if name not in self._positions:
            raise InputError(
                f"{name!r} is none of the {self.terms.many} {listing(self, 20)}."
                f"{did_you_mean(name, self)}"
            )
        return self._positions[name]

    @lazy
    def _positions(self) -> dict[Id, int]:
        return {name: position for position, name in enumerate(self)}

    # The item

    @property
    def columns(self) -> list[str]:
        """The columns that the question is about. Items must have them, and they always show."""
        return []

    @property
    def secret_columns(self) -> list[str]:
        """Other columns that items must have, and that no labeller or model may see."""
        return []

    @property
    def mirror(self) -> dict[str, str]:
        """Columns that change places for half of the workers. Models are asked both ways."""
        return {}

    def mirrored(self, coded: Any) -> Label:
        """Return the coded label that says the same of a mirrored item. Twice is no change."""
        same: Label = coded
        return same

    # Labels

    @abstractmethod
    def check(self, given: Any, code_of: CodeOf, content: Any = None) -> Label:
        """Return the one coded label that an answer stands for, or say what is wrong with it.

        `given` comes from a user or a card, and may be anything. `content` is the item's, if the
        kind `reads_content` and the item is known.
        """

    @abstractmethod
    def map_classes(self, label: Any, new: Callable[[Any], Id | None]) -> Label | None:
        """Return a label with each class replaced, in the same order.

        Where `new` gives None the class is gone. Return None if no answer is left without it.
        """

    def after_edit(self, label: Any, old: Any, new: Any) -> Label | None:
        """Return a coded label once its item's content has changed, or None if it is void.

        Asked only of a kind that `reads_content`.
        """
        return frozen(label)

    def describe(self, label: Any, content: Any = None) -> str:
        """Return a label in words."""
        return ", ".join(map(str, label)) if isinstance(label, tuple) else str(label)

    def marked_cell(self, content: Any) -> tuple[str | None, str] | None:
        """Return the column, if any, and the text that a label points into. A card shows it raw."""
        return None

    def similarity(self, one: Any, other: Any) -> float:
        """Return how far two coded labels agree, from 0 to 1."""
        return float(one == other)

    def parts_of(self, coded: Any) -> Iterable[Hashable]:
        """Return the parts of a coded label. Alpha and kappa count those that two do not share."""
        return [coded]

    def classes_in(self, label: Label) -> list[Any]:
        """Return each class that a label holds, once, as the label has it."""
        found: dict[Any, None] = {}
        self.map_classes(label, lambda own: found.setdefault(own) or own)
        return list(found)

    def named(self, coded: Label) -> Label:
        """Return the label that a coded one stands for."""
        label = self.map_classes(coded, self._names.__getitem__)
        assert label is not None
        return label

    def recode(self, coded: Label, new: Callable[[int], int | None]) -> Label | None:
        """Return a coded label after the classes were renumbered, merged or removed."""
        label = self.map_classes(coded, new)
        return None if label is None else self.check(label, int)

    @lazy
    def _names(self) -> list[Id]:
        return self.names
