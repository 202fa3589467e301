import numpy as np
import pytest

import ds_widget as dsw


def test_numpys_numbers_become_plain_ones_that_the_log_can_hold():
    policy = dsw.Policy(min_labels=np.int64(3), budget=np.uint8(9), target=np.float32(0.5))
    assert list(map(type, (policy.min_labels, policy.budget, policy.target))) == [int, int, float]


@pytest.mark.parametrize("setting", [{"budget": False}, {"min_labels": 2.0}, {"target": np.nan}])
def test_what_only_resembles_a_count_or_a_share_is_refused(setting):
    with pytest.raises(dsw.InputError, match=next(iter(setting))):
        dsw.Policy(**setting)
