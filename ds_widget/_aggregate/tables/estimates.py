"""What the estimators return, beside the probabilities."""

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.coding import Coded
from ds_widget._aggregate.tables.items import winners
from ds_widget._base.ids import labels_of
from ds_widget._model.answers import NONE, Floats


def label_series(coded: Coded, probabilities: Floats) -> pd.Series:
    """Return each item's label, missing for an item with no answer."""
    codes = np.where(coded.answers.per_item() > 0, winners(probabilities, coded.classes), NONE)
    labels = labels_of(coded.classes, codes)
    return pd.Series(labels, index=coded.items, name="label")


def confusion_table(classes: pd.Index, confusion: Floats) -> pd.DataFrame:
    """Return `confusion_matrix()`: the true class in rows, the answer in columns."""
    return pd.DataFrame(confusion, index=classes.rename("true"), columns=classes.rename("answer"))
