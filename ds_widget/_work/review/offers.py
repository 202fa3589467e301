"""Which unfinished items review offers, and what it says when they have run out."""

import numpy as np
from msgspec.structs import replace

from ds_widget._base.advice import Advice
from ds_widget._base.wording import count
from ds_widget._model.answers import Codes
from ds_widget._state.project_state import QuestionState
from ds_widget._work.labelling.card_backend import (
    Ending,
    Tab,
)
from ds_widget._work.labelling.unfinished import (
    Unfinished,
    explain_unfinished,
    names_of,
)

SHOW_MORE = "Show more"
SKIPPED = "What you skipped is in the review list, and comes again next time."


def reasons_of(left: Unfinished, asked_for: list[int]) -> dict[int, str]:
    """Return why each unfinished item that review offers is there."""
    by_reason = {
        "contested": left.contested,
        "disputed": left.disputed,
        "disputed so far": np.intersect1d(left.waiting_disputed, asked_for),
        "unconfirmed": np.intersect1d(_agreed(left), asked_for),
        "unanswered": np.intersect1d(_unanswered(left), asked_for),
    }
    return {int(key): reason for reason, keys in by_reason.items() for key in keys}


def _agreed(left: Unfinished) -> Codes:
    return np.concatenate([left.close, left.unconfirmed, left.waiting_unconfirmed])


def _unanswered(left: Unfinished) -> Codes:
    return np.append(left.unanswered, left.waiting_skipped)


def on_request(left: Unfinished, asked_for: set[int]) -> Codes:
    """Return the items that the ending offers: disputes first, and the rest when those are gone."""
    disputes = np.setdiff1d(left.waiting_disputed, list(asked_for))
    rest = np.setdiff1d(np.append(_agreed(left), _unanswered(left)), list(asked_for))
    return disputes if len(disputes) else rest


def usual_ending(
    state: QuestionState, left: Unfinished, asked_for: set[int], skipped: int, advice: Advice
) -> Ending:
    title, lines = "Nothing left to review", explain_unfinished(state, left, advice)
    more = on_request(left, asked_for)
    offer = f"Review {count(len(more), 'open item')} too" if len(more) else None
    if np.isin(more, left.waiting_disputed).any():
        title = f"{count(len(more), 'dispute')} waiting for {names_of(left.awaited)}"
        offer = f"Review {count(len(more), 'dispute')} now"
    if skipped:
        title = skipped_title(skipped)
        lines.insert(0, SKIPPED)
    if not lines:
        here = " in this question" * (len(state.project.questions) > 1)
        done = f"Every item is done{here}." if len(state.items) else "There are no items yet."
        lines = [f"{done} Disputes and doubtful gold will show here."]
    return Ending(title, lines, offer)


def skipped_title(n: int) -> str:
    return f"{count(n, 'skipped item')} left to review"


def offering_more(ending: Ending, n: int, skipped: int) -> Ending:
    line = f"Only one person has answered {count(n, 'item')}, so a slip there may go unseen."
    title = ending.title if skipped else "Nothing else stands out"
    return replace(ending, title=title, lines=[line, *ending.lines], offer=SHOW_MORE)


def offering_mistakes(ending: Ending, n: int, skipped: int) -> Ending:
    mistakes = count(n, "likely mistake")
    line = "The items' content speaks against some answers that nobody else has checked."
    title = ending.title if skipped else f"{mistakes} to look at"
    return replace(ending, title=title, lines=[line, *ending.lines], offer=f"Review {mistakes}")


def among_questions(ending: Ending, name: str, tabs: list[Tab]) -> Ending:
    """Say that an ending is that of one question, and lead on to the next that has items."""
    ending = replace(ending, title=f"{ending.title} in “{name}”")
    waiting = [at for at, tab in enumerate(tabs) if tab.waiting]
    if not waiting:
        return ending
    counts = ", ".join(f"{tabs[at].waiting:,} in “{tabs[at].name}”" for at in waiting)
    ending = replace(ending, lines=[f"Still to review: {counts}.", *ending.lines])
    if ending.offer and ending.offer != SHOW_MORE:
        return ending
    return replace(ending, offer=f"Review “{tabs[waiting[0]].name}”", question=waiting[0])
