"""How numbers and names read on screen and in the report."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import takewhile

from ds_widget._base.policy import Policy

UNKNOWN = "\N{EN DASH}"
LEANS = 0.25  # steps, past which a worker is called harsh or lenient


def percent(share: float | None, places: int = 0) -> str:
    """Return a percentage that never rounds to all or to nothing.

    >>> percent(0.824), percent(0.997), percent(0.997, 1), percent(1.0), percent(0.002)
    ('82%', '>99%', '99.7%', '100%', '<1%')
    """
    if share is None or math.isnan(share):
        return UNKNOWN
    if share < 1 and round(share, places + 2) == 1:
        return f">{1 - 10 ** -(places + 2):.{places}%}"
    if share > 0 and round(share, places + 2) == 0:
        return f"<{10 ** -(places + 2):.{places}%}"
    return f"{share:.{places}%}"


def sureness(probability: float) -> str:
    """Round down, so that an item just short of the target does not seem to meet it.

    >>> sureness(0.948), sureness(0.95)
    ('94%', '95%')
    """
    return f"{int(probability * 100 + 1e-9)}%"


def coefficient(value: float | None) -> str:
    """Return an alpha or a kappa.

    >>> coefficient(0.826), coefficient(-0.001)
    ('0.83', '0.00')
    """
    return UNKNOWN if value is None or math.isnan(value) else f"{value:z.2f}"


def leaning(steps: float) -> str:
    """Return a worker's leniency, with a word where it is large enough to matter.

    >>> leaning(0.62), leaning(-0.3), leaning(-0.04)
    ('+0.6 lenient', '-0.3 harsh', '0.0')
    """
    if math.isnan(steps):
        return UNKNOWN
    word = "" if abs(steps) <= LEANS else " lenient" if steps > 0 else " harsh"
    return f"{steps:+.1f}{word}" if round(steps, 1) else "0.0"


def done_when(policy: Policy, kept: str = "its label") -> str:
    """Say when an item gets no more answers. It is no claim that the label is right.

    >>> done_when(Policy())
    'it has 2 answers or more, and further ones are 95% likely to keep its label'
    """
    if policy.unanimous:
        return f"{policy.min_labels} people have answered, and all agree"
    enough = f"it has {count(policy.min_labels, 'answer')} or more"
    kept = f", and further ones are {percent(policy.target)} likely to keep {kept}"
    return enough + kept * bool(policy.target)


def count(number: float, noun: str) -> str:
    """Return a number with its noun.

    >>> count(1, "label"), count(1200, "label")
    ('1 label', '1,200 labels')
    """
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def duration(seconds: float) -> str:
    """Return a length of time, no more exactly than an estimate deserves.

    >>> [duration(seconds) for seconds in (0.02, 2.54, 45, 3590, 12_000, 200_000)]
    ['<0.1 s', '2.5 s', '45 s', '60 min', '3.3 h', '56 h']
    """
    if seconds < 0.1:
        return "<0.1 s"
    if 90 <= seconds < 5400:
        return f"{seconds / 60:.0f} min"
    amount, unit = (seconds, "s") if seconds < 90 else (seconds / 3600, "h")
    return f"{amount:,.{1 if amount < 10 else 0}f} {unit}"


def timestamp() -> str:
    """Return the present moment, for a text that will be read later and elsewhere."""
    return datetime.now(UTC).strftime("%d %B %Y at %H:%M UTC").lstrip("0")


def unfinished_classes(finished: Sequence[tuple[object, int]], one: str, many: str) -> str | None:
    """Warn of the classes that have no finished item, while others have some.

    >>> unfinished_classes([(1, 20), (2, 0)], "class", "classes")
    'No item of class “2” is done yet. Keeping only the done items would drop that class.'
    """
    missing = [f"“{name}”" for name, n in finished if not n]
    if len(missing) in (0, len(finished)):
        return None
    names = ", ".join(missing[:3]) + (f" and {len(missing) - 3:,} more" if missing[3:] else "")
    noun, them = (f"the {many}", "them") if missing[1:] else (one, f"that {one}")
    return f"No item of {noun} {names} is done yet. Keeping only the done items would drop {them}."


def distinct_names(names: Sequence[object], limit: int) -> list[str]:
    """Shorten names to about `limit` letters, so that no two of them read the same.

    Where some are too long, the words that all of them start with go first.

    >>> distinct_names(["card_payment_declined_eu", "card_payment_pending"], 16)
    ['…declined_eu', '…pending']
    >>> distinct_names(["card_payment_eu_declined", "card_payment_us_declined", "fee"], 16)
    ['card…ent_eu_dec…', 'card…ent_us_dec…', 'fee']
    """
    texts = [" ".join(str(name).split()) for name in names]
    if len(texts) > 1 and max(map(len, texts)) > limit:
        shared = re.sub(r"[^\W_]*$", "", texts[0][: _n_shared(texts)])
        texts = [f"…{text.removeprefix(shared)}" if shared[1:] else text for text in texts]
    cuts = [shorten(text, limit) for text in texts]
    short, seen = [], Counter[str]()
    for text, cut in zip(texts, cuts, strict=True):
        alike = [other for other, its in zip(texts, cuts, strict=True) if its == cut]
        if len(alike) > 1 and cut != text:
            # Show the place where they first differ.
            head = limit // 4
            start = max(_n_shared(alike) - head, head)
            end = start + limit - head - 2
            cut = f"{text[:head]}…{text[start:end]}{'…' * (end < len(text))}"
        seen[cut] += 1
        short.append(cut if seen[cut] == 1 else f"{cut} ({seen[cut]})")
    return short


def _n_shared(texts: Sequence[str]) -> int:
    """Count the letters that all of the texts start with."""
    return len(list(takewhile(lambda column: len(set(column)) == 1, zip(*texts, strict=False))))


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
