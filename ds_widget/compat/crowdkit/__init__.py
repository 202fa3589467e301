"""crowd-kit 1.4's aggregators, with its arguments, attributes and result shapes.

Replace `from crowdkit.aggregation import ...` with `from ds_widget.compat.crowdkit import ...`.

>>> import pandas as pd
>>> data = pd.DataFrame({"task": "t1", "worker": list("abc"), "label": list("xyy")})
>>> MajorityVote().fit_predict(data).to_dict()
{'t1': 'y'}
"""

from ds_widget.compat.crowdkit._dawid_skene import DawidSkene, OneCoinDawidSkene
from ds_widget.compat.crowdkit._majority_vote import MajorityVote

__all__ = ["DawidSkene", "MajorityVote", "OneCoinDawidSkene"]
