"""What a kind of question supplies to the suite that every kind passes."""

import importlib
from collections.abc import Callable
from typing import NamedTuple

from ds_widget._kinds.kind import Kind


class Sample(NamedTuple):
    kind: Kind  # with at least three classes, where a user chooses them
    labels: list  # three that differ, as they come out, and that fit every item
    wrong: list  # answers that are refused
    replies: list  # an LLM's text for each of the labels
    item: Callable[[int], object] = "Item number {} of the sample".format
    new_class: object = "added"  # None if the classes are fixed
    new_name: object = "renamed"  # for the last class


def sample_of(name):
    """Return the sample in `samples/NAME.py`. A kind that has none fails every test."""
    return importlib.import_module(f"tests.kinds.samples.{name}").SAMPLE
