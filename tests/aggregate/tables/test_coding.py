import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ds_widget._aggregate.tables.coding import code_column, last_of_each
from ds_widget._model.answers import NONE

INTEGERS = st.integers(-5, 5) | st.sampled_from([-(2**63), 2**53 + 1, 2**63 - 1])


@given(st.lists(INTEGERS), st.sampled_from(["int64", "Int64", "object", "category"]))
def test_integers_get_the_same_sorted_codes_however_they_are_stored(values, dtype):
    codes, ids = code_column(pd.Series(values, dtype=dtype), "item id")
    assert ids.tolist() == sorted(set(values))
    assert ids[codes].tolist() == values


@pytest.mark.parametrize("dtype", ["string", "object", "category"])
def test_blank_text_is_missing_and_the_word_none_is_not(dtype):
    codes, ids = code_column(pd.Series(["b", " ", "None", None, "a"], dtype=dtype), "class")
    assert ids.tolist() == ["None", "a", "b"]
    assert codes.tolist() == [2, NONE, 0, NONE, 1]


@given(st.lists(st.integers(0, 5) | st.just(2**62)))
def test_each_keys_last_position_comes_in_the_order_of_the_keys(keys):
    last = {key: position for position, key in enumerate(keys)}
    assert last_of_each(np.array(keys, dtype=np.intp)).tolist() == [last[k] for k in sorted(last)]
