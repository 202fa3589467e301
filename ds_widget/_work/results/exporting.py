"""The tables that a project writes to files."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables import exports, several
from ds_widget._base import marks
from ds_widget._base.errors import InputError, did_you_mean
from ds_widget._base.files import PathLike
from ds_widget._base.ids import id_index
from ds_widget._base.messages import fix
from ds_widget._io.writers import format_of, write_table
from ds_widget._kinds.registry import KINDS
from ds_widget._state.estimates import results_of
from ds_widget._state.session import Session
from ds_widget._work.audit.quality import quality_rows
from ds_widget._work.results.estimate_tables import EstimateTables
from ds_widget._work.results.notes import notes_by_item, with_noted_skips
from ds_widget._work.results.overwriting import check_target
from ds_widget._work.results.tables import annotations, items
from ds_widget._work.results.training import usable_contents
from ds_widget._work.results.vote_shares import vote_shares


def _independent(session: Session) -> pd.DataFrame:
    """Return the answers for a tool that would take each of them for a vote."""
    with session.reading():
        counted = [np.asarray(q.answers.id)[q.counted_rows()] for q in session.question_states()]
        table = annotations(session)
    votes = table[table["id"].isin(np.concatenate(counted))]
    return votes.drop(columns=[marks.INFORMED, marks.IN_VIEW], errors="ignore")


def _headed(wide: pd.DataFrame, votes: pd.DataFrame) -> pd.DataFrame:
    """Say in a wide table's headings who is a model, where the name would mislead."""
    stated = marks.stated_models(votes)
    names = [marks.heading(name, stated[name]) if name in stated else name for name in wide.columns]
    return wide.set_axis(id_index(names), axis=1)


def _items(session: Session) -> pd.DataFrame:
    consensus = EstimateTables(session).consensus()
    if len(notes := notes_by_item(session)):
        consensus.insert(consensus.shape[1], "notes", notes, allow_duplicates=True)
    return exports.with_items(consensus, items(session))


def _probabilities(session: Session) -> pd.DataFrame:
    """Leave an unlabelled item's row empty, since its prior would pass for a soft label."""
    tables = {}
    for name, each in session.questions().items():
        estimates = EstimateTables(each)
        table, status = estimates.probabilities(), estimates.consensus()["status"]
        table.loc[table.index.isin(status.index[status == "unlabelled"])] = float("nan")
        tables[name] = table
    return several.side_by_side(tables)


def _wide(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        votes = _independent(session)
        return _headed(exports.wide_table(votes, state.items.kept_index("item_id")), votes)


def _cleanlab(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        kinds = {question.name: question.kind for question in session.question_states()}
        votes = _independent(session)
        return _headed(exports.cleanlab_table(votes, state.items.index("item_id"), kinds), votes)


def _crowdkit(session: Session) -> pd.DataFrame:
    kept = _independent(session).filter(["item_id", "worker", "question", "label", marks.KIND])
    return kept.rename(columns={"item_id": "task"})


TABLES: dict[str, Callable[[Session], pd.DataFrame]] = {
    "consensus": lambda session: EstimateTables(session).consensus(),
    "items": _items,
    "probabilities": _probabilities,
    "votes": vote_shares,
    "annotations": lambda session: with_noted_skips(session, annotations(session)),
    "wide": _wide,
    "workers": lambda session: EstimateTables(session).workers(),
    "quality": quality_rows,
    "crowdkit": _crowdkit,
    "cleanlab": _cleanlab,
}


KINDS_TABLES = [name for kind in KINDS.values() for name in kind.results.exports]


def _kinds_own(session: Session, table: str) -> pd.DataFrame:
    """Return a table that only some kind of question has, for the items that have a label."""
    asked = [s for s in session.questions().values() if table in own_tables(s)]
    if not asked:
        raise InputError(f"No question here is of a kind that has the table {table!r}.")
    if len(asked) > 1:
        advice = fix("Choose one with {question}.", screen="Choose one.")
        raise InputError(f"Several questions have the table {table!r}." + advice)
    consensus = EstimateTables(asked[0]).consensus().dropna(subset="label")
    with asked[0].reading_question() as state:
        contents = usable_contents(session, consensus.index)
        found = results_of(state).export_table(table, contents, consensus["label"])
    return found.join(consensus["status"])


def own_tables(session: Session) -> dict[str, tuple[str, str]]:
    """Return the tables that the kinds of some questions add, each with a title and a hint."""
    with session.reading():
        kinds = [question.kind for question in session.question_states()]
    return {name: words for kind in kinds for name, words in kind.results.exports.items()}


def table_of(session: Session, table: str) -> pd.DataFrame:
    """Return one of `TABLES`, ready for a writer."""
    if table in KINDS_TABLES:
        return exports.flat(_kinds_own(session, table))
    if not isinstance(table, str) or table not in TABLES:
        offered = [*TABLES, *own_tables(session)]
        raise InputError(
            f"There is no table {table!r}. Choose from {', '.join(offered)}."
            f"{did_you_mean(table, TABLES)}"
        )
    return exports.flat(TABLES[table](session))


def export(session: Session, path: PathLike, table: str, format: str | None) -> Path:
    """Write one of `TABLES`. A wrong format or path is refused before the model is fitted."""
    format = format_of(path, format)
    check_target(session, path)
    return write_table(table_of(session, table), path, format)
