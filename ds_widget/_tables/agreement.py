"""The table with a row for each pair of workers."""

import pandas as pd

from ds_widget._model.agreement import Pairs


def agreement_table(workers: pd.Index, pairs: Pairs) -> pd.DataFrame:
    """Return `pairwise_agreement()`. `workers` holds the ids that the codes stand for."""
    columns = {
        "worker_a": workers.take(pairs.first),
        "worker_b": workers.take(pairs.second),
        "n_shared": pairs.n_shared,
        "agreement": pairs.agreement,
        "kappa": pairs.kappa,
    }
    return pd.DataFrame(columns)
