"""The JSON schema of a reply, within the rules of OpenAI's and Anthropic's structured outputs."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._kinds.replies import ReplyFormat, distinct, unused
from ds_widget._state.project_state import QuestionState

# OpenAI's limits. An enum of more than SHORT_ENUM values has a limit of its own.
MOST_VALUES, MOST_CHARACTERS = 1000, 120_000
SHORT_ENUM, MOST_CHARACTERS_IN_LONG_ENUM = 250, 15_000
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
# Anthropic takes only these characters, and 64 of them, in the name of a tool's field.
_NOT_IN_KEY = re.compile(r"[^a-zA-Z0-9_.-]+")


@dataclass(frozen=True)
class Field:
    """A question as a reply spells it."""

    key: str
    question: ReplyFormat


@dataclass(frozen=True)
class ReplyForm:
    """The fields of a reply: one for the reasons, and one for each question."""

    reasons: str
    fields: list[Field]

    @classmethod
    def of(cls, questions: Sequence[ReplyFormat]) -> "ReplyForm":
        names = [question.name for question in questions] if questions[1:] else [LONE_QUESTION]
        keys = distinct(names, [_as_key(name, n) for n, name in enumerate(names, 1)])
        fields = [Field(key, question) for key, question in zip(keys, questions, strict=True)]
        return cls(unused("rationale", keys), fields)

    def schema(self) -> dict[str, Any]:
        # The reasons come first, so that a model has written them before it chooses.
        properties = {self.reasons: {"type": "string"}}
        listed = self._listed()
        for field in self.fields:
            one = _one_of(list(field.question.spellings), as_enum=field.key in listed)
            properties[field.key] = field.question.schema(one)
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
        for field in sorted(self.fields, key=lambda field: len(field.question.spellings)):
            more, longer = (
                n_values + len(field.question.spellings),
                n_characters + _length(field.question.spellings),
            )
            if more <= MOST_VALUES and longer <= MOST_CHARACTERS:
                n_values, n_characters = more, longer
                listed.add(field.key)
        return listed


def form_of(questions: Sequence[QuestionState]) -> ReplyForm:
    """Return the form of a reply to some of a project's questions."""
    formats = []
    for question in questions:
        former = {old: question.classes.ids[c] for old, c in question.classes.former.items()}
        formats.append(question.kind.replies(question.kind, question.name, former))
    return ReplyForm.of(formats)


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


def _as_key(name: str, position: int) -> str:
    if not _NOT_IN_KEY.search(name) and len(name) <= 64:
        return name
    return _NOT_IN_KEY.sub("_", name).strip("_")[:60] or f"question_{position}"
