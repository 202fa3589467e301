"""From what a model returns to a label for each question. In doubt, it is no vote."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ds_widget._base.checks import is_number
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, as_id, is_missing
from ds_widget._base.questions import Label
from ds_widget._io.cells import name_key, nested
from ds_widget._io.question import Question

_NOTES = ("rationale", "reason", "reasoning", "explanation", "note")
_EXTRAS = (*_NOTES, "probabilities", "confidence")
_THOUGHTS = re.compile(r"\A\s*<think(?:ing)?>.*?</think(?:ing)?>", re.DOTALL)
_FENCE = re.compile(r"```(?:\w*\n|json)?(.*?)```", re.DOTALL)
_MARKS = " \t\r\n*_`#>\"'\u201c\u201d\u2018\u2019\u00ab\u00bb.!,;:\u3002\uff01"
_WRAPPERS = re.compile(r"\A[-\u2022]\s+|</?\w+>")  # a bullet, or tags such as <answer>
_LEAD_IN = (
    r"\A(?:the |my )?(?:final |correct |best )?"
    r"(?:answer|label|class|classification|category|tags?|rating|score|{name})[*_]*"
    r"(?:\s+(?:is|are)\b:?|\s*[:=])"
)
_LONGEST = 100_000  # characters in a reply that is searched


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


def read_reply(value: object, asked: Sequence[Question], names: Sequence[str]) -> Reply:
    """Read an answer to the questions `asked`. The project has the questions `names`."""
    answer = value if isinstance(value, Answer) else Answer(value)
    given, note = _structured(answer.label, asked), answer.note
    odds = answer.probabilities
    if isinstance(given, Mapping) and not _is_about_classes(given, asked):
        fields = {name_key(key): field for key, field in given.items()}
        own = set(map(name_key, names))
        note = note or next((fields[key] for key in _NOTES if key in fields.keys() - own), None)
        odds = odds or (None if "probabilities" in own else fields.get("probabilities"))
        given = _by_question(
            {k: v for k, v in fields.items() if k in own or k not in _EXTRAS}, asked, names
        )
    elif len(asked) == 1:
        given = {asked[0].name: given}
    elif given is None and odds:
        given = dict.fromkeys((question.name for question in asked), None)
    else:
        raise _lacks(value, [question.name for question in asked])

    labels, probabilities = {}, {}
    for question in asked:
        label = given[question.name]
        own_odds = odds.get(question.name) if isinstance(odds, Mapping) and asked[1:] else odds
        if isinstance(label, Mapping) and _is_about_classes(label, [question]):
            label, own_odds = None, label
        if own_odds is not None:
            probabilities[question.name] = _probabilities(own_odds, question)
        if label is None and own_odds is not None:
            labels[question.name] = _likeliest(probabilities[question.name], question)
        else:
            labels[question.name], remark = _label(label, question)
            note = note or remark
    return Reply(labels, probabilities, None if is_missing(note) else str(note))


def _structured(value: object, asked: Sequence[Question]) -> Any:
    """Return the JSON object in a text, also in a code block or after some words; else the text."""
    if hasattr(value, "model_dump"):  # as the structured output of many clients is
        return value.model_dump(mode="json")
    if not isinstance(value, str) or asked[0].find(value) is not None:
        return value
    text = _THOUGHTS.sub("", value[:_LONGEST]).strip()
    if len(blocks := _FENCE.findall(text)) == 1:
        text = blocks[0].strip()
    found = nested(text[text.find("{") : text.rfind("}") + 1])
    return found if isinstance(found, dict) else text


def _is_about_classes(given: Mapping[Any, Any], asked: Sequence[Question]) -> bool:
    """Whether a mapping's keys are the one question's classes, rather than fields of an answer."""
    if len(asked) > 1 or not given or not all(map(is_number, given.values())):
        return False
    return all(asked[0].one(as_id(key, "class")) is not None for key in given)


def _by_question(
    fields: dict[str, Any], asked: Sequence[Question], names: Sequence[str]
) -> dict[str, Any]:
    if len(asked) == 1 and name_key(asked[0].name) not in fields:
        # One field is the answer, whatever a model has called it, unless it is another question's.
        lone = fields.keys() - set(map(name_key, names)) if len(fields) == 1 else ()
        if key := next((key for key in ("label", *lone) if key in fields), None):
            return {asked[0].name: fields[key]}
    if len(asked) > 1 and (unknown := fields.keys() - set(map(name_key, names))):
        raise InputError(
            f"The answer names {listing(sorted(unknown))}. The questions are {listing(names, 30)}."
        )
    if lacking := [question.name for question in asked if name_key(question.name) not in fields]:
        raise _lacks(fields, lacking)
    return {question.name: fields[name_key(question.name)] for question in asked}


def _lacks(answer: object, names: list[str]) -> InputError:
    return InputError(
        f"The answer {answer!r:.200} lacks {listing(names, 30)}. Map each question to its answer, "
        "or each class to its probability."
    )


def _label(value: object, question: Question) -> tuple[Label, str | None]:
    """Return a label, and any remark that followed it on lines of its own."""
    if isinstance(value, list | tuple) and len(value) == 1 and question.kind != "tags":
        value = value[0]
    try:
        return question.label(value), None
    except InputError:
        if not isinstance(value, str):
            raise
        first, _, rest = value.strip().partition("\n")
        for text, remark in ((value, ""), (first, rest.strip())):
            with suppress(InputError):
                label = _unwrapped_label(text, question)
                if not _names_another(remark, label, question):
                    return label, remark or None
        raise


def _unwrapped_label(text: str, question: Question) -> Label:
    """Take away Markdown, punctuation and words such as "Label:" until a class is left."""
    lead_in = re.compile(_LEAD_IN.format(name=re.escape(question.name)), re.IGNORECASE)
    text = lead_in.sub("", _WRAPPERS.sub("", text.strip()).lstrip(_MARKS))
    if question.kind == "tags":
        lines = (_WRAPPERS.sub("", line.strip()) for line in text.strip(_MARKS).splitlines())
        tags = question.tags(";".join(lines))
        return question.label(tags and [_stripped(tag, question) for tag in tags])
    listed = nested(text.strip(_MARKS))
    return question.label(_stripped(listed[0] if _is_one(listed) else text, question))


def _is_one(value: object) -> bool:
    return isinstance(value, list) and len(value) == 1


def _stripped(name: Any, question: Question) -> Any:
    """Strip marks from both ends, as few as will do: a class may end in one, as C# does."""
    if not isinstance(name, str):
        return name
    marks = _MARKS + "()[]"
    head, tail = len(name) - len(name.lstrip(marks)), len(name) - len(name.rstrip(marks))
    cuts = ((start, end) for start in range(min(head, 9) + 1) for end in range(min(tail, 9) + 1))
    parts = (name[start : len(name) - end] for start, end in sorted(cuts, key=sum))
    # On a scale only a full stop goes first, since a row of asterisks is a rating.
    known = question.find if question.kind == "scale" else question.one
    return next((part for part in parts if part and known(part) is not None), name.strip(marks))


def _names_another(text: str, label: Label, question: Question) -> bool:
    own, words = label if isinstance(label, tuple) else (label,), name_key(text)
    others = (name_key(name) for name in question.classes if name not in own)
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words) for name in others)


def _probabilities(given: object, question: Question) -> dict[Id, float]:
    """Return each class's probability. Unless they are tags, they are made to sum to 1."""
    if not isinstance(given, Mapping) or not given:
        raise InputError(f"The probabilities are {given!r:.80}. Map each class to its own.")
    found: dict[Id, float] = {}
    for key, value in given.items():
        if (name := question.one(as_id(key, "class"))) is None:
            raise InputError(f"In the probabilities, {question.lacks(key)}")
        if not is_number(value) or not 0 <= value <= 1 + 1e-6:
            raise InputError(f"The probability of {key!r} is {value!r}. Give one from 0 to 1.")
        found[name] = found.get(name, 0.0) + float(value)
    if question.kind != "tags":
        rest = [name for name in question.classes if name not in found]
        left = max(1 - sum(found.values()), 0)
        found |= dict.fromkeys(rest, left / max(len(rest), 1))
        if not (total := sum(found.values())):
            raise InputError("The probabilities are all 0.")
        found = {name: value / total for name, value in found.items()}
    return {name: round(min(value, 1), 6) for name, value in found.items() if value >= 5e-7}


def _likeliest(probabilities: dict[Id, float], question: Question) -> Label:
    if question.kind == "tags":
        return question.in_order(tag for tag, value in probabilities.items() if value > 0.5)
    best = [name for name, value in probabilities.items() if value == max(probabilities.values())]
    if len(best) > 1:
        raise InputError(f"The probabilities are tied between {listing(best)}.")
    return best[0]
