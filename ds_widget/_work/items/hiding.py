"""Judges columns as they come into a project, and tells the lead which are hidden."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ds_widget._base.display import WHY_HIDDEN, Verdict
from ds_widget._base.errors import InputError, Notice, did_you_mean, listing
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix
from ds_widget._io.sensitive_columns import Asked, judge_columns
from ds_widget._kinds.registry import as_kind
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session


def stage_new_columns(
    batch: Batch,
    samples: Mapping[str, Sequence[object]],
    questions: Mapping[str, Iterable[Id]] | None = None,
) -> None:
    """Store a verdict on each column that new items bring. A new project gives its `questions`."""
    state, known = batch.state, batch.state.column_verdicts
    _check_needed([*known, *samples], questions or {q.name: q.kind for q in state.questions})
    if all(known.get(name, "blank") != "blank" for name in samples):
        return _stage(batch, {})
    held = {
        q.name: [*q.classes.ids, *q.classes.former, *batch.new_classes] for q in state.questions
    }
    beside: dict[str, Sequence[object]] = {name: [] for name in known}
    judged = judge_columns(beside | dict(samples), Asked.of(questions or held))
    return _stage(batch, {n: judged[n] for n in samples if known.get(n, "blank") == "blank"})


def _check_needed(columns: list[str], questions: Mapping[str, Iterable[Id]]) -> None:
    for kind in map(as_kind, questions.values()):
        for name in (*kind.columns, *kind.secret_columns):
            if name not in columns:
                has = f"They have: {listing(columns, 30)}." if columns else "They are no rows."
                raise InputError(
                    f"The items have no column {name!r}, which {kind!r} needs. {has}"
                    f"{did_you_mean(name, columns)}"
                )


def stage_added_columns(batch: Batch, names: Iterable[str]) -> None:
    """Hide the columns that an edit adds. "content" is where a plain item's own text moves."""
    new = [name for name in names if name not in batch.state.column_verdicts]
    _stage(batch, {name: "plain" if name == "content" else "added" for name in new})


def _stage(batch: Batch, verdicts: Mapping[str, Verdict]) -> None:
    state = batch.state
    whole, stored = state.column_verdicts | dict(verdicts), state.columns.verdicts
    if changed := {name: verdict for name, verdict in whole.items() if stored.get(name) != verdict}:
        batch.add(events.JudgeColumns(changed))


def hidden_columns(state: ProjectState) -> dict[str, str]:
    """Return each hidden column with the reason, such as "holds personal data"."""
    shown, verdicts = set(state.shown_columns or ()), state.column_verdicts
    why = {name: WHY_HIDDEN[verdict] for name, verdict in verdicts.items() if name not in shown}
    return why | {name: "names a system" for name in state.secret_columns if name in why}


@contextmanager
def telling_of_hidden_columns(session: Session) -> Iterator[None]:
    """Give a notice of the columns that come in during the block and are hidden."""
    with session.reading() as state:
        before = set(state.column_verdicts)
    yield
    with session.reading() as state:
        before |= set(state.secret_columns)
        new = [
            f"{name!r} {why}" for name, why in hidden_columns(state).items() if name not in before
        ]
    if new:
        warnings.warn(
            "Labellers and models do not see every column: "
            f"{', '.join(new[:8])}{', ...' * (len(new) > 8)}."
            + fix(
                "To choose the columns, {set_display}.", screen="You can choose them under Display."
            ),
            Notice,
            stacklevel=5,
        )
