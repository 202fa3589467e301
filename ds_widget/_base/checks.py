"""Checks on the settings that users give."""

import functools
import inspect
import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import ParamSpec, TypeVar

from ds_widget._base.errors import InputError, did_you_mean, listing

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def suggests_options(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Answer a misspelt keyword with an `InputError` that names the nearest one."""
    known = [name for name in inspect.signature(function).parameters if name != "self"]

    @functools.wraps(function)
    def checked(*values: Arguments.args, **options: Arguments.kwargs) -> Result:
        for name in options.keys() - known:
            hint = did_you_mean(name, known) or f" It takes: {listing(known, 12)}."
            raise InputError(f"The card has no option {name!r}.{hint}")
        return function(*values, **options)

    return checked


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
