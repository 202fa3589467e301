"""From what a model returns to a label for each question. In doubt, it is no vote."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from ds_widget._base.cells import name_key
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, is_missing
from ds_widget._base.questions import Label
from ds_widget._kinds.replies import ReplyFormat
from ds_widget._work.llms.context import (
    check_context,
    check_refusal,
    goes_on,
    introduction,
)
from ds_widget._work.llms.json_text import objects_in, whole_json
from ds_widget._work.llms.no_answer import Refusal, Unclear
from ds_widget._work.llms.prose import (
    answer_keys,
    check_sequel,
    read_prose,
    sections_of,
)
from ds_widget._work.llms.reasoning import without_reasoning
from ds_widget._work.llms.responses import plain, said_in
from ds_widget._work.llms.schema import Field, ReplyForm

_NOTES = ("rationale", "reason", "reasoning", "explanation", "justification", "note")
_EXTRAS = (*_NOTES, "probabilities", "confidence", "thoughts", "thinking", "analysis")
_TROUBLES = ("error", "refusal", "refused")
_MOST_OBJECTS = 20
_LONGEST = 100_000  # characters, after the reasoning, in a reply that is searched


@dataclass(frozen=True)
class Answer:
    """What a function for `label_with` may return, to say more than the label.

    Args:
        label: As for `Project.record`. With None, the likeliest of `probabilities` is taken.
        probabilities: A mapping from class to probability. With several questions, a mapping from
            question to that.
        note: The model's reasons, which review shows.
    """

    label: Any
    probabilities: Mapping[Any, Any] | None = None
    note: str | None = None


@dataclass(frozen=True)
class Reply:
    """A checked answer, by question."""

    labels: dict[str, Label]
    probabilities: dict[str, dict[Id, float]]
    note: str | None


def read_reply(value: object, form: ReplyForm, names: Sequence[str], content: Any = None) -> Reply:
    """Read an answer on an item with this `content`. The project has the questions `names`."""
    if isinstance(value, Reply):
        return value
    answer = value if isinstance(value, Answer) else Answer(value)
    given, note, odds = _data_in(answer.label, form), answer.note, answer.probabilities
    asked = [field.question for field in form.fields]
    if is_missing(given) and odds is None:
        raise Refusal("The reply is empty, as it is when a model refuses or runs out of tokens.")
    if _follows_schema(given, form):
        note = note or given[form.reasons]
        given = {field.question.name: given[field.key] for field in form.fields}
    elif isinstance(given, Mapping) and (asked[1:] or not asked[0].is_probabilities(given)):
        given, extras = _by_question(given, form, names)
        note = note or next((extras[key] for key in _NOTES if extras.get(key)), None)
        odds = odds or extras.get("probabilities")
    elif len(asked) == 1 or given is None:
        given = {question.name: given for question in asked}
    else:
        raise _lacks(given, [question.name for question in asked])

    labels, probabilities = {}, {}
    for field in form.fields:
        question, name = field.question, field.question.name
        label = given[name]
        own_odds = odds.get(name) if isinstance(odds, Mapping) and asked[1:] else odds
        if question.is_probabilities(label):
            label, own_odds = None, label
        if own_odds is not None:
            probabilities[name] = _rounded(question.probabilities(own_odds))
        if label is None and own_odds is not None:
            labels[name] = question.likeliest(probabilities[name])
        else:
            labels[name], remark = _label(label, question, content)
            note = note or remark
    return Reply(labels, probabilities, None if is_missing(note) else str(note))


def _data_in(value: Any, form: ReplyForm) -> Any:
    """Return the answer inside a response, an object or a text: a mapping, a label or prose."""
    keys = {key for field in form.fields for key in (field.key, field.question.name)}
    if not (isinstance(value, Mapping) and keys & value.keys()):
        value = said_in(value)
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str) and not isinstance(value, Enum):
        value = _data_in_text(value, form)
    value = plain(value)
    # Where a label is no word, a list of objects may be the label itself.
    may_wrap = bool(form.fields[1:]) or form.fields[0].question.reads_prose
    if (
        may_wrap
        and isinstance(value, list)
        and value
        and all(isinstance(v, Mapping) for v in value)
    ):
        if len(value) == 1:
            return value[0]
        if all(each.keys() == {"label", "score"} for each in value):  # a classifier's pipeline
            return {each["label"]: each["score"] for each in value}
    return value


def _data_in_text(reply: str, form: ReplyForm) -> Any:
    """Return the JSON that a text gives as its answer, or else the text without its reasoning."""
    questions = [field.question for field in form.fields]
    if len(questions) == 1 and reply in questions[0].cells.classes:
        return reply
    text = without_reasoning(reply)
    if (whole := whole_json(text)) is not None:
        return whole if questions[1:] or questions[0].cells.find(text) is None else text
    if len(text) > _LONGEST:
        raise InputError(f"The reply has {len(text):,} characters; the limit is {_LONGEST:,}.")
    if (found := _json_answer(text, form)) is not None:
        return found
    if len(questions) == 1 or not text:
        return text
    keys = [key for field in form.fields for key in (field.key, field.question.name)]
    if sections := sections_of(text, [*keys, *_NOTES]):
        return sections
    check_refusal(text)
    return text


def _json_answer(text: str, form: ReplyForm) -> Any:
    """Return the JSON that stands among some words as the answer, if there is any.

    An object within a sentence is a draft, an example or a quotation, so it is passed over.
    """
    answers: list[Any] = []
    candidates: list[Any] = []
    problem = None
    for n, (value, start, end) in enumerate(objects_in(text)):
        if n == _MOST_OBJECTS:
            raise Unclear(f"The reply has over {_MOST_OBJECTS} JSON objects.")
        before, after = text[:start], text[end:]
        lead = introduction(before)
        begins = re.search(r"(?:\A|[:>\]}]|\b(?:answer|result|output|json) is)\Z", lead, re.I)
        if value is None or not begins or goes_on(after):
            continue
        if re.search(r"\bfinal\b", lead, re.IGNORECASE):
            answers.clear()
            candidates.clear()
        candidates.append(value)
        try:
            check_context(before, after)
            if after.strip() and not form.fields[1:]:
                _check_agreement(value, after, form.fields[0])
            answers.append(value)
        except InputError as error:
            problem = error
    if answers and any(answer != candidates[-1] for answer in answers):
        raise Unclear("The reply has several JSON objects that differ.")
    if problem and not answers:
        raise problem
    return answers[0] if answers else None


def _check_agreement(value: Any, after: str, field: Field) -> None:
    """Raise if the words after an object offer another label than it does."""
    if field.question.reads_prose and isinstance(value, Mapping) and field.key in value:
        check_sequel(after, _label(value[field.key], field.question, None)[0], field.question)


def _follows_schema(given: object, form: ReplyForm) -> bool:
    keys = {form.reasons, *(field.key for field in form.fields)}
    return isinstance(given, Mapping) and given.keys() == keys


def _by_question(
    given: Mapping[Any, Any], form: ReplyForm, names: Sequence[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return each question's answer in a mapping that is not as the schema says, and the extras."""
    own, fields = set(map(name_key, names)), {name_key(key): plain(v) for key, v in given.items()}
    extras = {key: fields.pop(key) for key in (*_EXTRAS, *_TROUBLES) if key in fields.keys() - own}
    for key in _TROUBLES:
        if extras.get(key):
            raise Refusal(f"The reply reports {key!r}: {extras[key]!s:.200}")
    keys = {field.question.name: _key_of(field, fields, form, own) for field in form.fields}
    lacking = [name for name, key in keys.items() if key is None]
    # The answer may be wrapped, as in {"result": {...}} or the call of a tool.
    inner = next(iter(fields.values())) if len(fields) == 1 else fields.get("arguments")
    if lacking and isinstance(inner, Mapping):
        answers, inner_extras = _by_question(inner, form, names)
        return answers, extras | inner_extras
    if form.fields[1:] and (unknown := fields.keys() - own - set(keys.values())):
        raise InputError(
            f"The answer names {listing(sorted(unknown))}. The questions are {listing(names, 30)}."
        )
    if lacking:
        raise _lacks(given, lacking)
    return {name: fields[key] for name, key in keys.items() if key is not None}, extras


def _key_of(field: Field, given: dict[str, Any], form: ReplyForm, own: set[str]) -> str | None:
    """Return the key under which a mapping has the answer to a question, if it has."""
    keys = [name_key(field.question.name), name_key(field.key)]
    if not form.fields[1:]:
        # A model may call the one answer what it likes, but not by another question's name.
        others = [key for key in given if key not in own and not isinstance(given[key], Mapping)]
        usual = [key for key in others if re.fullmatch(answer_keys(field.question), key)]
        lone = [key for key in others if len(given) == 1 and field.question.cells.find(key) is None]
        keys += usual if len(usual) == 1 else lone
    return next((key for key in keys if key in given), None)


def _lacks(answer: object, names: list[str]) -> InputError:
    return InputError(
        f"The answer {answer!r:.200} lacks {listing(names, 30)}. Map each question to its answer, "
        "or each class to its probability."
    )


def _label(value: Any, question: ReplyFormat, content: Any) -> tuple[Label, str | None]:
    """Return the label that one question's answer stands for, and any reasons beside it."""
    if isinstance(value, Mapping) and "label" in value:
        value = value["label"]
    if isinstance(value, list | tuple) and len(value) == 1 and question.kind.one_class:
        value = value[0]
    value = question.class_of(value)
    is_words = isinstance(value, str) and question.cells.find(value) is None
    if is_words and question.reads_prose:
        return read_prose(value, question)
    return question.read(value, content), None


def _rounded(probabilities: Mapping[Id, float]) -> dict[Id, float]:
    return {name: round(min(p, 1), 6) for name, p in probabilities.items() if p >= 5e-7}
