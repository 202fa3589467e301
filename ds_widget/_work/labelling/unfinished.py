"""The items that are not finished, by what holds each up. Both cards end by explaining them."""

from collections import defaultdict

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ds_widget._base.advice import Advice
from ds_widget._base.ids import Id, spelling
from ds_widget._base.records import Status
from ds_widget._base.wording import count
from ds_widget._model.answers import NONE, Codes
from ds_widget._model.estimate import Estimate
from ds_widget._state.estimates import space_of
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.labelling.card_backend import Ending

NAMED = 4  # workers in a sentence


class Unfinished(Struct):
    """Each item that is neither done nor gold is in one of these arrays."""

    contested: Codes
    close: Codes  # on a scale, those contested or disputed items whose answers nearly agree
    # No worker is left to answer these, or no budget.
    disputed: Codes  # their answers differ
    unconfirmed: Codes  # their answers agree
    unanswered: Codes
    # These wait for a worker who has neither answered nor skipped them.
    waiting_disputed: Codes
    waiting_unconfirmed: Codes
    waiting_skipped: Codes  # others have only skipped them
    waiting_unseen: Codes

    awaited: list[Id]  # those workers, the furthest behind first
    alone: bool  # whether one person gave every answer that a person gave


def find_unfinished(state: QuestionState, model: Estimate) -> Unfinished:
    """Sort the items. A small team never reaches `max_labels`, so their status does not tell.

    Items wait for the people who have answered or skipped in this project. Models, and workers
    who are known only from an import, are waited for only where there is nobody else.
    """
    table, status = state.answers, model.status
    n_items = len(status)
    rows = state.counted_rows()
    item, worker, label = table.codes(rows)
    voting = state.project.vote_groups()[worker] != NONE
    item, worker, label, rows = item[voting], worker[voting], label[voting], rows[voting]
    voters = set(np.flatnonzero(np.bincount(worker)).tolist())
    present = set(worker[np.array(table.imported)[rows] == 0].tolist())
    present |= {by for _, by in state.project.skips.values()} - state.project.excluded
    active = present - state.project.models or voters

    skips = {(key, by) for key, by in state.project.skips.values() if key not in table.current[by]}
    # An answer that is no vote ends the wait for its worker, as a skip does.
    no_votes = np.intersect1d(
        table.current_rows(), [r for r, s in table.saw.items() if s == "people"]
    )
    skips |= {(table.item[row], table.worker[row]) for row in no_votes.astype(int).tolist()}
    skipped = np.array(list(skips), np.intp).reshape(-1, 2)
    seen, seen_by = np.append(item, skipped[:, 0]), np.append(worker, skipped[:, 1])
    theirs = np.isin(seen_by, list(active))
    seen, seen_by = seen[theirs], seen_by[theirs]
    n_views = np.bincount(seen, minlength=n_items)
    waits = (n_views < max(len(active), 1)) & (status <= Status.OPEN) & (not _budget_spent(state))
    assignees = _awaited_assignees(state, status)
    waits[list(state.project.assigned)] = False
    n_seen = np.bincount(seen_by[waits[seen]], minlength=len(state.workers))
    behind = sorted((n_seen[code], code) for code in active)
    awaited = [state.workers.ids[code] for n, code in behind if n < np.count_nonzero(waits)]
    awaited = list(dict.fromkeys([*awaited, *(w for each in assignees.values() for w in each)]))
    waits[list(assignees)] = True
    stuck = (status <= Status.OPEN) & ~waits

    any_label, differ = np.full(n_items, NONE), np.zeros(n_items, bool)
    any_label[item] = label
    differ[item[label != any_label[item]]] = True
    agree, none = ~differ & (any_label != NONE), any_label == NONE
    contested, close = status == Status.CONTESTED, np.zeros(n_items, bool)
    if state.kind.ordered:
        close = ~model.far_apart(np.arange(n_items))
    return Unfinished(
        contested=np.flatnonzero(contested & ~close),
        close=np.flatnonzero((contested | (stuck & differ)) & close),
        disputed=np.flatnonzero(stuck & differ & ~close),
        unconfirmed=np.flatnonzero(stuck & agree),
        unanswered=np.flatnonzero(stuck & none),
        waiting_disputed=np.flatnonzero(waits & differ & ~close),
        waiting_unconfirmed=np.flatnonzero(waits & (agree | (differ & close))),
        waiting_skipped=np.flatnonzero(waits & none & (n_views > 0)),
        waiting_unseen=np.flatnonzero(waits & none & (n_views == 0)),
        awaited=awaited,
        alone=len((voters | present) - state.project.models) == 1,
    )


def count_for_review(session: Session) -> int:
    """Count the items with a dispute that no worker is left to settle, in any question."""
    items = set[int]()
    with session.reading():
        for question in session.question_states():
            left = find_unfinished(question, session.live(question))
            items.update(left.contested.tolist(), left.disputed.tolist())
    return len(items)


def _awaited_assignees(state: QuestionState, status: Codes) -> dict[int, list[Id]]:
    """Return the open items that are assigned to workers who have not seen them, and those."""
    project, awaited = state.project, defaultdict[int, list[Id]](list)
    if _budget_spent(state) or not project.assigned:
        return {}
    codes = {spelling(name): code for code, name in enumerate(state.workers.ids)}
    skips = set(project.skips.values())
    for item, team in project.assigned.items():
        for name in map(state.workers.present, team if status[item] <= Status.OPEN else ()):
            code = codes.get(spelling(name))
            if code is None or not (item in state.answers.current[code] or (item, code) in skips):
                awaited[item].append(name)
    return awaited


def explain_unfinished(state: QuestionState, left: Unfinished, advice: Advice) -> list[str]:
    """Return a line for each kind of item that neither a card nor review offers unasked."""
    lines, spent = [], _budget_spent(state)
    disputes = len(left.waiting_disputed)
    others = left.waiting_unconfirmed, left.waiting_skipped, left.waiting_unseen
    if waiting := disputes + sum(map(len, others)):
        among = f", {disputes:,} of them disputed" if disputes else ""
        lines.append(f"{_items_are(waiting)} waiting for {names_of(left.awaited)}{among}.")
    if (n := len(left.unconfirmed)) and left.alone and not (spent or state.policy.is_solo):
        lines.append(
            f"{_items_are(n)} still open, because the policy wants a second person. "
            f"{advice.go_solo}"
        )
    elif n:
        cause = "the budget is spent" if spent else "nobody is left to ask"
        given = "likeliest" if state.project.features.is_on else "agreed"
        if not spent and state.project.assigned.keys() & set(left.unconfirmed.tolist()):
            cause += " among those to whom they are assigned"
        lines.append(
            f"{_items_are(n)} still open although no answers differ: the policy wants more "
            f"certainty or more answers, and {cause}. Exports give the {given} class all the same. "
            f"To finish, {'raise the budget' if spent else 'add a worker'}, lower the policy's "
            "target or its least number of answers, or settle the rest in review."
        )
    if n := len(left.close):
        near = space_of(state).near_miss(state.policy.tolerance)
        wider = max(near, state.policy.tolerance + 1)
        lines.append(
            f"{_items_are(n)} not done, with answers at most {count(near, 'step')} apart. Exports "
            f"give the likeliest step and a range. {advice.widen_tolerance.format(steps=wider)}"
        )
    if n := len(left.unanswered):
        cause = "the budget is spent" if spent else "everyone chose to skip"
        lines.append(f"{_items_are(n)} unanswered, because {cause}.")
    return lines


def worker_ending(session: Session, status: Codes, n_skipped: int) -> Ending:
    """Return what a worker's card says when no item needs their answer. `status` is overall."""
    if not (n_items := int(np.count_nonzero(status != Status.REMOVED))):
        return Ending("No items yet", [session.advice.add_items])
    questions = session.question_states()
    about = defaultdict[str, list[Id]](list)  # the questions that each line holds for
    waiting = False
    for question in questions:
        left = find_unfinished(question, session.live(question))
        waiting |= bool(left.awaited or len(left.contested) or len(left.disputed))
        if n := len(left.contested) + len(left.disputed):
            about[f"{_items_are(n)} {session.advice.review}"].append(question.name)
        for line in explain_unfinished(question, left, session.advice):
            about[line].append(question.name)
    lines = [
        line
        if len(names) == len(questions)
        else f"In {names_of([f'“{n}”' for n in names])}, {line}"
        for line, names in about.items()
    ]
    if not lines:
        done = Ending("All done", ["Every item is done. New ones will show here."])
        return leading_on(done, session.advice)
    if n_skipped:
        lines.append(f"You skipped {count(n_skipped, 'item')}: see “My answers”.")
    n_done = np.count_nonzero(np.isin(status, [Status.DONE, Status.GOLD]))
    lines.insert(0, f"{n_done:,} of {count(n_items, 'item')} done.")
    spent = all(map(_budget_spent, questions))
    ending = Ending("The budget is spent" if spent else "All done on your side", lines)
    return ending if waiting else leading_on(ending, session.advice)


def leading_on(ending: Ending, advice: Advice) -> Ending:
    """Add the way to the audit and the export."""
    return replace(ending, lines=[*ending.lines, advice.finished], onward=list(advice.onward))


def names_of(workers: list[Id]) -> str:
    """Name workers in a sentence.

    >>> names_of([]), names_of(["ann", "bob", 7]), names_of([*"abcdef"])
    ('a worker', 'ann, bob and 7', 'a, b, c and 3 others')
    """
    names = [str(worker) for worker in workers] or ["a worker"]
    if len(names) > NAMED:
        names[NAMED - 1 :] = [count(len(names) - NAMED + 1, "other")]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _items_are(n: int) -> str:
    return "1 item is" if n == 1 else f"{n:,} items are"


def _budget_spent(state: QuestionState) -> bool:
    return state.policy.budget is not None and state.answers.count >= state.policy.budget
