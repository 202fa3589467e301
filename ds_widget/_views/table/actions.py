"""Carries out what a table does to its selection."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._state.session import Session
from ds_widget._views.table import protocol
from ds_widget._work.items import bulk_actions
from ds_widget._work.items.bulk_actions import Done
from ds_widget._work.labelling.backend import worker_spelled
from ds_widget._work.labelling.schema import Choice, LabelSchema


def act(
    session: Session,
    action: protocol.Action,
    ids: Sequence[Id],
    worker: Id | None,
    schemas: Mapping[str, LabelSchema],
) -> Done:
    """Do an action that can be undone."""
    match action:
        case protocol.LabelRequest():
            return bulk_actions.label_all(
                session, ids, named(worker), _meant(session, action, schemas)
            )
        case protocol.GoldRequest():
            return bulk_actions.set_gold_all(session, ids, _meant(session, action, schemas))
        case protocol.ClearGoldRequest(questions=questions):
            return bulk_actions.clear_gold_all(session, ids, questions)
        case protocol.PrioritizeRequest(first=first):
            return bulk_actions.prioritize(session, ids, first)
        case protocol.AssignRequest(names=names):
            team = [worker_spelled(session, name) for name in names]
            return bulk_actions.assign(session, ids, team, by=worker)
        case protocol.RelabelRequest():
            return bulk_actions.relabel(session, ids)
        case protocol.RemoveRequest():
            return bulk_actions.remove(session, ids)
    assert isinstance(action, protocol.RestoreRequest)
    return bulk_actions.restore(session, ids)


def named(worker: Id | None) -> Id:
    if worker is None:
        raise InputError("Nobody is at this table yet. Give your name, to save answers under.")
    return worker


def _meant(
    session: Session, action: protocol.AnsweringAction, schemas: Mapping[str, LabelSchema]
) -> dict[str, Label]:
    """Return the labels by question, through any renaming since they were on screen."""
    schema = schemas.get(action.setup)
    if schema is None or len(action.choices) != len(schema.questions):
        raise InputError("The table was out of date, so nothing was done. Please try again.")
    given = {at: chosen for at, chosen in enumerate(action.choices) if chosen is not None}
    if not given:
        raise InputError("Choose a class first.")
    for question in (schema.questions[at] for at in given):
        if question.kind.reads_content:
            raise InputError(f"The question {question.name!r} is answered item by item, on a card.")
    asked = replace(schema, questions=tuple(schema.questions[at] for at in given))
    with session.reading():
        labels = Choice(asked, list(given.values())).labels(session)
    return {question.name: label for question, label in labels.items()}
