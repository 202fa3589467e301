"""Decides who is a model, as answers come into a project.

The call's word counts first, then the project's, then the table's, and last the worker's name.
"""

from collections.abc import Iterable, Mapping

from ds_widget._base import marks
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix, term
from ds_widget._base.model_names import names_a_model
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import ProjectState


def stage_roles(
    batch: Batch, workers: Iterable[Id], stated: Mapping[Id, bool], said: Mapping[Id, bool] = {}
) -> tuple[list[Id], list[str]]:
    """Mark the workers whose role is new. Return which of them all are models, and the notices.

    `stated` is a table's word on who is a model, and `said` is the user's.
    """
    state, models, guessed = batch.state, {}, []
    for given in workers:
        name = state.workers.present(given)
        code = state.workers.find(name)
        if name in models:
            continue
        known = code in state.models if code in state.models or code in state.people else None
        is_model = said.get(given, known)
        if is_model is None and (is_model := stated.get(given)):
            _refuse_a_persons_name(state, name, code)
        if is_model is None and names_a_model(name) and name not in state.invited:
            is_model = True
            guessed.append(name)
        if is_model and not known:
            batch.add(events.MarkAsModel(name))
        elif is_model is False and (known or (known is None and names_a_model(name))):
            batch.add(events.MarkAsPerson(name))
        models[name] = is_model
    notices = []
    if guessed:
        undo = term("mark_as_person", guessed[0])
        notices.append(marks.taken_for_models(guessed, undo))
    return [name for name in models if models[name]], notices


def _refuse_a_persons_name(state: ProjectState, name: Id, code: int | None) -> None:
    if any(code in question.answers.answered_here for question in state.questions):
        raise InputError(
            f"These answers of {name!r} are a model's, and in the project {name!r} is a person."
            + fix(
                "Give the model another name, or first {mark_as_model}.",
                mark_as_model=name,
                screen="Give the model another name, or first mark this worker as a model.",
            )
        )
