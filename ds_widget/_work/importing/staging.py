"""Brings a file's items, answers, gold and skips into a project, in one transaction."""

import dataclasses
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base import marks
from ds_widget._base.cells import name_key
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id, sort_order
from ds_widget._base.messages import fix
from ds_widget._base.progress import Progress
from ds_widget._base.questions import Label
from ds_widget._base.records import Counts
from ds_widget._io import vocabulary
from ds_widget._io.clean_annotations import CleanAnnotations, notes_of
from ds_widget._io.coded_column import CodedColumn, Mask
from ds_widget._io.details import Details, item_gold, read_details
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import REPLACED
from ds_widget._io.source_files import digests_of
from ds_widget._kinds.kind import Kind
from ds_widget._model.answers import NONE
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._state.store.log import CHUNK
from ds_widget._work.importing import matching
from ds_widget._work.importing.editions import on_own_edition
from ds_widget._work.importing.replacing import Replaced, check_replaced, tell_of_replaced
from ds_widget._work.importing.report import ImportReport
from ds_widget._work.items.hiding import telling_of_hidden_columns
from ds_widget._work.items.preparing import prepare_items
from ds_widget._work.labelling.bulk_answers import as_note, stage_question
from ds_widget._work.labelling.label_checker import LabelChecker
from ds_widget._work.setup.worker_roles import stage_roles

_EDITED = "changed in the project since"
_LACKING = "on items that the project lacks"


@dataclass(frozen=True)
class _Staged:
    """What one question of a file adds to a batch."""

    kind: Kind
    reading: CleanAnnotations
    details: Details
    answered: Mask  # the rows that are votes, even if the project has overruled them
    counts: Counts
    new_classes: list[Id]
    new_gold: int
    replaced: Replaced
    stated: dict[Id, bool]  # the file's word on who is a model


@dataclass(frozen=True)
class _Request:
    """What the user asks of an import, beyond how to read the file."""

    add_classes: bool
    models: dict[Id, bool] | None
    replace: bool
    digests: list[str]  # of the source's files


def for_project(session: Session, options: ReadOptions) -> ReadOptions:
    """Return the options for reading a file's answers to the session's questions."""
    with session.reading() as state:
        own = session.question_states()
        others = [question for question in state.questions if question not in own]
        questions, passed = (tuple(map(matching.question_of, each)) for each in (own, others))
    return dataclasses.replace(options, questions=questions, other_questions=passed)


def import_readings(
    session: Session,
    readings: list[CleanAnnotations],
    *,
    add_classes: bool,
    dry_run: bool,
    source: object = None,
    models: marks.Models | None = None,
    replace: bool = False,
) -> ImportReport:
    """Save what was read for each question, or with `dry_run` only say what that would do.

    The other keywords are those of `Project.import_annotations`.
    """
    said = None if models is None else marks.said_models(models)
    request = _Request(add_classes, said, replace, digests_of(source))
    readings = list(map(_copy, readings))
    with Progress("Importing", 3 + len(readings), "steps") as progress:
        details = list(map(read_details, readings))
        progress.update()
        if dry_run:
            with session.reading():
                report = _stage(session, session.batch(), readings, details, request, progress)
            return dataclasses.replace(report, dry_run=True)
        with telling_of_hidden_columns(session), session.writing() as batch:
            if sum(len(each.times) for each in details) > CHUNK:
                session.log.still_writing()
            return _stage(session, batch, readings, details, request, progress)


def classes_in(reading: CleanAnnotations) -> list[Id]:
    """Return the classes for a question that is made from a file."""
    gold = item_gold(_copy(reading))
    classes = reading.options.question.cells.names_in([*reading.label.values, *gold.values()])
    if len(classes) < 2:
        raise InputError(
            f"A project needs at least two classes, and {reading.name} has "
            f"{listing(classes) or 'none'}. List them all with --classes."
        )
    return [classes[position] for position in sort_order(classes)]


def _copy(reading: CleanAnnotations) -> CleanAnnotations:
    return dataclasses.replace(reading, notes=list(reading.notes), left_out=reading.left_out.copy())


def _stage(
    session: Session,
    batch: Batch,
    readings: list[CleanAnnotations],
    details: list[Details],
    request: _Request,
    progress: Progress,
) -> ImportReport:
    first, content = readings[0], dict(details[0].content)
    for other in details[1:]:
        content |= {item: shown for item, shown in other.content.items() if not content.get(item)}
    items, new_items = _stage_items(session, batch, first, content)
    progress.update()
    staged = {}
    for reading, own in zip(readings, details, strict=True):
        name = reading.options.question.name
        question = batch.question if len(batch.questions) == 1 else batch.state.question(name)
        part = _stage_question(batch.about(question), reading, own, items, request.add_classes)
        if not request.replace:
            read_before = bool(request.digests) and batch.state.sources >= set(request.digests)
            check_replaced(question, reading, part.replaced, read_before=read_before)
        tell_of_replaced(question, reading, part.replaced)
        staged[name] = part
        progress.update()
    if any(_LACKING in reading.left_out for reading in readings):
        unknown = (item for item in content if item not in items)
        first.notes.append(
            f"The project lacks some items of {first.name} ({listing(unknown, 3)}), and the file "
            "does not say what they show. Add them, and import it again."
        )
    parts = staged.values()
    new_skips = _stage_skips(batch, list(parts))
    if batch:  # a file that brought nothing, such as the project's own export, is no source
        for digest in request.digests:
            if digest not in batch.state.sources:
                batch.add(events.ReadSource(digest))
    models = _stage_roles(batch, list(parts), request.models)
    prefixes = [f"{name}: " * (len(batch.questions) > 1) for name in staged]

    def by_question(prefix: str, name: Id) -> Id:
        return f"{prefix}{name}" if prefix else name

    return ImportReport(
        source=first.name,
        format=first.format,
        dry_run=False,
        n_items=len(set().union(*(reading.item.values for reading in readings))),
        n_workers=len(set().union(*(r.worker.without(r.label.missing).values for r in readings))),
        models=models,
        classes={
            by_question(prefix, name): count
            for prefix, part in zip(prefixes, parts, strict=True)
            for name, count in _per_class(part.reading.label, part.kind).most_common()
        },
        added=sum(part.counts.added for part in parts),
        changed=sum(part.counts.changed for part in parts),
        unchanged=sum(part.counts.unchanged for part in parts),
        new_items=new_items,
        new_classes=[
            by_question(prefix, name)
            for prefix, part in zip(prefixes, parts, strict=True)
            for name in part.new_classes
        ],
        new_gold=sum(part.new_gold for part in parts),
        new_skips=new_skips,
        left_out=dict(sum((reading.left_out for reading in readings), Counter[str]())),
        notes=notes_of(readings),
    )


def _stage_question(
    batch: Batch, reading: CleanAnnotations, details: Details, items: dict[Id, Id], add: bool
) -> _Staged:
    """Add one question's classes, answers and gold. The reading takes on the project's names."""
    state = batch.question
    if state.kind.reads_content:
        details = on_own_edition(state, reading, details, items)
    gold = {items[item]: label for item, label in details.gold.items() if item in items}
    reading.item = reading.item.recode(map(items.get, reading.item.values))
    reading.leave_out(reading.item.missing, _LACKING)
    if removed := {state.items.ids[item] for item in state.items.removed}:
        gold = {item: label for item, label in gold.items() if item not in removed}
        reading.item = reading.item.recode(None if i in removed else i for i in reading.item.values)
        reading.leave_out(reading.item.missing, "on removed items")
    reading.worker = reading.worker.recode(matching.match_workers(batch.state, reading))

    labels = [*reading.label.values, *gold.values()]
    names = list({name: None for label in labels for name in state.kind.classes_in(label)})
    classes = matching.match_classes(state, reading, names, add)
    new_classes = [c for c in dict.fromkeys(classes.values()) if c not in state.classes.codes]
    for name in new_classes:
        batch.add(events.AddClass(name))
    batch.new_classes.update(new_classes)

    def own(label: Label) -> Label | None:
        return state.kind.map_classes(label, classes.get)

    if len(classes) < len(names):
        kept = reading.label.recode(map(own, reading.label.values))
        reading.leave_out(kept.missing, "of removed classes")
    reading.label = reading.label.recode(map(own, reading.label.values))
    gold = {item: known for item, label in gold.items() if (known := own(label)) is not None}
    checker = LabelChecker(batch)
    gold = {item: checker.checked(label, item) or label for item, label in gold.items()}
    votes = reading.pairs().mask(reading.label.missing, -2)
    reading.leave_out(votes.duplicated(keep="last").to_numpy(), REPLACED)
    answered = ~reading.label.missing
    reading.leave_out(_overruled(state, reading, details.times), _EDITED)
    answers = reading.annotations()
    voted = ~reading.label.missing
    extras = {name: column[voted] for name, column in details.columns().items()}
    counts, corrected, replaced = stage_question(batch, answers.assign(**extras))
    reading.left_out[_EDITED] += corrected
    new_gold = _stage_gold(batch, reading, gold)
    counts = dataclasses.replace(counts, unchanged=counts.unchanged - corrected)
    stated = marks.stated_models(answers)
    return _Staged(
        state.kind, reading, details, answered, counts, new_classes, new_gold, replaced, stated
    )


def _stage_roles(batch: Batch, parts: list[_Staged], said: dict[Id, bool] | None) -> list[Id]:
    """Mark the file's models, and return them. An empty `said` says that the file has none."""
    reading, known = parts[0].reading, batch.state.workers
    voters = (part.reading.worker.without(~part.answered).values for part in parts)
    workers = list(dict.fromkeys(worker for each in voters for worker in each))
    stated = {worker: is_model for part in parts for worker, is_model in part.stated.items()}
    stated = dict.fromkeys(workers, False) if said == {} else stated
    everyone = [worker for part in parts for worker in part.reading.worker.values]
    own = {
        worker_named(known.present(name), everyone, reading.name): is_model
        for name, is_model in (said or {}).items()
    }
    models, notices = stage_roles(batch, workers, stated, own)
    unsaid = (w for w in workers if w not in stated and w not in own and known.find(w) is None)
    reading.notes += notices + marks.taken_for_people(unsaid if models else ())
    return models


def worker_named(name: Id, workers: Iterable[Id], source: str) -> Id:
    """Return the one of a file's workers whom `models=` means by a name."""
    workers = list(dict.fromkeys(workers))
    fits = [name] if name in workers else [w for w in workers if name_key(w) == name_key(name)]
    if len(fits) != 1:
        raise InputError(
            f"{source} has no worker {name!r} to mark as a model or a person. It has "
            f"{listing(workers, 20)}.{did_you_mean(name, workers)}"
        )
    return fits[0]


def _per_class(label: CodedColumn, kind: Kind) -> Counter[Id]:
    """Count the answers that hold each class."""
    counts: Counter[Id] = Counter()
    for value, uses in zip(label.values, label.uses(), strict=True):
        counts.update(dict.fromkeys(kind.classes_in(value), uses))
    return counts


def _stage_items(
    session: Session, batch: Batch, reading: CleanAnnotations, content: dict[Id, dict[str, Any]]
) -> tuple[dict[Id, Id], int]:
    """Add the new items. Return the project's id for each of the file's, and how many are new."""
    state = batch.state
    # An id alone is nothing to show on the card, unless the whole project is like that.
    bare = all(map(matching.is_bare, state.items.ids, state.contents))
    numbered, column = reading.raw.numbered, str(reading.raw.item.name)
    if vocabulary.key(column) in vocabulary.CONTENT and (any(content.values()) or not bare):
        # The texts themselves stand for ids here, which the project's items may have of their own.
        content = {item: {column: item, **fields} for item, fields in content.items()}
        numbered = not bare and state.items.codes.keys().isdisjoint(content)
    items = matching.match_items(state, reading, content, by_text=numbered)
    unknown = [item for item in content if item not in items]
    new = {item: content[item] or str(item) for item in unknown if content[item] or bare}
    if unknown and not new and not items:
        raise InputError(
            f"The project has none of the items in {reading.name} ({listing(unknown, 3)}), and "
            "the file does not say what they show. The project's are "
            f"{listing(state.items.ids, 3)}."
            + fix(
                "Name the right column with {item}, or add the items first.",
                screen="Choose the right column of ids, or add the items first.",
            )
        )
    # From a text file, the new ids of a project whose ids are all text are text too.
    as_text = not reading.typed and set(map(type, state.items.ids)) == {str}
    ids = matching.next_numbers(state, new) if numbered else new
    names = {item: str(id) if as_text else id for item, id in zip(new, ids, strict=True)}
    staged = prepare_items({names[item]: shown for item, shown in new.items()}, session.folders)
    return items | names, staged.stage(batch)


def _overruled(state: QuestionState, reading: CleanAnnotations, times: np.ndarray) -> Mask:
    """Find the answers that their workers have changed or withdrawn in the project itself."""
    table = state.answers
    own = np.flatnonzero(np.array(table.imported) == 0)
    if not len(own):
        return np.zeros(len(times), bool)
    item, worker, label = (
        np.array([*codes, NONE])[column.codes]
        for column, codes in (
            (reading.item, state.items.codes_of(reading.item.values)),
            (reading.worker, state.workers.codes_of(reading.worker.values)),
            (reading.label, map(state.code_of, reading.label.values)),
        )
    )
    given = pd.MultiIndex.from_arrays([item, worker, label]).isin(
        pd.MultiIndex.from_arrays(table.codes(own))
    )
    now = table.last_among(table.current_rows(), item, worker)
    changed = (np.array(table.imported)[now] == 0) & (np.array(table.label)[now] != label)
    return np.where(now == NONE, given, changed & (given | (times < np.array(table.time)[now])))


def _stage_gold(batch: Batch, reading: CleanAnnotations, gold: dict[Id, Label]) -> int:
    """Add the gold of the items that never had any, and count it."""
    state, before = batch.question, len(batch)
    for item, label in gold.items():
        code = state.items.codes.get(item, NONE)
        if code not in state.had_gold:
            batch.add(events.SetGold(item, label))
        elif state.gold.get(code) != state.code_of(label):
            reading.left_out["gold answers that the project has set otherwise, or cleared"] += 1
    return len(batch) - before


def _stage_skips(batch: Batch, parts: list[_Staged]) -> int:
    """Add the skips that the project never had, and count them. An answer outweighs a skip."""
    if not any(part.reading.skipped.any() for part in parts):
        return 0
    state, before = batch.state, len(batch)
    past = *state.skips.values(), *state.undone_skips
    known = {(state.items.ids[item], state.workers.ids[worker]) for item, worker in past}
    known.update(pair for part in parts for pair in _pairs_at(part.reading, part.answered))
    for reading, own in ((part.reading, part.details) for part in parts):
        rows = reading.skipped & ~(reading.item.missing | reading.worker.missing)
        times = own.times[rows].tolist()
        notes = [None] * len(times) if own.notes is None else map(as_note, own.notes[rows])
        for pair, time, note in zip(_pairs_at(reading, rows), times, notes, strict=True):
            if pair not in known:
                known.add(pair)
                batch.add(events.Skip(*pair, note), None if np.isnan(time) else time)
    return len(batch) - before


def _pairs_at(reading: CleanAnnotations, rows: Mask) -> list[tuple[Id, Id]]:
    items, workers = (column.array(rows).tolist() for column in (reading.item, reading.worker))
    return list(zip(items, workers, strict=True))
