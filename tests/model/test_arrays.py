import numpy as np
import pytest

from ds_widget._model.arrays import add_rows


@pytest.mark.parametrize("order", "CF")
def test_rows_are_added_in_place_whatever_the_tables_layout(order):
    table = np.ones((2, 3), order=order)
    add_rows(table, np.array([1, 1]), np.arange(6.0).reshape(2, 3))
    assert table.tolist() == [[1, 1, 1], [4, 6, 8]]
