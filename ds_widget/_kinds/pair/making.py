"""From a table of systems' outputs to a table of pairs."""

import warnings
from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd

from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError, Notice, did_you_mean, listing
from ds_widget._base.frames import Frame, as_frame
from ds_widget._base.ids import is_missing
from ds_widget._base.wording import count

MOST_PAIRS = 5_000_000


def make_pairs(
    outputs: Frame,
    *,
    prompt: str,
    system: str,
    output: str,
    n: int | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Return a row for each pair of outputs on one prompt: `prompt, a, b, system_a, system_b`.

    They are the items for `Pair("a", "b", systems=("system_a", "system_b"))`. The first rows, of
    any number, are spread evenly over the pairs of systems, and sides are drawn at random.

    Args:
        outputs: A table with a row for each output. An empty output is left out, with a `Notice`.
        prompt, system, output: The columns that hold these.
        n: The most pairs to return. By default, all.
        seed: Gives another draw. Without it, the same table always gives the same pairs.

    >>> outputs = pd.DataFrame({"q": "Hi", "by": ["x", "y", "z"], "text": ["Hey", "Yo", "Hello"]})
    >>> len(make_pairs(outputs, prompt="q", system="by", output="text"))
    3
    """
    check_count("n", 1 if n is None else n, 1)
    check_count("seed", 0 if seed is None else seed, 0)
    prompts, systems, texts = _columns(as_frame(outputs), [prompt, system, output])
    by_prompt = defaultdict[str, list[int]](list)
    for row, cells in enumerate(zip(prompts, systems, texts, strict=True)):
        if not any(map(is_missing, cells)):
            by_prompt[repr(cells[0])].append(row)
    if n_empty := len(texts) - sum(map(len, by_prompt.values())):
        message = f"Left out {count(n_empty, 'row')} with no prompt, system or output."
        warnings.warn(message, Notice, stacklevel=2)
    if (total := sum(len(rows) * (len(rows) - 1) // 2 for rows in by_prompt.values())) > MOST_PAIRS:
        raise InputError(
            f"These outputs make {total:,} pairs, and the limit is {MOST_PAIRS:,}. "
            "Take a sample of the prompts first."
        )
    codes = pd.factorize(pd.Series(list(map(repr, systems)), dtype=object))[0]
    every = [pair for rows in by_prompt.values() for pair in combinations(rows, 2)]
    pairs = np.array(every, np.intp).reshape(-1, 2)
    pairs = pairs[codes[pairs[:, 0]] != codes[pairs[:, 1]]]
    if not len(pairs):
        raise InputError(f"No {prompt!r} has outputs of two systems, so there is nothing to pair.")
    a, b = _spread(pairs, codes, np.random.default_rng(seed or 0))[:n].T
    columns = {"prompt": prompts[a], "a": texts[a], "b": texts[b]}
    table = pd.DataFrame(columns | {"system_a": systems[a], "system_b": systems[b]})
    return table.infer_objects().rename_axis("item_id")


def _columns(frame: pd.DataFrame, names: list[str]) -> list[np.ndarray]:
    if len(set(map(repr, names))) < len(names):
        raise InputError(f"prompt, system and output are {listing(names)}. Name three columns.")
    for name in names:
        if list(frame.columns).count(name) != 1:
            raise InputError(
                f"The outputs need one column {name!r}. They have: {listing(frame.columns, 30)}."
                f"{did_you_mean(name, frame.columns)}"
            )
    return [frame[name].to_numpy(object) for name in names]


def _spread(pairs: np.ndarray, system: np.ndarray, draw: np.random.Generator) -> np.ndarray:
    """Order pairs of rows in rounds. In each, every two systems meet once, as in a league."""
    k, pairs = system.max() + 1, draw.permutation(pairs)
    seats = draw.permutation(k)[system[pairs]]
    pairs = np.where((seats[:, 0] < seats[:, 1])[:, None], pairs, pairs[:, ::-1])
    low, high = np.sort(seats, axis=1).T
    meeting = low * k + high
    round_ = pd.Series(meeting).groupby(meeting).cumcount().to_numpy()
    # Two systems take turns on the left.
    flipped = (round_ + draw.permutation(len(pairs))[pd.factorize(meeting)[0]]) % 2 == 1
    pairs = np.where(flipped[:, None], pairs[:, ::-1], pairs)
    return pairs[np.lexsort(((low + high) % k, round_))]
