"""The plain shares of the votes, for tasks on which disagreement is the point."""

import numpy as np
import pandas as pd
from scipy import sparse

from ds_widget._aggregate.tables import several
from ds_widget._state.session import Session


def vote_shares(session: Session) -> pd.DataFrame:
    """Return the share of each item's answers that hold each class. No model has a say."""
    return several.side_by_side({name: _of_one(each) for name, each in session.questions().items()})


def _of_one(session: Session) -> pd.DataFrame:
    with session.reading_question() as state:
        answers, n_items = state.coded_answers(), len(state.items)
        answers = answers.take(~np.isin(answers.worker, list(state.project.excluded)))
        holds = sparse.csr_array(state.book.holds(), dtype=float)
        kept, index = state.items.kept(), state.items.kept_index("item_id")
        classes = state.classes.index()
    cells = np.ones(len(answers.item)), (answers.item, answers.label)
    shares = (sparse.csr_array(cells, shape=(n_items, holds.shape[0]))[kept] @ holds).toarray()
    totals = np.bincount(answers.item, minlength=n_items)[kept]
    shares /= np.where(totals, totals, np.nan)[:, None]
    return pd.DataFrame(shares, index, classes, copy=False)
