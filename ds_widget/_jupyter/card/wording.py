"""The card's sentences about progress."""

import math
from collections.abc import Mapping
from typing import Any

from ds_widget._serving.backend import Opinion, QueueState

_ENDINGS = {
    "budget": ("The budget is spent", "The project holds as many answers as its policy allows."),
    "claimed": (
        "Nothing for you just now",
        "Colleagues have the last items. Any left will show here.",
    ),
    "checking": ("", "Checking whether any item is left…"),
    "done": ("All done", "You have finished: no item needs your answer. New ones will show here."),
    "reviewed": ("Nothing left to review", "Contested items and doubtful gold will show here."),
}
_UNKNOWN_WIDTH = 0.6  # an interval this wide says nothing


def progress_of(counts: Mapping[str, int]) -> dict[str, Any]:
    """Return the line above the bar, and how full the bar is."""
    if not counts:
        return {"text": "", "share": 0}
    verb = "settled" if "settled" in counts else "answered"
    pieces = [f"{counts[verb]:,} {verb}", f"{counts['remaining']:,} to go"]
    if counts["skipped"]:
        pieces.insert(1, f"{counts['skipped']:,} skipped")
    behind = counts[verb] + counts["skipped"]
    share = behind / (behind + counts["remaining"]) if counts["remaining"] else 1
    return {"text": " · ".join(pieces), "share": share}


def ending_of(hand: QueueState) -> dict[str, str]:
    title, text = _ENDINGS[hand.ending]
    if hand.ending == "done" and hand.progress.get("items") == 0:
        title, text = "No items yet", "project.add_items adds some, and they will show here."
    return {"title": title, "text": text}


def reliability_of(opinion: Opinion) -> str:
    accuracy, low, high = opinion.accuracy
    unknown = math.isnan(accuracy + low + high) or high - low > _UNKNOWN_WIDTH
    text = "not known yet" if unknown else f"{accuracy:.0%} ({100 * low:.0f} to {high:.0%})"
    return f"{text}, excluded" if opinion.excluded else text
