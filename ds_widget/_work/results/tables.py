"""The tables of what a project holds."""

from collections.abc import Callable
from operator import attrgetter

import numpy as np
import pandas as pd

from ds_widget._aggregate.agreement.tables import Agreement
from ds_widget._aggregate.tables import several
from ds_widget._aggregate.tables.items import content_table
from ds_widget._aggregate.tables.workers import history_table
from ds_widget._base import marks
from ds_widget._base.model_names import names_a_model
from ds_widget._base.questions import Names
from ds_widget._kinds.modelling import Consensus
from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._state.content import unpack
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session
from ds_widget._work.results.log_tables import annotation_table, event_table

TableOf = Callable[[Session], pd.DataFrame]


def for_each_question(join: several.Join) -> Callable[[TableOf], TableOf]:
    """Make one question's table serve several too, by joining theirs."""

    def decorate(table: TableOf) -> TableOf:
        return lambda session: join({n: table(each) for n, each in session.questions().items()})

    return decorate


def questions(session: Session) -> dict[str, Names]:
    with session.reading():
        return {each.name: each.kind.as_declared() for each in session.question_states()}


def items(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        kept = (each for item, each in enumerate(state.contents) if item not in state.items.removed)
        contents = (unpack(stored, attrgetter("location")) for stored in kept)
        return content_table(state.items.kept_index("item_id"), contents)


def annotations(session: Session, *, include_excluded: bool = False) -> pd.DataFrame:
    with session.reading() as state:
        tables = {}
        for question in session.question_states():
            rows = question.answers.current_rows()
            if not include_excluded:
                rows = rows[state.vote_groups()[question.answers.codes(rows)[1]] != NONE]
            in_view = pd.Series(question.answers.saw, dtype=object).reindex(rows).to_numpy()
            tables[question.name] = annotations_at(question, rows).assign(
                **{marks.INFORMED: pd.notna(in_view), marks.IN_VIEW: in_view}
            )
            if question.answers.mirrored:
                sides = list(map(question.answers.mirrored.get, rows.tolist()))
                tables[question.name][marks.MIRRORED] = pd.array(sides, "boolean")
        table = several.annotations(tables)
        if not table[marks.INFORMED].any():
            table = table.drop(columns=[marks.INFORMED, marks.IN_VIEW])
        return with_roles(state, table)


def with_roles(state: ProjectState, answers: pd.DataFrame) -> pd.DataFrame:
    """Add each row's kind of worker, if any is a model or is named like one."""
    models = [state.workers.ids[worker] for worker in state.models]
    if not answers["worker"].isin([*models, *filter(names_a_model, state.workers.ids)]).any():
        return answers
    kinds = np.where(answers["worker"].isin(models), "model", "person")
    return answers.assign(**{marks.KIND: kinds})


def annotations_at(state: QuestionState, rows: Codes) -> pd.DataFrame:
    """Return some rows of the answer table in the shape of `annotations()`."""
    table = state.answers
    item, worker, label = table.codes(rows)
    names = (
        state.items.index().take(item),
        state.workers.index().take(worker),
        state.labels().take(label),
    )
    ids, time, seconds = (np.asarray(c)[rows] for c in (table.id, table.time, table.seconds))
    return annotation_table(ids, names, time, seconds, list(map(table.notes.get, rows.tolist())))


def events(session: Session) -> pd.DataFrame:
    with session.reading():
        return event_table(session.log.read(0))


@for_each_question(several.stacked)
def worker_history(session: Session) -> pd.DataFrame:
    with session.reading_question() as state:
        return history_table(state.workers.index(), session.live().history())


@for_each_question(several.stacked)
def gold(session: Session) -> pd.DataFrame:
    fit = session.full_fit()
    pinned, crowd, probability = fit.results.without_gold(fit.model)
    gold = fit.model.gold[pinned]
    columns = {
        "label": fit.results.named(Consensus(gold, crowd.labels)),
        "crowd_label": fit.results.named(crowd),
        "crowd_probability": probability,
        "agrees": pd.arrays.BooleanArray(crowd.codes == gold, crowd.codes == NONE),
    }
    table = pd.DataFrame(columns, fit.names[0].take(pinned))
    with session.reading_question() as state:
        sources = [state.gold_source(state.items.codes[id]) for id in table.index.tolist()]
    return table.assign(source=pd.Series(sources, table.index, str))


@for_each_question(several.stacked)
def agreement(session: Session) -> pd.DataFrame:
    with session.reading_question() as state:
        found = agreement_on(state, state.counted_rows())
    return found.by_pair()


def agreement_on(state: QuestionState, rows: Codes) -> Agreement:
    """Return some rows of the answer table, ready for measuring outside the lock."""
    sizes = len(state.items), len(state.workers), len(state.book)
    answers = Answers(*state.answers.codes(rows), *sizes)
    return Agreement.on(answers, state.workers.index(), state.book)
