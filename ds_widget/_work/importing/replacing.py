"""Tells a newer export of people's answers from another source under their names."""

from typing import NamedTuple

import numpy as np

from ds_widget._base.errors import InputError, listing
from ds_widget._base.messages import fix
from ds_widget._base.model_names import names_a_model
from ds_widget._base.wording import count
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._model.answers import Codes, Floats
from ds_widget._state.project_state import QuestionState

# People mend a few answers between two exports. Another source differs in more.
_FEW, _FEW_SHARE = 5, 0.1
_TIME_ROUNDING = 0.002  # a sheet keeps milliseconds


class ReplacesAnswersError(InputError):
    """An import would put other answers in the place of people's, and was not told to."""


class Replaced(NamedTuple):
    """The project's answers that a file's would take the place of."""

    rows: Codes  # in the answer table
    times: Floats  # of the file's answers, NaN where unknown
    n_shared: Codes  # by worker: the items that they answer in both the file and the project


def check_replaced(
    state: QuestionState, reading: CleanAnnotations, replaced: Replaced, *, read_before: bool
) -> None:
    """Refuse, unless all that changes in people's answers looks like their own corrections."""
    table, (rows, times, n_shared) = state.answers, replaced
    of_people = ~np.isin(table.codes(rows)[1], list(state.project.models))
    rows, times = rows[of_people], times[of_people]
    if not len(rows):
        return
    undated = rows[~(times > np.asarray(table.time)[rows] + _TIME_ROUNDING)]
    n_changed = np.bincount(table.codes(undated)[1], minlength=len(n_shared))
    if reading.format == "long" and names_a_model(reading.raw.label.name):
        cause = f"column {reading.raw.label.name!r} is named as a model's"
    elif read_before and len(undated):
        cause = "the project has read this file before"
    elif not np.asarray(table.imported)[undated].all():
        cause = "no time in the file shows its answers to be newer than those given in the project"
    elif ((n_changed >= _FEW) & (n_changed > _FEW_SHARE * n_shared)).any():
        cause = "that is too many to be corrections"
    else:
        return
    first = state.workers.ids[table.worker[rows[0]]]
    raise ReplacesAnswersError(
        f"{reading.name} would replace {_answers_of(state, rows)}, and {cause}."
        + fix(
            "If these are somebody else's answers, name them with {workers}.",
            workers={first: "name"},
            screen="If these are somebody else's answers, save them under another name.",
        )
        + fix(
            "To replace them, pass {replace}.",
            replace=True,
            screen="To replace them, tick “Replace the answers” under Import.",
        )
    )


def tell_of_replaced(state: QuestionState, reading: CleanAnnotations, replaced: Replaced) -> None:
    if len(replaced.rows):
        reading.notes.append(f"{reading.name} replaces {_answers_of(state, replaced.rows)}.")


def _answers_of(state: QuestionState, rows: Codes) -> str:
    workers = np.unique(state.answers.codes(rows)[1]).tolist()
    return f"{count(len(rows), 'answer')} of {listing(state.workers.ids[w] for w in workers)}"
