"""Which of a project's items, workers and classes a file's names stand for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import SequenceMatcher
from typing import Any

from ds_widget._base.cells import id_key, name_key
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.question import FileQuestion
from ds_widget._state.codebook import Codebook
from ds_widget._state.content import Stored
from ds_widget._state.item_contents import fingerprint
from ds_widget._state.project_state import ProjectState, QuestionState

Texts = dict[str, str]  # an item's fields that hold text; a plain text is under ""
MOST_ALIKE = 50  # a text that more items share is an instruction, and tells none of them apart
_MENDED = 0.8  # the share of its characters that a mended text keeps


def question_of(state: QuestionState) -> FileQuestion:
    """Return what the readers need to know of one of the project's questions."""
    former = {name: state.classes.ids[code] for name, code in state.classes.former.items()}
    return FileQuestion.declared(state.name, state.kind, former)


def match_classes(
    state: QuestionState, reading: CleanAnnotations, labels: Iterable[Id], add: bool
) -> dict[Id, Id]:
    """Return the project's class for each label, but for those that it has removed.

    With `add`, an unknown one stands for itself.
    """
    known, matched = _by_key(state.classes, name_key), {}
    dropped = set(map(name_key, state.classes.dropped))
    unknown: dict[str, Id] = {}
    merged = {group[0]: group for group in reading.class_spellings}
    for label in labels:
        fits = known.get(name_key(label), [])
        code = state.classes.find(label)
        if len(fits) > 1 and (code is None or label in merged):
            raise InputError(
                f"{reading.name} has {listing(merged.get(label, [label]))}, and the project "
                f"has both {fits[0]!r} and {fits[1]!r}."
                + fix(
                    "Say which is which with {classes}, or join the two with merge_classes.",
                    classes={...},
                    screen="Merge the two, or mend the file.",
                )
            )
        if code is not None or fits:
            matched[label] = fits[0] if code is None else state.classes.ids[code]
        elif name_key(label) not in dropped:
            matched[label] = unknown.setdefault(name_key(label), label)
    state.kind.check_count(len(state.classes) + len(unknown))
    if unknown and not add:
        first = next(iter(unknown.values()))
        what = state.kind.terms.many
        asked = f"Its question {state.name!r}" if state.project.questions[1:] else "The project"
        raise InputError(
            f"{reading.name} has {what} that the project lacks: "
            f"{listing(unknown.values(), 20)}. {asked} has "
            f"{listing(state.classes.ids, 20)}.{did_you_mean(first, state.classes.ids)}"
            + fix(
                "Map them, as in {classes} (None leaves one out), or pass {add_classes}.",
                classes={first: state.classes.ids[0]},
                add_classes=True,
                command=f"Map them, as in --map-class {first!r}={state.classes.ids[0]!r} (an "
                "empty name leaves one out), or pass --add-classes.",
                screen="Add them to the classes, or mend the file.",
            )
        )
    return matched


def match_workers(state: ProjectState, reading: CleanAnnotations) -> list[Id]:
    """Return the project's name for each worker. A newcomer keeps the file's."""
    known, workers = _by_key(state.workers, name_key), reading.worker.values
    in_file = Counter(map(name_key, workers))
    names, respelt = [], []
    for worker in workers:
        code, fits = state.workers.find(worker), known.get(name_key(worker), [])
        if code is not None:
            names.append(state.workers.ids[code])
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
    state: ProjectState,
    reading: CleanAnnotations,
    content: Mapping[Id, dict[str, Any]],
    *,
    by_text: bool,
) -> dict[Id, Id]:
    """Return the project's id for each of the file's items that it has.

    `by_text` says that the file has no ids of its own.
    """
    codes, matched = state.items.codes, {}
    if {*map(type, content), *map(type, codes)} == {int}:  # a whole number has one spelling
        matched, unsure = {item: item for item in content if item in codes}, []
    else:
        known, unsure = _by_key(state.items, id_key), list(content)
    for item in unsure:
        fits = known.get(id_key(item), [])
        if len(fits) > 1 and reading.typed and item in state.items.codes:
            fits = [state.items.ids[state.items.codes[item]]]
        if len(fits) > 1:
            raise InputError(
                f"Item {item!r} of {reading.name} could be the project's {fits[0]!r} or "
                f"{fits[1]!r}. Import from JSON Lines, which keeps an id's type."
            )
        if fits:
            matched[item] = fits[0]
    if state.items and any(content.values()):
        if by_text and (found := _by_text(state, content, matched)) is not None:
            return found
        _compare_texts(state, reading, content, matched)
    return matched


def next_numbers(state: ProjectState, rows: Collection[Id]) -> list[Id]:
    """Return ids for new items that have none: their row numbers, unless one is taken."""
    taken = set(map(id_key, state.items.ids))
    if all(isinstance(row, int) and id_key(row) not in taken for row in rows):
        return list(rows)
    first = 1 + max((int(key) for key in taken if key.isdecimal() and len(key) < 19), default=-1)
    return list(range(first, first + len(rows)))


def _by_text(
    state: ProjectState, content: Mapping[Id, dict[str, Any]], by_number: Mapping[Id, Id]
) -> dict[Id, Id] | None:
    """Match the rows of a table that has no ids, if both they and the items have texts.

    Rows with the same text pair off in order with the items that have it.
    """
    theirs = {item: _texts(fields) for item, fields in content.items()}
    held = zip(state.items.ids, state.contents, strict=True)
    ours = {item: _stored_texts(stored) for item, stored in held if not is_bare(item, stored)}
    in_place = {row: _agree(ours.get(own, {}), theirs[row]) for row, own in by_number.items()}
    matched = {row: own for row, own in by_number.items() if in_place[row]}
    ours |= {own: _texts({"": own}) for own in state.items.ids if own not in ours}
    free, used = defaultdict(list), set(matched.values())
    for own, texts in ours.items():
        if own not in used:
            free[_longest(texts)].append(own)
    for row, texts in theirs.items():
        alike = [] if row in matched else free[_longest(texts)]
        at = next((at for at, own in enumerate(alike) if _agree(ours[own], texts)), None)
        if at is not None:
            matched[row] = alike.pop(at)
    rest = {row: texts for row, texts in theirs.items() if row not in matched}
    past = _by_past_text(state, ours, rest, edited_too=True)
    if not (matched or past or False in in_place.values()):
        return None
    # In a table that is still in the project's order, a row may have been mended or emptied.
    if all(by_number.get(row) == own for row, own in matched.items()) and matched:
        for row in rest.keys() & by_number.keys():
            if not rest[row] or _is_mended(ours.get(by_number[row], {}), rest[row]):
                matched[row] = by_number[row]
    return matched | past


def _is_mended(ours: Texts, theirs: Texts) -> bool:
    """Whether two items' texts differ no more than a typo, a cut or another field explains."""
    first, second = (_longest(texts).casefold()[:300] for texts in (ours, theirs))
    if first in second or second in first:
        return True
    return SequenceMatcher(None, first, second, autojunk=False).ratio() >= _MENDED


def is_bare(item: Id, stored: Stored) -> bool:
    """Whether an item shows only its id, as one from a file without content does."""
    return stored == {"value": str(item)} or not any(stored.get("row", stored).values())


def _compare_texts(
    state: ProjectState,
    reading: CleanAnnotations,
    content: Mapping[Id, dict[str, Any]],
    matched: dict[Id, Id],
) -> None:
    """A tool numbers items in its own way, so there the text counts for more than the id."""
    theirs = {item: _texts(fields) for item, fields in content.items()}
    held = zip(state.items.ids, state.contents, strict=True)
    ours = {item: _stored_texts(stored) for item, stored in held if not is_bare(item, stored)}
    unsure = {item: theirs[item] for item in theirs if reading.tool_ids or item not in matched}
    twins = _twins(state, ours, unsure) if unsure else {}
    if reading.tool_ids:
        uses = Counter(found[0] for found in twins.values() if len(found) == 1)
        matched |= {item: at[0] for item, at in twins.items() if len(at) == uses[at[0]] == 1}
    matched |= _by_past_text(state, ours, unsure, edited_too=reading.tool_ids)
    if again := [item for item in twins if item not in matched]:
        is_guess = reading.options.item is None and not reading.tool_ids
        if is_guess and not matched and len(again) > max(2, len(theirs) / 2):
            raise InputError(
                f"Most items of {reading.name} show the same text as one that the project has "
                f"under another id, such as {again[0]!r} and {twins[again[0]][0]!r}."
                + fix(
                    "Name the column that holds the project's ids with {item}.",
                    screen="Choose the column that holds the project's ids.",
                )
                + fix(
                    "If they are new items all the same, name the column of their own ids "
                    "with {item}.",
                    screen="If they are new items all the same, choose the column of their own "
                    "ids.",
                )
            )
        reading.notes.append(
            f"{len(again):,} of the new items show the same text as one that the project has, "
            f"such as {again[0]!r} and {twins[again[0]][0]!r}."
            + fix(
                "If they are the same items, {item} should name a column that holds the "
                "project's ids.",
                screen="If they are the same items, choose the column of the project's ids.",
            )
        )
    if len({repr(texts) for texts in theirs.values()}) == 1 < len(theirs):
        return  # the same filler for every item says nothing
    edited = {state.items.ids[item] for item in state.contents.earlier}
    compared = ((item, own) for item, own in matched.items() if own not in edited)
    verdicts = {item: _agree(ours.get(own, {}), theirs[item]) for item, own in compared}
    differing = [item for item, verdict in verdicts.items() if verdict is False]
    if not differing:
        return
    problem = (
        f"{len(differing):,} of the items in {reading.name} ({listing(differing, 3)}) have other "
        "text than the project's items with those ids"
    )
    if reading.tool_ids and len(differing) >= sum(map(bool, verdicts.values())):
        raise InputError(
            f"{problem}, so the tool's ids are not the project's."
            + fix(
                "Name the field that holds your own ids with {item}, or import into a new project.",
                screen="Choose the column of your own ids.",
            )
        )
    moved = _twins(state, ours, {item: theirs[item] for item in differing})
    others = (item for item in differing if not _is_mended(ours[matched[item]], theirs[item]))
    if (other := next(iter(moved), None)) is not None or (other := next(others, None)) is not None:
        shown = [_longest(texts)[:60] for texts in (theirs[other], ours[matched[other]])]
        raise InputError(
            f"{problem}: {other!r} is {shown[0]!r} there and {shown[1]!r} in the project. Its "
            "answers would land on the wrong item."
            + fix(
                "Name the column that holds the project's ids with {item}, or give new items "
                "new ids.",
                screen="Choose the column that holds the project's ids.",
            )
            + " If the items are the same, leave the text out of the file."
        )
    reading.notes.append(f"{problem}. The project's text stays.")


def text_fingerprint(stored: Stored) -> str:
    """Return what tells an item's text in a file, once the project no longer has that text."""
    return fingerprint(_longest(_stored_texts(stored)))


def _by_past_text(
    state: ProjectState, ours: Mapping[Id, Texts], theirs: Mapping[Id, Texts], *, edited_too: bool
) -> dict[Id, Id]:
    """Match the file's items that show what an item did before it was erased or edited."""
    contents, names = state.contents, state.items.ids
    past = {mark: names[item] for item, marks in contents.erased.items() for mark in marks}
    for item in contents.earlier if edited_too else ():
        past |= dict.fromkeys(map(text_fingerprint, contents.versions(item)), names[item])
    if not past:
        return {}
    present = {"", *map(_longest, ours.values())}
    texts = ((item, _longest(each)) for item, each in theirs.items())
    marks = ((item, fingerprint(text)) for item, text in texts if text not in present)
    return {item: past[mark] for item, mark in marks if mark in past}


def _longest(texts: Texts) -> str:
    return max(texts.values(), key=len, default="")


def _agree(ours: Texts, theirs: Texts) -> bool | None:
    """Whether two items show the same text, or None if they have nothing to compare."""
    if shared := ours.keys() & theirs.keys():
        return all(ours[name] == theirs[name] for name in shared)
    if set(ours.values()) & set(theirs.values()):
        return True
    return False if len(ours) == 1 and theirs else None


def _twins(
    state: ProjectState, ours: Mapping[Id, Texts], theirs: Mapping[Id, Texts]
) -> dict[Id, list[Id]]:
    """Return the project's items that show the same as each of the file's, if any do.

    An item whose id and whole content stand in the fields of the file's item is the one meant.
    """
    by_id, by_longest, twins = {}, defaultdict(list), {}
    for own, texts in ours.items():
        by_longest[max(texts.values(), key=len, default=None)].append(own)
        if len(texts) == len(_cells(state.contents[state.items.codes[own]])):
            by_id[id_key(own)] = own
    for item, texts in theirs.items():
        fields = set(texts.values())
        named = [by_id[text] for text in fields if text in by_id]
        found = [own for own in named if fields.issuperset(ours[own].values())]
        if len(found) != 1:
            alike = by_longest.get(_longest(texts), [])
            alike = alike if len(alike) <= MOST_ALIKE else []
            found = [own for own in alike if _agree(ours[own], texts)]
        if found:
            twins[item] = found
    return twins


def _cells(stored: Stored) -> dict[str, Stored]:
    return dict(stored.get("row", {"": stored}))


def _stored_texts(stored: Stored) -> Texts:
    return _texts({name: cell.get("value") for name, cell in _cells(stored).items()})


def _texts(fields: Mapping[str, Any]) -> Texts:
    return {
        name.casefold(): id_key(" ".join(cell.split()))
        for name, cell in fields.items()
        if isinstance(cell, str) and cell.strip()
    }


def _by_key(names: Codebook, key: Callable[[Id], str]) -> dict[str, list[Id]]:
    """Return the present names under the key of each name, present or former."""
    found = defaultdict(list)
    for name in names.ids:
        found[key(name)].append(name)
    for name, code in names.former.items():
        found.setdefault(key(name), [names.ids[code]])
    return found
