"""Changes to a project's items, classes, workers and rules. Repeating one changes nothing."""

from collections.abc import Iterable

import numpy as np

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._base.messages import fix
from ds_widget._base.policy import Policy
from ds_widget._base.wording import count
from ds_widget._model.answers import NONE
from ds_widget._state import events
from ds_widget._state.codebook import Codebook
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.setup.declaring import check_policy


def set_policy(session: Session, policy: Policy) -> None:
    with session.writing() as batch:
        if check_policy(policy) != batch.state.policy:
            batch.add(events.SetPolicy.to(policy))


def set_guidelines(session: Session, text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"The guidelines are a {type(text).__name__}. Give text.")
    with session.writing() as batch:
        if text != batch.state.guidelines:
            batch.add(events.SetGuidelines(text))


def add_class(session: Session, name: Id, description: str | None) -> None:
    name = as_id(name, "class")
    with session.writing() as batch:
        question = batch.question
        if name not in question.classes.codes:
            place, names = question.kind.place_of(name), list(question.classes.ids)
            question.kind.check_classes([*names[:place], name, *names[place:]])
            batch.add(events.AddClass(name, place if place < len(names) else None))
        if description is not None and description != question.descriptions.get(name):
            batch.add(events.DescribeClass(name, str(description)))


def rename_class(session: Session, old: Id, new: Id) -> None:
    new = as_id(new, "class")
    with session.writing() as batch:
        classes = batch.question.classes
        if _already_one(classes, old, new):
            return
        old = classes.name(old)
        if new in classes.codes:
            raise InputError(
                f"There is a class {new!r} already."
                + fix(
                    "To join them: merge_classes.", screen="To join them, merge one into the other."
                )
            )
        batch.question.kind.check_classes([new if name == old else name for name in classes.ids])
        batch.add(events.RenameClass(old, new))


def merge_classes(session: Session, source: Id, into: Id) -> None:
    with session.writing() as batch:
        question, classes = batch.question, batch.question.classes
        if _already_one(classes, source, into):
            return
        merge = events.MergeClasses(classes.name(source), classes.name(into))
        question.kind.check_classes([name for name in classes.ids if name != merge.label])
        question.kind.check_merge(classes.code(source), classes.code(into))
        batch.add(merge)


def remove_class(session: Session, name: Id, *, withdraw: bool = False) -> None:
    with session.writing() as batch:
        question, table = batch.question, batch.question.answers
        if as_id(name, "class") in question.classes.dropped:
            return
        code = question.classes.code(name)
        question.kind.check_classes(
            [own for at, own in enumerate(question.classes.ids) if at != code]
        )
        if not withdraw and (used := uses_of(question, code)):
            raise InputError(
                f"{name!r} has {used}, which removing it would withdraw for good."
                + fix(
                    "To keep them, use merge_classes; to lose them, pass {withdraw}.",
                    withdraw=True,
                    screen="To keep them, merge it into another.",
                )
            )
        item, worker, label = table.codes(table.current_rows())
        new_code = [NONE if at == code else at for at in range(len(question.classes))]
        kept = question.book.recoded(question.kind, new_code)[1]
        lost = np.array(kept, np.intp)[label] == NONE
        # The answers that these replaced must not count again in their place.
        gone = set(zip(item[lost].tolist(), worker[lost].tolist(), strict=True))
        for row in table.standing_on(item[lost].tolist()):
            if kept[table.label[row]] != NONE and (table.item[row], table.worker[row]) in gone:
                names = question.items.ids[table.item[row]], question.workers.ids[table.worker[row]]
                batch.add(events.Retract(*names, table.id[row]))
        batch.add(events.RemoveClass(question.classes.ids[code]))


def uses_of(question: QuestionState, code: int) -> str:
    """Count in words the answers and gold that hold a class, also on removed items."""
    table = question.answers
    aside = (table.row_of(id) for ids in question.aside.values() for id in ids)
    given = [
        *table.codes(table.current_rows())[2].tolist(),
        *(table.label[r] for r in aside if r is not None),
    ]
    holding = set(np.flatnonzero(question.book.holds()[:, code]).tolist())
    n_answers, n_gold = (
        sum(map(holding.__contains__, each)) for each in (given, question.gold.values())
    )
    uses = [count(n_answers, "answer")] * bool(n_answers)
    return " and ".join(uses + [f"the gold of {count(n_gold, 'item')}"] * bool(n_gold))


def merge_workers(session: Session, source: Id, into: Id) -> None:
    with session.writing() as batch:
        workers = batch.state.workers
        if _already_one(workers, source, into):
            return
        names = workers.name(source), workers.name(into)
        models = [name for name in names if workers.codes[name] in batch.state.models]
        if len(models) == 1:
            [person] = set(names) - set(models)
            raise InputError(
                f"{models[0]!r} is a model and {person!r} is not."
                + fix(
                    "If they are one worker, say which first: mark_as_model({!r}), or "
                    "mark_as_person({!r}).",
                    person,
                    models[0],
                    screen="If they are one worker, first mark both as a person or both as a "
                    "model.",
                )
            )
        batch.add(events.MergeWorkers(*names))


def mark_as_model(session: Session, worker: Id) -> None:
    with session.writing() as batch:
        if batch.state.workers.code(worker) not in batch.state.models:
            batch.add(events.MarkAsModel(batch.state.workers.name(worker)))


def mark_as_person(session: Session, worker: Id) -> None:
    with session.writing() as batch:
        if batch.state.workers.code(worker) not in batch.state.people:
            batch.add(events.MarkAsPerson(batch.state.workers.name(worker)))


def exclude_worker(session: Session, worker: Id) -> None:
    with session.writing() as batch:
        if batch.state.workers.code(worker) not in batch.state.excluded:
            batch.add(events.ExcludeWorker(batch.state.workers.name(worker)))


def restore_worker(session: Session, worker: Id) -> None:
    with session.writing() as batch:
        if batch.state.workers.code(worker) in batch.state.excluded:
            batch.add(events.RestoreWorker(batch.state.workers.name(worker)))


def group_workers(session: Session, workers: Iterable[Id]) -> None:
    if isinstance(workers, str) or not isinstance(workers, Iterable):
        workers = [workers]
    with session.writing() as batch:
        state = batch.state
        names = list(dict.fromkeys(map(state.workers.present, workers)))
        if len(names) < 2:
            raise InputError(f"A group needs a list of two workers or more, and got {names}.")
        groups = {state.groups.get(state.workers.codes.get(name, -1)) for name in names}
        if len(groups) > 1 or None in groups:
            batch.add(events.GroupWorkers(names))


def ungroup_worker(session: Session, worker: Id) -> None:
    with session.writing() as batch:
        if batch.state.workers.code(worker) in batch.state.groups:
            batch.add(events.UngroupWorker(batch.state.workers.name(worker)))


def _already_one(names: Codebook, first: Id, second: Id) -> bool:
    """Whether `first` is, or has become, the present name `second`."""
    code = names.codes.get(as_id(second, names.what))
    return code is not None and names.find(as_id(first, names.what)) == code
