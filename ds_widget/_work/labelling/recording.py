"""Saves answers, skips and gold. Each function returns once its change is on disk."""

import warnings
from collections.abc import Mapping
from datetime import UTC, datetime
from numbers import Integral

from ds_widget._aggregate.tables.coding import code_column
from ds_widget._base import marks
from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.frames import Frame, answer_frame
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix
from ds_widget._base.questions import Label
from ds_widget._base.records import Annotation, Counts
from ds_widget._state import events
from ds_widget._state.answer_table import Saw
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.labelling.bulk_answers import as_note, as_seconds, stage_answers
from ds_widget._work.setup.worker_roles import stage_roles

Labels = Mapping[QuestionState, Label]


def record(
    session: Session,
    item_id: Id,
    worker: Id,
    label: object,
    note: str | None = None,
    seconds: float | None = None,
    role: str | None = None,
) -> Annotation:
    """Save one answer. `role` is "person" or "model", where a replayed table says which."""
    seconds, note = as_seconds(seconds), as_note(note)
    with session.writing() as batch:
        items = batch.state.items
        item, labels = items.name(item_id), read_labels(batch, label, items.code(item_id))
        stated = {worker: role == "model"} if isinstance(role, str) else {}
        _, notices = stage_roles(batch, [worker], stated)
        saved = save_together(batch, item, worker, labels, note, seconds)
    _tell(notices)
    return saved


def _tell(notices: list[str]) -> None:
    """Warn, at the line that called the project's method."""
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=4)


def read_labels(batch: Batch, given: object, item: int | None = None) -> Labels:
    """Check a label, or a mapping from question to label, against a batch's questions."""
    names = [question.name for question in batch.questions]
    if not isinstance(given, Mapping) and len(names) == 1:
        return {batch.question: batch.question.checked(given, item)}
    if not isinstance(given, Mapping) or not given:
        raise InputError(
            f"The label is {given!r}, and the project asks {listing(names)}."
            + fix(
                "Map each question to its answer, as in {{{!r}: ...}}, or choose one with "
                "{question}.",
                names[0],
            )
        )
    for name in given:
        if batch.state.question(name) not in batch.questions:
            raise InputError(f"This is the question {names[0]!r}, not {name!r}.")
    answered = (each for each in batch.questions if each.name in given)
    return {each: each.checked(given[each.name], item) for each in answered}


def save_together(
    batch: Batch,
    item: Id,
    worker: Id,
    labels: Labels,
    note: str | None,
    seconds: float | None,
    *,
    informed: bool = False,
    mirrored: bool | None = None,
    odds: Mapping[str, Mapping[Id, float]] = {},
) -> Annotation:
    """Add a worker's answers to some questions on an item. Retracting one retracts them all.

    `informed` says that the worker could see whatever else the item has. `odds` holds a model's
    probabilities, by question and class. `mirrored` says how a shuffled item was shown.
    """
    worker, first = batch.state.workers.present(worker), None
    for question, label in labels.items():
        code = question.items.codes[item]
        saw = answers_in_view(question, code, worker, label) if informed else None
        pairs = list(odds.get(question.name, {}).items())
        side = mirrored if question.kind.mirror else None
        answer = events.Answer(
            item, worker, label, seconds, note, first, saw, pairs or None, mirrored=side
        )
        entry = batch.about(question).add(answer)
        first = first or entry.seq
    assert first is not None
    return annotation_of(batch, first, item, worker, labels, batch.now, note, seconds)


def answers_in_view(question: QuestionState, item: int, worker: Id, label: Label) -> Saw | None:
    """Return whose answers on an item a worker could have followed in giving this label."""
    state, table = question.project, question.answers
    own = state.workers.find(state.workers.present(worker))
    if own is not None and label == question.answer_of(item, worker):
        return table.saw.get(table.current[own][item])  # they had said so before
    others = {by for by, rows in enumerate(table.current) if item in rows} - state.excluded - {own}
    if others - state.models or item in question.gold:
        return "people"
    return "models" if others else None


def annotation_of(
    batch: Batch,
    id: int,
    item: Id,
    worker: Id,
    labels: Labels,
    time: float,
    note: str | None,
    seconds: float | None,
) -> Annotation:
    """Return answers that were saved together as the user sees them."""
    by_name = {question.name: label for question, label in labels.items()}
    given = by_name if len(batch.questions) > 1 else labels[batch.question]
    return Annotation(id, item, worker, given, datetime.fromtimestamp(time, UTC), seconds, note)


def record_many(session: Session, frame: Frame) -> Counts:
    frame = answer_frame(frame)
    with session.writing() as batch:
        counts, corrected = stage_answers(batch, frame)
        _, workers = code_column(frame["worker"][frame["label"].notna().to_numpy()], "worker")
        _, notices = stage_roles(batch, workers.tolist(), marks.stated_models(frame))
    if corrected:
        notices.append(
            f"{corrected:,} of these answers were corrected, retracted or removed, and stay so."
        )
    _tell(notices)
    return counts


def skip(session: Session, item_id: Id, worker: Id) -> int:
    with session.writing() as batch:
        state = batch.state
        return batch.add(events.Skip(state.items.name(item_id), state.workers.present(worker))).seq


def retract(session: Session, annotation_id: int) -> None:
    if not isinstance(annotation_id, Integral):
        raise InputError(f"{annotation_id!r} is no annotation id. Give the annotation's .id.")
    with session.writing() as batch:
        if not stage_retraction(batch, int(annotation_id)):
            raise InputError(
                f"There is no annotation {annotation_id}, or it was already retracted."
            )


def stage_retraction(batch: Batch, id: int) -> bool:
    """Withdraw a skip, or an answer with those saved beside it. Say whether any still stood."""
    state, before = batch.state, len(batch)
    for each in state.saved_together.get(id, [id]):
        whose = state.skips.get(each)
        if found := state.find_answer(each):
            table, row = found[0].answers, found[1]
            whose = None if row in table.retracted else (table.item[row], table.worker[row])
        if whose is not None:
            batch.add(events.Retract(state.items.ids[whose[0]], state.workers.ids[whose[1]], each))
    return len(batch) > before


def set_gold(session: Session, item_id: Id, label: object) -> None:
    with session.writing() as batch:
        items = batch.state.items
        item = items.code(item_id)
        for question, gold in read_labels(batch, label, item).items():
            if question.gold.get(item) != question.code_of(gold):
                batch.about(question).add(events.SetGold(items.ids[item], gold))


def clear_gold(session: Session, item_id: Id) -> None:
    with session.writing() as batch:
        items = batch.state.items
        for question in batch.questions:
            if items.code(item_id) in question.gold:
                batch.about(question).add(events.ClearGold(items.name(item_id)))
