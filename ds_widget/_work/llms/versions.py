"""What a project remembers of a version of a model: its prompts, examples and trial answers."""

from collections.abc import Iterable
from itertools import chain

from ds_widget._base.ids import Id
from ds_widget._state.events import TrialAnswer
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session
from ds_widget._state.store.log import entries_from
from ds_widget._state.trials import Instructions, Trial


def prompts_of(state: ProjectState, worker: Id) -> list[Instructions]:
    """Return the prompts that a worker has answered, the latest last."""
    own = (each for each in state.instructions if each.worker is not None)
    return [each for each in own if state.workers.present(each.worker) == worker]


def examples_of(state: ProjectState, worker: Id) -> set[int]:
    """Return the items whose gold a worker has been shown."""
    return {item for prompt in prompts_of(state, worker) for item in prompt.examples}


def trials_of(question: QuestionState, worker: Id) -> dict[int, Trial]:
    """Return a worker's trial answers by item, but for items that have been edited since."""
    state = question.project
    return {
        item: trial
        for name, own in question.trials.by_worker.items()
        if state.workers.present(name) == worker
        for item, trial in own.items()
        if trial.edition == state.contents.edition(item)
    }


def trial_events(session: Session, trials: Iterable[Trial]) -> dict[int, TrialAnswer]:
    """Read some trial answers from the log, by id. Only while the lock is held."""
    chunks = session.log.chunks_at(sorted(trial.id for trial in trials))
    entries = chain.from_iterable(map(entries_from, chunks))
    return {entry.seq: TrialAnswer.from_entry(entry) for entry in entries}
