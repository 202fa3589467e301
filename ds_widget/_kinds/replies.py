"""How a kind of question asks an LLM, and reads its reply."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ds_widget._base.cells import name_key, nested
from ds_widget._base.checks import is_number
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._base.questions import LONE_QUESTION, Label

if TYPE_CHECKING:
    from ds_widget._kinds.kind import Kind

Schema = dict[str, Any]

BULLET = re.compile(r"\A\s*(?:[-*+\u2022]|\d{1,2}[.)])(?:\s+|\Z)")
# OpenAI refuses a string in a schema that JSON would have to escape.
_ESCAPED = {ord('"'): "\u201d", ord("\\"): "\uff3c"} | dict.fromkeys(range(32), " ")


class Opening(NamedTuple):
    """A label at the start of a text."""

    label: Label
    end: int


class ReplyFormat:
    """Words one question's instruction and schema, and reads its part of a reply.

    As it stands, it takes any label as JSON. `former` maps names that were renamed or merged away.
    """

    task: ClassVar[str] = "Give the label as JSON in a string, built from these classes"
    lead_ins: ClassVar[tuple[str, ...]] = ()  # what a model may call the answer
    reads_prose: ClassVar[bool] = False  # an answer may come in words; see `opening`
    is_list: ClassVar[bool] = False  # in words, the answer is a list, which may be cut short
    # Whether the classes' names turn up in ordinary reasons, as numbers and "good" do.
    has_common_names: ClassVar[bool] = False

    def __init__(
        self, kind: "Kind", name: str = LONE_QUESTION, former: Mapping[Id, Id] = {}
    ) -> None:
        self.kind, self.name = kind, name
        self.cells = kind.cells(kind, name, former)
        self.spellings = _spellings(kind.names)  # from a reply's spelling to the class

    # Asking

    def instruction(self, key: str) -> str:
        """Say what to put in the reply's field `key`."""
        described = self.kind.descriptions
        lines = [
            f"- {as_json(spelling)}" + (f": {text}" if (text := described.get(name)) else "")
            for spelling, name in self.spellings.items()
        ]
        return "\n".join([f"{self.task}, as {as_json(key)}:", *lines])

    def schema(self, one_class: Schema) -> Schema:
        """Return the schema of the answer. It may hold that of one class, once."""
        return {"type": "string"}

    def written(self, label: Label, content: Any) -> Any:
        """Return the value that a model should give for a label, to show as an example."""
        return as_json(self.spelt(label))

    def spelt(self, label: Label) -> Any:
        """Return a label with its classes as the schema spells them."""
        spelling = {name: spelling for spelling, name in self.spellings.items()}
        return self.kind.map_classes(label, spelling.__getitem__)

    # Reading

    def read(self, value: Any, content: Any) -> Label:
        """Return the label that a value stands for. `content` is the item, as the model saw it."""
        return self.kind.named(self.kind.check(nested(value), self.code_of, content))

    def opening(self, text: str) -> Opening | None:
        """Return the label with which some words begin, if the kind `reads_prose`."""
        return None

    def code_of(self, value: Any) -> int:
        """Return the position of the class that a reply names, or say that there is none."""
        name = as_id(self.class_of(value), self.kind.terms.one)
        if (found := self.cells.one(name)) is None:
            raise InputError(f"The answer {self.cells.lacks(name)}")
        return self.kind.code_of(found)

    def class_of(self, value: Any) -> Any:
        """Return the class that an enum's member or the schema's spelling means; else the value."""
        if isinstance(value, Enum):
            fits = isinstance(value.value, Id) and self.cells.one(value.value) is not None
            value = value.value if fits or self.cells.find(value.name) is None else value.name
        if not isinstance(value, str):
            return value
        if value in self.spellings or self.cells.find(value) is not None:
            return self.spellings.get(value, value)
        # Anthropic does not promise an enum's capitals.
        key = name_key(value)
        same = [name for spelling, name in self.spellings.items() if name_key(spelling) == key]
        return same[0] if len(same) == 1 else value

    def reconciled(self, plain: Any, mirrored: Any) -> Label | None:
        """Return the one answer of a model that saw an item both ways, or None if it has none.

        Both labels are in the row's own order.
        """
        return plain if plain == mirrored else None

    # A model's own probabilities

    def is_probabilities(self, given: object) -> bool:
        """Whether this maps the classes to numbers, and is not the fields of an answer."""
        if not isinstance(given, Mapping) or not given or not all(map(is_number, given.values())):
            return False
        return all(self.cells.one(as_id(self.class_of(key), "class")) is not None for key in given)

    def probabilities(self, given: object) -> dict[Id, float]:
        """Return the checked probability of each class that is given one."""
        if not isinstance(given, Mapping) or not given:
            raise InputError(f"The probabilities are {given!r:.80}. Map each class to its own.")
        found: dict[Id, float] = {}
        for key, value in given.items():
            if (name := self.cells.one(as_id(self.class_of(key), "class"))) is None:
                raise InputError(f"In the probabilities, {self.cells.lacks(key)}")
            if not is_number(value) or not 0 <= value <= 1 + 1e-6:
                raise InputError(f"The probability of {key!r} is {value!r}. Give one from 0 to 1.")
            found[name] = found.get(name, 0.0) + float(value)
        return found

    def likeliest(self, probabilities: Mapping[Id, float]) -> Label:
        """Return the label that the probabilities of the classes stand for."""
        raise InputError("Probabilities alone do not answer this question. Give a label.")


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def distinct(names: Sequence[Id], wanted: Sequence[str]) -> list[str]:
    """Return the wanted spelling of each name, with a number where another name has it."""
    taken, spelt = set(names), []
    for name, spelling in zip(names, wanted, strict=True):
        spelt.append(spelling if spelling == name else unused(spelling, taken))
        taken.add(spelt[-1])
    return spelt


def unused(name: str, taken: Collection[Id]) -> str:
    """Return a name, with a number after it if it is taken."""
    if name not in taken:
        return name
    return next(other for n in count(2) if (other := f"{name}_{n}") not in taken)


def _spellings(names: Sequence[Id]) -> dict[Id, Id]:
    """Spell the classes in one type, as many servers want of an enum."""
    if len(set(map(type, names))) == 1 and not isinstance(names[0], str):
        return {name: name for name in names}
    spelt = distinct(names, [str(name).translate(_ESCAPED) for name in names])
    return dict(zip(spelt, names, strict=True))
