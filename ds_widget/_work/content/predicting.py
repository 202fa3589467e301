"""The tables that come of learning from content."""

import warnings

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables import several
from ds_widget._aggregate.tables.items import winners
from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError, Notice
from ds_widget._base.ids import labels_of, sort_order
from ds_widget._base.records import Status
from ds_widget._base.wording import count
from ds_widget._model.content import judging
from ds_widget._model.content.features import NOT_FOR_TAGS
from ds_widget._state.session import Session


def predictions(session: Session) -> pd.DataFrame:
    """Return `Project.predictions`' table."""
    with session.reading() as state:
        if not state.features.is_on:
            raise InputError(
                "The project does not learn from its items' content, so it predicts nothing. "
                "Call learn_from_content() first."
            )
    tables = {name: _predictions(each) for name, each in _questions(session).items()}
    if len(session.questions()) == 1:
        return next(iter(tables.values()))
    labels = {name: table["label"] for name, table in tables.items()}
    chances = {f"{name}_probability": table["probability"] for name, table in tables.items()}
    return pd.concat([pd.DataFrame(labels), pd.DataFrame(chances)], axis=1)


def likely_mistakes(session: Session, n: int) -> pd.DataFrame:
    """Return `Project.likely_mistakes`' table."""
    check_count("n", n, 0)
    tables = {name: _mistakes(each, int(n)) for name, each in _questions(session).items()}
    table = several.stacked(tables)
    if len(tables) == 1 < len(session.questions()):
        table.insert(0, "question", next(iter(tables)))
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)[: int(n)]


def _questions(session: Session) -> dict[str, Session]:
    """Return the questions that content can be learnt for."""
    with session.reading():
        names = [question.name for question in session.question_states() if question.kind.one_class]
    if not names:
        raise InputError(NOT_FOR_TAGS)
    return {name: session.questions()[name] for name in names}


def _predictions(session: Session) -> pd.DataFrame:
    fit = session.full_fit()
    model, (items, _, classes) = fit.model, fit.names
    kept = np.flatnonzero(model.status != Status.REMOVED)
    believed = judging.beliefs(model)[kept]
    # A labelled item keeps the label of the consensus, however unlikely the content makes it.
    given = winners(model.probabilities()[kept], classes)
    best = np.where(model.status[kept] == Status.UNLABELLED, winners(believed, classes), given)
    if (learnt := model.content) and (blind := int(np.sum(~learnt.known[kept]))):
        warnings.warn(
            f"The content says nothing of {count(blind, 'item')} without features. For new or "
            "edited items, call learn_from_content again.",
            Notice,
            stacklevel=4,
        )
    columns = {"label": labels_of(classes, best), "probability": believed[range(len(kept)), best]}
    return pd.DataFrame(columns, index=items.take(kept))


def _mistakes(session: Session, n: int) -> pd.DataFrame:
    fit = session.full_fit()
    (items, workers, classes), found = fit.names, judging.likely_mistakes(fit.model)
    ties = [
        np.argsort(sort_order(names.tolist()))[codes]
        for names, codes in ((workers, found.worker), (items, found.item))
    ]
    top = np.lexsort([*ties, -found.score.round(9)])[:n]
    columns = {
        "item_id": items.take(found.item[top]),
        "worker": workers.take(found.worker[top]),
        "label": classes.take(found.label[top]),
        "suggested": classes.take(found.suggested[top]),
        "score": found.score[top],
    }
    return pd.DataFrame(columns)
