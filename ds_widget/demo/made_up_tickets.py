"""The demo's items. A language model wrote them and gave their `model_label`; none is real."""

from pathlib import Path

import pandas as pd

CLASSES = {
    "bug": "Something is broken",
    "billing": "Prices, payments, invoices and refunds",
    "account": "Signing in, profiles and who may do what",
    "feature": "A wish for something new",
}


def tickets() -> pd.DataFrame:
    """Return 100 made-up support tickets: `text`, and a language model's `model_label`.

    >>> tickets().shape
    (100, 2)
    """
    return pd.read_csv(Path(__file__).with_name("tickets.csv"), index_col="ticket")
