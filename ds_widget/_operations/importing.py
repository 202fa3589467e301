"""Brings a file's items, answers, gold and skips into a project, in one transaction."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, sort_order
from ds_widget._base.progress import Progress
from ds_widget._io.clean import CleanAnnotations
from ds_widget._io.coded_column import Mask
from ds_widget._io.details import Details, item_gold, read_details
from ds_widget._io.raw import REPLACED
from ds_widget._model.answers import NONE
from ds_widget._operations import import_matching as matching
from ds_widget._operations.bulk_answers import stage_answers
from ds_widget._operations.import_report import ImportReport
from ds_widget._operations.items import prepare_items
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._store.log import CHUNK

_EDITED = "changed in the project since"


def import_reading(
    session: Session, reading: CleanAnnotations, *, add_classes: bool, dry_run: bool
) -> ImportReport:
    """Save what was read, or with `dry_run` only say what that would do."""
    reading = _copy(reading)
    with Progress("Importing", 4, "steps") as progress:
        details = read_details(reading)
        progress.update()
        if dry_run:
            with session.reading():
                report = _stage(session, session.batch(), reading, details, add_classes, progress)
            return replace(report, dry_run=True)
        with session.writing() as batch:
            if len(details.times) > CHUNK:
                session.log.still_writing()
            return _stage(session, batch, reading, details, add_classes, progress)


def classes_in(reading: CleanAnnotations) -> list[Id]:
    """Return the classes for a project that is made from a file."""
    gold = item_gold(_copy(reading))
    classes = list(dict.fromkeys([*reading.label.values, *gold.values()]))
    if len(classes) < 2:
        raise InputError(
            f"A project needs at least two classes, and {reading.name} has "
            f"{listing(classes) or 'none'}. List them all with --classes."
        )
    return [classes[position] for position in sort_order(classes)]


def _copy(reading: CleanAnnotations) -> CleanAnnotations:
    return replace(reading, notes=list(reading.notes), left_out=reading.left_out.copy())


def _stage(
    session: Session,
    batch: Batch,
    reading: CleanAnnotations,
    details: Details,
    add_classes: bool,
    progress: Progress,
) -> ImportReport:
    state = batch.question
    items, new_items = _stage_items(session, batch, reading, details.content)
    progress.update()
    gold = {items[item]: label for item, label in details.gold.items() if item in items}
    reading.item = reading.item.recode(map(items.get, reading.item.values))
    if (reading.item.missing & ~reading.label.missing).any():
        reading.leave_out(reading.item.missing, "on items that the project lacks")
        unknown = (item for item in details.content if item not in items)
        reading.notes.append(
            f"The project lacks some items of {reading.name} ({listing(unknown, 3)}), and the file "
            "does not say what they show. Add them, and import it again."
        )
    reading.worker = reading.worker.recode(matching.match_workers(state, reading))

    labels = dict.fromkeys([*reading.label.values, *gold.values()])
    classes = matching.match_classes(state, reading, labels, add_classes)
    new_classes = [
        name for name in dict.fromkeys(classes.values()) if name not in state.classes.codes
    ]
    for name in new_classes:
        batch.add(events.AddClass(name))
    batch.new_classes.update(new_classes)
    reading.label = reading.label.recode(classes[label] for label in reading.label.values)

    pairs = pd.Series(reading.item.codes * (len(reading.worker.values) + 1) + reading.worker.codes)
    votes = pairs.mask(reading.label.missing, -2)
    reading.leave_out(votes.duplicated(keep="last").to_numpy(), REPLACED)
    reading.leave_out(_overruled(state, reading, details.times), _EDITED)
    answers = reading.annotations()
    voted = ~reading.label.missing
    extras = {name: column[voted] for name, column in details.columns().items()}
    counts, corrected = stage_answers(batch, answers.assign(**extras))
    reading.left_out[_EDITED] += corrected
    progress.update()

    skipped = np.flatnonzero(reading.skipped)
    skipped = skipped[~pairs.iloc[skipped].isin(votes).to_numpy()] if len(skipped) else skipped
    new_gold = _stage_gold(batch, reading, {i: classes[c] for i, c in gold.items()})
    new_skips = _stage_skips(batch, reading, skipped, details.times)
    per_class = answers["label"].value_counts()
    return ImportReport(
        source=reading.name,
        format=reading.format,
        dry_run=False,
        n_items=len(reading.item.values),
        n_workers=answers["worker"].nunique(),
        classes=dict(zip(per_class.index.tolist(), per_class.tolist(), strict=True)),
        added=counts.added,
        changed=counts.changed,
        unchanged=counts.unchanged - corrected,
        new_items=new_items,
        new_classes=new_classes,
        new_gold=new_gold,
        new_skips=new_skips,
        left_out=dict(+reading.left_out),
        notes=[*reading.notes, *reading.unused],
    )


def _stage_items(
    session: Session, batch: Batch, reading: CleanAnnotations, content: dict[Id, dict[str, Any]]
) -> tuple[dict[Id, Id], int]:
    """Add the new items. Return the project's id for each of the file's, and how many are new."""
    state = batch.question
    items = matching.match_items(state, reading, content)
    # An id alone is nothing to show on the card, unless the whole project is like that.
    bare = all(map(matching.is_bare, state.items.ids, state.project.contents))
    unknown = [item for item in content if item not in items]
    new = {item: content[item] or str(item) for item in unknown if content[item] or bare}
    if unknown and not new and not items:
        raise InputError(
            f"The project has none of the items in {reading.name} ({listing(unknown, 3)}), and the "
            f"file does not say what they show. The project's are {listing(state.items.ids, 3)}. "
            "Name the right column with item=, or add the items first."
        )
    # From a text file, the new ids of a project whose ids are all text are text too.
    as_text = not reading.typed and set(map(type, state.items.ids)) == {str}
    names = {item: str(item) if as_text else item for item in new}
    staged = prepare_items({names[item]: shown for item, shown in new.items()}, session.folders)
    return items | names, staged.stage(batch)


def _overruled(state: QuestionState, reading: CleanAnnotations, times: np.ndarray) -> Mask:
    """Find the answers that their workers have changed or withdrawn in the project itself."""
    table = state.answers
    own = np.flatnonzero(np.array(table.imported) == 0)
    if not len(own):
        return np.zeros(len(times), bool)
    item, worker, label = (
        np.append(known.codes_of(column.values), NONE)[column.codes]
        for column, known in (
            (reading.item, state.items),
            (reading.worker, state.workers),
            (reading.label, state.classes),
        )
    )
    given = pd.MultiIndex.from_arrays([item, worker, label]).isin(
        pd.MultiIndex.from_arrays(table.codes(own))
    )
    now = table.last_among(table.current_rows(), item, worker)
    changed = (np.array(table.imported)[now] == 0) & (np.array(table.label)[now] != label)
    return np.where(now == NONE, given, changed & (given | (times < np.array(table.time)[now])))


def _stage_gold(batch: Batch, reading: CleanAnnotations, gold: dict[Id, Id]) -> int:
    """Add the gold of the items that never had any, and count it."""
    state, before = batch.question, len(batch)
    for item, label in gold.items():
        code = state.items.codes.get(item, NONE)
        if code not in state.had_gold:
            batch.add(events.SetGold(item, label))
        elif state.gold.get(code) != state.classes.codes.get(label, NONE):
            reading.left_out["gold answers that the project has set otherwise, or cleared"] += 1
    return len(batch) - before


def _stage_skips(
    batch: Batch, reading: CleanAnnotations, rows: np.ndarray, times: np.ndarray
) -> int:
    """Add the skips that the project never had, and count them."""
    state, before = batch.question, len(batch)
    past = *state.project.skips.values(), *state.project.undone_skips
    known = {(state.items.ids[item], state.workers.ids[worker]) for item, worker in past}
    for row in rows[~(reading.item.missing | reading.worker.missing)[rows]].tolist():
        item = reading.item.values[reading.item.codes[row]]
        worker = reading.worker.values[reading.worker.codes[row]]
        if (item, worker) not in known:
            known.add((item, worker))
            batch.add(
                events.Skip(item, worker), None if np.isnan(times[row]) else float(times[row])
            )
    return len(batch) - before
