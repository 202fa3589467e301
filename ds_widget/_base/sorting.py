"""A quick stable sort of integer codes."""

import numpy as np
from numpy.typing import NDArray


def stable_order(keys: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the positions that sort `keys`, which are 0 or more. Equal ones keep their order."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits >= 64:
        return np.argsort(keys, kind="stable")
    # Sorting numbers with the position in their low bits is far quicker than an argsort.
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed
