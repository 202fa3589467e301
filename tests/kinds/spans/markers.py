"""Simulated people who mark spans: they miss some, move their ends, and add others."""

import json
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

WORD = 6  # characters, with the space


class Marker(NamedTuple):
    finds: float
    moves: float  # words, by which an end is off
    adds: float  # spans on an item


CAREFUL, FORGETFUL, SLOPPY = Marker(0.9, 0.3, 0.1), Marker(0.5, 0.3, 0.1), Marker(0.75, 3, 1)
GUESSER = Marker(0, 0, 3)


class Crowd(NamedTuple):
    texts: dict
    answers: pd.DataFrame
    truth: dict

    @property
    def classes(self):
        return sorted({name for label in self.answers["label"] for _, _, name in label})


def simulated(team, n_items, longest, seed=0):
    """Return texts of ten times `longest` words, which everybody in the team has answered."""
    rng, n_words, truth, rows = np.random.default_rng(seed), 10 * longest, {}, []

    def as_label(words):
        ends = np.flatnonzero(np.diff(words, prepend=0, append=0)).reshape(-1, 2).tolist()
        return tuple((WORD * start, WORD * end - 1, "mark") for start, end in ends)

    for item in range(n_items):
        starts = [at for at in range(1, n_words - longest, 2 * longest + 1) if rng.random() < 0.6]
        spans = [(start, start + rng.integers(1, longest + 1)) for start in starts]
        truth[item] = tuple((WORD * a, int(WORD * b - 1), "mark") for a, b in spans)
        for worker, marker in team.items():
            words = np.zeros(n_words, int)
            for span in spans:
                start, end = np.rint(span + rng.normal(0, marker.moves, 2)).astype(int).clip(0)
                words[start:end] |= rng.random() < marker.finds
            for start in rng.integers(n_words, size=rng.poisson(marker.adds)):
                words[start : start + rng.integers(1, longest + 1)] = 1
            rows.append((item, worker, as_label(words)))
    answers = pd.DataFrame(rows, columns=["item_id", "worker", "label"])
    return Crowd(dict.fromkeys(truth, "words " * n_words), answers, truth)


def real_crowd(folder):
    def read(name):
        table = pd.read_csv(folder / f"{name}.csv").rename(columns={"item": "item_id"})
        return table.assign(**{name: [tuple(map(tuple, json.loads(c))) for c in table[name]]})

    texts = pd.read_csv(folder / "items.csv", index_col="item")["text"].to_dict()
    return Crowd(texts, read("label"), read("truth").set_index("item_id")["truth"].to_dict())


def characters(label):
    return {(at, name) for start, end, name in label for at in range(start, end)}


def f1(labels, truth, units=set):
    """Return the F1 score of labels by item: of whole spans, or else of other units."""
    pairs = [(units(label), units(truth[item])) for item, label in labels.items()]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def majority(answers, units=set):
    """Return the units that more than half of each item's workers gave."""
    found = {}
    for item, labels in answers.groupby("item_id")["label"]:
        votes = Counter(unit for label in labels for unit in units(label))
        found[item] = {unit for unit, n in votes.items() if 2 * n > len(labels)}
    return found
