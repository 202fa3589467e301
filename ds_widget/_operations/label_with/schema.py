"""The JSON schema of a reply, within the rules of OpenAI's and Anthropic's structured outputs."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._io.question import Question
from ds_widget._operations.label_with.kinds import kind_of

# OpenAI's limits. An enum of more than SHORT_ENUM values has a limit of its own.
MOST_VALUES, MOST_CHARACTERS = 1000, 120_000
SHORT_ENUM, MOST_CHARACTERS_IN_LONG_ENUM = 250, 15_000
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
# OpenAI refuses a string in a schema that JSON would have to escape.
_ESCAPED = {ord('"'): "\u201d", ord("\\"): "\uff3c"} | dict.fromkeys(range(32), " ")
# Anthropic takes only these characters, and 64 of them, in the name of a tool's field.
_NOT_IN_KEY = re.compile(r"[^a-zA-Z0-9_.-]+")


@dataclass(frozen=True)
class Field:
    """A question as a reply spells it."""

    key: str
    question: Question
    classes: dict[Id, Id]  # from the reply's spelling to the class


@dataclass(frozen=True)
class ReplyForm:
    """The fields of a reply: one for the reasons, and one for each question."""

    reasons: str
    fields: list[Field]

    @classmethod
    def of(cls, questions: Sequence[Question]) -> "ReplyForm":
        names = [question.name for question in questions] if questions[1:] else [LONE_QUESTION]
        keys = _spelled(names, [_as_key(name, n) for n, name in enumerate(names, 1)])
        fields = [Field(key, q, _spellings(q)) for key, q in zip(keys, questions, strict=True)]
        return cls(_unused("rationale", keys), fields)

    def schema(self) -> dict[str, Any]:
        # The reasons come first, so that a model has written them before it chooses.
        properties = {self.reasons: {"type": "string"}}
        listed = self._listed()
        for field in self.fields:
            one = _one_of(list(field.classes), as_enum=field.key in listed)
            properties[field.key] = kind_of(field.question).schema(one)
        return {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }

    def _listed(self) -> set[str]:
        """Return the fields whose classes fit into the schema. The prompt lists the others'."""
        n_values, listed = 0, set()
        n_characters = len(self.reasons) + sum(len(field.key) for field in self.fields)
        for field in sorted(self.fields, key=lambda field: len(field.classes)):
            more, longer = n_values + len(field.classes), n_characters + _length(field.classes)
            if more <= MOST_VALUES and longer <= MOST_CHARACTERS:
                n_values, n_characters = more, longer
                listed.add(field.key)
        return listed


def _one_of(values: list[Id], *, as_enum: bool) -> dict[str, Any]:
    typed = {"type": _TYPES.get(type(values[0]), "string")}
    if not as_enum:
        return typed
    if len(values) <= SHORT_ENUM or _length(values) <= MOST_CHARACTERS_IN_LONG_ENUM:
        return typed | {"enum": values}
    starts = range(0, len(values), SHORT_ENUM)
    return {"anyOf": [typed | {"enum": values[start : start + SHORT_ENUM]} for start in starts]}


def _length(values: Collection[Id]) -> int:
    return sum(len(str(value)) for value in values)


def _spellings(question: Question) -> dict[Id, Id]:
    """Spell the classes in one type, as many servers want of an enum."""
    names = question.classes
    if len(set(map(type, names))) == 1 and not isinstance(names[0], str):
        return {name: name for name in names}
    spelled = _spelled(names, [str(name).translate(_ESCAPED) for name in names])
    return dict(zip(spelled, names, strict=True))


def _as_key(name: str, position: int) -> str:
    if not _NOT_IN_KEY.search(name) and len(name) <= 64:
        return name
    return _NOT_IN_KEY.sub("_", name).strip("_")[:60] or f"question_{position}"


def _spelled(names: Sequence[Id], wanted: Sequence[str]) -> list[str]:
    """Return the wanted spelling of each name, with a number where another name has it."""
    taken, spelled = set(names), []
    for name, spelling in zip(names, wanted, strict=True):
        spelled.append(spelling if spelling == name else _unused(spelling, taken))
        taken.add(spelled[-1])
    return spelled


def _unused(name: str, taken: Collection[Id]) -> str:
    if name not in taken:
        return name
    return next(other for n in count(2) if (other := f"{name}_{n}") not in taken)
