"""The one rule for which columns start hidden: those that tell the answer, and personal data.

It errs on the side of hiding, since the lead is told, and can show a column but not unshow it.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ds_widget._base import cells
from ds_widget._base.display import Verdict
from ds_widget._base.ids import Id
from ds_widget._io import vocabulary
from ds_widget._io.vocabulary import names

_FEW = 30  # distinct values: more than this, and a column is no list of classes
_SHORT = 30  # characters, on average: longer than this, and a value is no class
_A_LINE = 100  # characters, on average: longer than this, and a value is no name or address

_KNOWS_THE_ANSWER = names("gold golden truth groundtruth gt consensus adjudicated adjudication")
_HOLDS_LABELS = frozenset().union(
    *vocabulary.LABEL,
    *vocabulary.OF_KINDS,
    names("target outcome verdict decision result sentiment intent stance annotator rater"),
)
_TEXTS = names("answer response target original reference expected solution result choice")
_MODELS = names("gpt chatgpt llm claude gemini llama mistral qwen judge ai model")
_REASONS = names("rationale reason reasoning explanation justification")
_SURENESS = names("confidence probability prob proba logit logprob")

_PERSONAL = names(
    "phone telephone tel mobile fax address street zip zipcode postcode postal ssn ip dob "
    "birthdate birthday birth passport iban salary surname firstname lastname fullname username "
    "userid login password passwd secret apikey mrn telefon telefono adresse direccion"
)
_PERSONAL_KEYS = names(
    "first_name last_name full_name middle_name given_name family_name maiden_name screen_name "
    "display_name real_name nickname api_key access_token credit_card card_number cc_number "
    "account_number social_security social_security_number national_id tax_id"
)
_PEOPLE = names(
    "customer client user author sender recipient patient employee student reporter requester "
    "contact owner member person applicant reviewer caller assignee"
)
_IDENTIFIES = names("name id number no handle")
_MAIL = r"[\w.%+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"
_IDENTIFIER = re.compile(
    rf"""(?:(?:mailto:|[^<>@\n]{{0,60}}[<(])?{_MAIL}[>)]?[,; ]{{0,3}}){{1,9}}  # mail addresses
    | \+\d[\d\ ()./-]{{7,20}} | \(?\d{{3}}\)?[\ .-]\d{{3}}[\ .-]\d{{4}}  # telephone numbers
    | \d{{1,3}}(?:\.\d{{1,3}}){{3}} | (?:[0-9a-f]{{1,4}}:){{7}}[0-9a-f]{{1,4}}  # IP addresses
    | \d{{3}}-\d\d-\d{{4}} | (?:\d{{4}}[\ -]){{3}}\d{{4}}  # social security and card numbers
    | [A-Z]{{2}}\d\d(?:\ ?[A-Z\d]{{4}}){{3,7}}(?:\ ?[A-Z\d]{{1,3}})?  # bank accounts
    """,
    re.VERBOSE,
)


class Asked(NamedTuple):
    """What a project asks, as the keys under which names are compared."""

    questions: frozenset[str]
    classes: tuple[frozenset[str], ...]  # of each question

    @classmethod
    def of(cls, questions: Mapping[str, Iterable[Id]]) -> "Asked":
        classes = tuple(frozenset(map(_class_key, own)) for own in questions.values())
        return cls(frozenset(map(vocabulary.key, questions)), classes)


def judge_columns(columns: Mapping[str, Sequence[object]], asked: Asked) -> dict[str, Verdict]:
    """Return a verdict on each column, from its name and some of its values that are not missing.

    >>> table = {"email": ["Dear all, ..."], "from": ["ann@example.org"], "kind": ["spam"]}
    >>> judge_columns(table, Asked.of({"label": ["spam", "ham"]}))
    {'email': 'plain', 'from': 'personal', 'kind': 'answer'}
    """
    if len(columns) == 1:  # it is what is to be labelled, whatever it holds
        return dict.fromkeys(columns, "plain")
    verdicts = {name: _judge(name, values, asked) for name, values in columns.items()}
    if "personal" in verdicts.values():  # beside an address, a bare name is a person's
        verdicts |= {name: "personal" for name in columns if vocabulary.key(name) == "name"}
    return verdicts


def may_be_labels(values: Sequence[object]) -> bool:
    """Whether these are short and of few kinds. A list counts as its entries."""
    entries = _entries(values)
    return 0 < len(set(map(_class_key, entries))) <= _FEW and _mean_length(entries) <= _SHORT


def _judge(name: str, values: Sequence[object], asked: Asked) -> Verdict:
    if _is_personal(name, _entries(values)):
        return "personal"
    if _tells_the_answer(name, values, asked):
        return "answer"
    fields: dict[str, list[object]] = {}
    for nested in (value for value in values if isinstance(value, dict)):
        for field, value in nested.items():
            fields.setdefault(field, []).extend([] if value is None else [value])
    inner = (_judge(field, own, asked) for field, own in fields.items())
    hidden = (verdict for verdict in inner if verdict in ("personal", "answer"))
    return next(hidden, "plain" if values else "blank")


def _tells_the_answer(name: str, values: Sequence[object], asked: Asked) -> bool:
    words, entries = vocabulary.words(name), _entries(values)
    found = set(words)
    if vocabulary.is_label(name) or found & _KNOWS_THE_ANSWER or found & _SURENESS:
        return True
    if found & _MODELS and found & _REASONS:
        return True
    if any(_holds(own, entries) for own in asked.classes):
        return True
    # Under the other names there may be a text to judge: `answer`, `target`, `gpt4_response`.
    if _mean_length(entries) > _SHORT:
        return False
    is_text = entries and all(isinstance(entry, str) for entry in entries)
    if is_text and 2 * len(set(entries)) > len(entries) and vocabulary.key(name) in _TEXTS:
        return False
    own = {*found, vocabulary.key(name)}
    by_model = found & _MODELS and len(words) > 1 and words[-1] not in ("name", "id", "version")
    about_labels = own & asked.questions or own & _HOLDS_LABELS or by_model
    if vocabulary.is_result(name):
        return True
    return bool(about_labels) and "?" not in name and (may_be_labels(values) or not is_text)


def _holds(classes: Collection[str], entries: Sequence[object]) -> bool:
    """Whether most values are classes. Several may share a cell, as tags do."""

    def is_class(entry: object) -> bool:
        key = _class_key(entry)
        return key in classes or all(part.strip() in classes for part in re.split("[,;|]", key))

    return sum(map(is_class, entries)) > 0.6 * len(entries) > 0


def _is_personal(name: str, entries: Sequence[object]) -> bool:
    short = [entry.strip() for entry in entries if isinstance(entry, str) and len(entry) < 300]
    if sum(_IDENTIFIER.fullmatch(text) is not None for text in short) > 0.2 * len(entries):
        return True
    words = [word for word in vocabulary.words(name) if not word.isdigit()]
    if not words or "?" in name or vocabulary.is_text(name) or _mean_length(entries) > _A_LINE:
        return False
    joined = "".join(words)
    if any(map(joined.endswith, _PERSONAL_KEYS)) or words[-1] in _PERSONAL:
        return True
    if words[-1] in _IDENTIFIES | {"code", "line"} and not _PERSONAL.isdisjoint(words):
        return True
    if words[-1] in _IDENTIFIES and len(words) > 1:
        return words[-2] in _PEOPLE
    # `email` may hold a whole message, and `user` what a user wrote.
    is_brief = all(len(text.split()) <= 3 and not text.endswith((".", "?", "!")) for text in short)
    return is_brief and (words[-1] in ("email", "mail") or joined in _PEOPLE)


def _entries(values: Sequence[object]) -> list[object]:
    return [each for value in values for each in (value if isinstance(value, list) else [value])]


def _mean_length(entries: Sequence[object]) -> float:
    return sum(len(str(entry)) for entry in entries) / max(len(entries), 1)


def _class_key(value: object) -> str:
    return cells.name_key(cells.id_key(str(value)[:200]))
