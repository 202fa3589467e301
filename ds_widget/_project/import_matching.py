"""Which of a project's items, workers and classes a file's names stand for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ds_widget._errors import InputError, did_you_mean, listing
from ds_widget._ids import Id, check_class_count
from ds_widget._project.content import Stored
from ds_widget._project.ledger import Ledger
from ds_widget._project.names import Names
from ds_widget._readers.cells import id_key, name_key
from ds_widget._readers.reading import Reading

Texts = dict[str, str]  # an item's fields that hold text; a plain text is under ""


def match_classes(
    ledger: Ledger, reading: Reading, labels: Iterable[Id], add: bool
) -> dict[Id, Id]:
    """Return the project's class for each label. With `add`, an unknown one stands for itself."""
    known, matched = _by_key(ledger.classes, name_key), {}
    unknown: dict[str, Id] = {}
    merged = {group[0]: group for group in reading.class_spellings}
    for label in labels:
        fits = known.get(name_key(label), [])
        code = ledger.classes.find(label)
        if len(fits) > 1 and (code is None or label in merged):
            raise InputError(
                f"{reading.name} has {listing(merged.get(label, [label]))}, and the project has "
                f"both {fits[0]!r} and {fits[1]!r}. Say which is which with classes={{...}}, or "
                "join the two with merge_classes."
            )
        if code is not None or fits:
            matched[label] = fits[0] if code is None else ledger.classes.ids[code]
        else:
            matched[label] = unknown.setdefault(name_key(label), label)
    check_class_count(len(ledger.classes) + len(unknown))
    if unknown and not add:
        first = next(iter(unknown.values()))
        raise InputError(
            f"{reading.name} has classes that the project lacks: {listing(unknown.values(), 20)}. "
            f"The project has {listing(ledger.classes.ids, 20)}."
            f"{did_you_mean(first, ledger.classes.ids)} Map them, as in "
            f"classes={{{first!r}: {ledger.classes.ids[0]!r}}} (None leaves one out), or pass "
            "add_classes=True."
        )
    return matched


def match_workers(ledger: Ledger, reading: Reading) -> list[Id]:
    """Return the project's name for each worker. A newcomer keeps the file's."""
    known, workers = _by_key(ledger.workers, name_key), reading.worker.values
    in_file = Counter(map(name_key, workers))
    names, respelt = [], []
    for worker in workers:
        code, fits = ledger.workers.find(worker), known.get(name_key(worker), [])
        if code is not None:
            names.append(ledger.workers.ids[code])
        elif len(fits) == in_file[name_key(worker)] == 1:
            names.append(fits[0])
            if id_key(fits[0]) != id_key(worker):
                respelt.append(f"{worker!r} as {fits[0]!r}")
        else:
            names.append(worker)
    if respelt:
        reading.notes.append(
            f"Workers were read as the project spells them: {', '.join(respelt[:5])}."
        )
    return names


def match_items(
    ledger: Ledger, reading: Reading, content: Mapping[Id, dict[str, Any]]
) -> dict[Id, Id]:
    """Return the project's id for each of the file's items that it has."""
    known, matched = _by_key(ledger.items, id_key), {}
    for item in content:
        fits = known.get(id_key(item), [])
        if len(fits) > 1 and reading.typed and item in ledger.items.codes:
            fits = [ledger.items.ids[ledger.items.codes[item]]]
        if len(fits) > 1:
            raise InputError(
                f"Item {item!r} of {reading.name} could be the project's {fits[0]!r} or "
                f"{fits[1]!r}. Import from JSON Lines, which keeps an id's type."
            )
        if fits:
            matched[item] = fits[0]
    if ledger.items and any(content.values()):
        _compare_texts(ledger, reading, content, matched)
    return matched


def is_bare(item: Id, stored: Stored) -> bool:
    """Whether an item shows only its id, as one from a file without content does."""
    return stored == {"value": str(item)} or not any(stored.get("row", stored).values())


def _compare_texts(
    ledger: Ledger, reading: Reading, content: Mapping[Id, dict[str, Any]], matched: dict[Id, Id]
) -> None:
    """A tool numbers items in its own way, so there the text counts for more than the id."""
    theirs = {item: _texts(fields) for item, fields in content.items()}
    held = zip(ledger.items.ids, ledger.contents, strict=True)
    ours = {item: _stored_texts(stored) for item, stored in held if not is_bare(item, stored)}
    if reading.tool_ids:
        here = _by_longest(ours)
        for text, item in _by_longest(theirs).items():
            if text in here and _agree(ours[here[text]], theirs[item]) is not False:
                matched[item] = here[text]
    if len({repr(texts) for texts in theirs.values()}) == 1 < len(theirs):
        return  # the same filler for every item says nothing
    verdicts = {item: _agree(ours.get(own, {}), theirs[item]) for item, own in matched.items()}
    differing = [item for item, verdict in verdicts.items() if verdict is False]
    if not differing:
        return
    problem = (
        f"{len(differing):,} of the items in {reading.name} ({listing(differing, 3)}) have other "
        "text than the project's items with those ids"
    )
    if reading.tool_ids and len(differing) >= sum(map(bool, verdicts.values())):
        raise InputError(
            f"{problem}, so the tool's ids are not the project's. Name the field that holds your "
            "own ids with item=, or import into a new project."
        )
    reading.notes.append(f"{problem}. The project's text stays.")


def _agree(ours: Texts, theirs: Texts) -> bool | None:
    """Whether two items show the same text, or None if they have nothing to compare."""
    if shared := ours.keys() & theirs.keys():
        return all(ours[name] == theirs[name] for name in shared)
    if set(ours.values()) & set(theirs.values()):
        return True
    return False if len(ours) == 1 and theirs else None


def _by_longest(items: Mapping[Id, Texts]) -> dict[str, Id]:
    """Return the items under their longest texts, without those that share one."""
    longest = {item: max(texts.values(), key=len) for item, texts in items.items() if texts}
    uses = Counter(longest.values())
    return {text: item for item, text in longest.items() if uses[text] == 1}


def _stored_texts(stored: Stored) -> Texts:
    return _texts(
        {name: cell.get("value") for name, cell in stored.get("row", {"": stored}).items()}
    )


def _texts(fields: Mapping[str, Any]) -> Texts:
    return {
        name.casefold(): id_key(" ".join(cell.split()))
        for name, cell in fields.items()
        if isinstance(cell, str) and cell.strip()
    }


def _by_key(names: Names, key: Callable[[Id], str]) -> dict[str, list[Id]]:
    """Return the present names under the key of each name, present or former."""
    found = defaultdict(list)
    for name in names.ids:
        found[key(name)].append(name)
    for name, code in names.former.items():
        found.setdefault(key(name), [names.ids[code]])
    return found
