"""Checks that a file's labels are classes: not spans, free text, measurements or sets."""

import re
from collections.abc import Set

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix
from ds_widget._io import vocabulary
from ds_widget._io.coded_column import CodedColumn
from ds_widget._io.raw import RawAnnotations

_JOINERS = re.compile(r"[#|;\n]|,(?![0-9]+$)")  # not the comma of 1,5
_TOKEN_TAGS = re.compile(r"(?=.*[BI]-)(?:O|[BIESLU]-\S+)(?:[ ,]+(?:O|[BIESLU]-\S+))+")
_FEW = 5  # so few long answers may be all different by chance
_MEASURED = 25  # distinct fractions; a scale in half points has fewer


def check_classes(name: str, raw: RawAnnotations, label: CodedColumn, known: Set[Id]) -> list[str]:
    """Refuse labels that are no classes, and return a notice where that is only likely.

    `known` are the classes that the user has vouched for.
    """
    joiner = raw.joiner
    values = [value for value in label.values if value not in known]
    texts = [value for value in values if isinstance(value, str)]
    keys = set(map(cells.name_key, [*label.values, *known]))
    for text in texts:
        if _TOKEN_TAGS.fullmatch(text):
            raise InputError(f"The label {text!r:.80} in {name} marks spans." + cells.ONLY_CLASSES)
        parts = text.split(joiner) if joiner and joiner in text else _JOINERS.split(text)
        is_joined = (joiner and joiner in text) or keys.issuperset(map(cells.name_key, parts))
        if len(parts) > 1 and all(parts) and is_joined:
            raise InputError(
                f"The label {text!r} in {name} lists several classes, but a worker gives one "
                "class an item."
                + fix(
                    "For any number of them, {as_tags}.",
                    screen="For any number of them, make the question one of tags.",
                )
                + fix("If it is one class, pass {classes}.", classes={text: text})
            )
    fractions = [value for value in values if isinstance(value, float)]
    if len(fractions) > _MEASURED:
        raise InputError(
            f"The labels in {name}, such as {fractions[0]!r}, are measurements, not classes."
            + fix(
                "Round them to a few steps, or name another column with {label}.",
                screen="Round them to a few steps, or choose another column of labels.",
            )
        )
    n_votes = int((~label.missing).sum())
    sentences = [text for text in texts if len(text.split()) >= 4]
    are_sentences = len(sentences) > max(1, len(label.values) / 2)
    written = vocabulary.is_free_text(raw.label.name) and any(" " in text for text in texts)
    if len(texts) <= 0.8 * n_votes or not (are_sentences or written or len(texts) >= 10 * _FEW):
        return _tell_of_lists(name, texts)
    problem = (
        f"Nearly every label in {name} is different, such as {(sentences or texts)[0]!r:.80}, "
        "so they look like free text, not classes."
        + fix("Name another column with {label}.", screen="Choose another column of labels.")
    )
    if written or (are_sentences and len(texts) > _FEW):
        raise InputError(
            problem + fix("If they are classes, map each to itself with {classes}.", classes={...})
        )
    return [problem]


def _tell_of_lists(name: str, texts: list[str]) -> list[str]:
    """Speak of labels such as `ui; api` and `ui; docs`, though no label is `ui` alone."""
    lists = {text: parts for text in texts if len(parts := re.split(r"\s*[;|]\s*", text)) > 1}
    parts = [part for own in lists.values() for part in own]
    if len(set(parts)) == len(parts):
        return []
    return [
        f"Labels in {name} such as {next(iter(lists))!r:.80} were each read as one class."
        + fix(
            "If they list tags, {as_tags}.",
            screen="If they list tags, make the question one of tags.",
        )
    ]
