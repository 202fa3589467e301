"""How numbers and names read on screen and in the report."""

import math

UNKNOWN = "\N{EN DASH}"


def percent(share: float | None, places: int = 0) -> str:
    """Return a percentage that never rounds up to certainty.

    >>> percent(0.824), percent(0.997), percent(0.997, 1), percent(1.0)
    ('82%', '>99%', '99.7%', '100%')
    """
    if share is None or math.isnan(share):
        return UNKNOWN
    if share < 1 and round(share, places + 2) == 1:
        return f">{1 - 10 ** -(places + 2):.{places}%}"
    return f"{share:.{places}%}"


def sureness(probability: float) -> str:
    """Round down, so that an item just short of the target does not seem to meet it.

    >>> sureness(0.948), sureness(0.95)
    ('94%', '95%')
    """
    return f"{int(probability * 100 + 1e-9)}%"


def count(number: float, noun: str) -> str:
    """Return a number with its noun.

    >>> count(1, "label"), count(1200, "label")
    ('1 label', '1,200 labels')
    """
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def shorten(name: object, limit: int) -> str:
    """Drop a long name's middle, since names that are alike often differ at the end.

    >>> shorten("card_payment_fee_charged", 12)
    'card_pay…ged'
    """
    text = " ".join(str(name).split())
    if len(text) <= limit:
        return text
    head = limit * 2 // 3
    return f"{text[:head]}…{text[head + 1 - limit :]}"
