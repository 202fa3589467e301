"""Checks on the settings that users give."""

import math
from numbers import Integral, Real

from ds_widget._base.errors import InputError


def check_count(name: str, value: object, least: int) -> None:
    """Refuse a setting that is not a whole number from `least` up."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}. Give a whole number, {least} or more.")


def check_share(name: str, value: object) -> None:
    """Refuse a setting that is not a number from 0 to 1."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} is {value!r}. Give a number from 0 to 1.")


def check_seed(seed: object) -> None:
    """Refuse what cannot seed a generator. None asks for a fresh seed."""
    if seed is not None:
        check_count("seed", seed, 0)


def is_number(value: object) -> bool:
    """Whether `value` is a finite real number."""
    return isinstance(value, Real) and math.isfinite(value)
