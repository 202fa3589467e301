"""What can be done to many items at once. Each is one transaction, and can be undone in another."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial

from ds_widget._base.errors import did_you_mean
from ds_widget._base.ids import Id, spelling
from ds_widget._base.wording import count
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session
from ds_widget._work.audit.operations import stage_withdrawal
from ds_widget._work.items.preparing import ItemIds, item_codes, refuse_erased
from ds_widget._work.labelling.recording import (
    answers_in_view,
    read_labels,
    save_together,
    stage_retraction,
)

Step = Callable[[Batch], object]  # adds events, unless later ones have made that pointless


@dataclass(frozen=True)
class Done:
    """What an action did, in a sentence, and how to take it back."""

    summary: str
    session: Session
    steps_back: list[Step]
    caveat: str = ""  # where it did less than one might think

    @property
    def message(self) -> str:
        return f"{self.summary} {self.caveat}".strip()

    def undo(self) -> None:
        """Take the action back, as far as nobody has changed the same things since."""
        with self.session.writing() as batch:
            for step in self.steps_back:
                step(batch)


def label_all(session: Session, ids: ItemIds, worker: Id, label: object) -> Done:
    """Give one answer to some items, as a worker who has the others' answers in view."""
    with session.writing() as batch:
        state, labels = batch.state, read_labels(batch, label)
        items, saved, no_vote, kept, left_alone = item_codes(state, ids), [], 0, 0, 0
        for item in items:
            differing = {q: each for q, each in labels.items() if each != q.answer_of(item, worker)}
            new = {q: each for q, each in differing.items() if not vote_at_stake(q, item, worker)}
            kept += len(new) < len(differing)
            left_alone += bool(differing and not new)
            if new:
                name = state.items.ids[item]
                saved.append(save_together(batch, name, worker, new, None, None, informed=True).id)
                no_vote += any(answers_in_view(q, item, worker, new[q]) == "people" for q in new)
    caveats = [
        f"On {no_vote:,} of them you could see other people's answers or gold, so yours is kept "
        "but is no vote. To decide those, set gold." * bool(no_vote),
        votes_stay(kept) * bool(kept),
    ]
    back: list[Step] = [partial(stage_retraction, id=id) for id in saved]
    summary = f"Labelled {count(len(items) - left_alone, 'item')}."
    return Done(summary, session, back, " ".join(filter(None, caveats)))


def vote_at_stake(question: QuestionState, item: int, worker: Id) -> bool:
    """Whether a new answer, given with the others in view, would be no vote in place of a vote."""
    state, table = question.project, question.answers
    own = state.workers.find(state.workers.present(worker))
    row = None if own is None else table.current[own].get(item)
    if row is None or table.saw.get(row) == "people":
        return False
    others = {by for by, rows in enumerate(table.current) if item in rows} - {own}
    return bool(others - state.excluded - state.models) or item in question.gold


def votes_stay(n_items: int) -> str:
    """Explain why a worker's answers on some items were not replaced."""
    return (
        f"Your earlier vote on {count(n_items, 'item')} stays, since an answer given with others' "
        "in view would not count. To decide an item, set its gold."
    )


def set_gold_all(session: Session, ids: ItemIds, label: object) -> Done:
    """Settle some items, as review does: this gold was chosen with the answers in view."""
    with session.writing() as batch:
        items, back = item_codes(batch.state, ids), list[Step]()
        for question, gold in read_labels(batch, label).items():
            for item in items:
                if item not in question.gold or question.gold[item] != question.code_of(gold):
                    back.append(_gold_back(question, item, gold))
                    event = events.SetGold(question.items.ids[item], gold, reviewed=True)
                    batch.about(question).add(event)
    return Done(f"Set the gold of {count(len(items), 'item')}.", session, back)


def clear_gold_all(session: Session, ids: ItemIds, questions: Collection[str]) -> Done:
    """Let the workers' answers to some questions decide some items again."""
    with session.writing() as batch:
        items, back, cleared = item_codes(batch.state, ids), list[Step](), set[int]()
        for question in batch.questions:
            for item in items:
                if question.name in questions and item in question.gold:
                    back.append(_gold_back(question, item, None))
                    batch.about(question).add(events.ClearGold(question.items.ids[item]))
                    cleared.add(item)
    return Done(f"Cleared the gold of {count(len(cleared), 'item')}.", session, back)


def _gold_back(question: QuestionState, item: int, after: object) -> Step:
    """Return the step that gives an item the gold that it has now, while its gold is `after`."""
    name, position, reviewed = (
        question.items.ids[item],
        question.position,
        item in question.reviewed,
    )
    before = question.label_of(question.gold[item]) if item in question.gold else None

    def step(batch: Batch) -> None:
        now = batch.state.questions[position]
        if (now.label_of(now.gold[item]) if item in now.gold else None) != after:
            return
        if before is None:
            batch.about(now).add(events.ClearGold(name))
        else:
            batch.about(now).add(events.SetGold(name, now.checked(before), reviewed or None))

    return step


def prioritize(session: Session, ids: ItemIds, first: bool = True) -> Done:
    """Put some items first in every queue, in their order; or give them their usual place."""
    with session.writing() as batch:
        state, items = batch.state, item_codes(batch.state, ids)
        names, before = _names(state, items), [state.priority.get(item) for item in items]
        ahead = sorted(state.priority, key=state.priority.__getitem__)
        if first and ahead[: len(items)] != items:
            end = min(state.priority.values(), default=0)
            batch.add(events.Prioritize(names, list(range(end - len(items), end))))
        elif not first and state.priority.keys() & set(items):
            batch.add(events.Prioritize(names, [None] * len(items)))
    what = "Put {} first in every queue." if first else "Gave {} their usual place in the queues."
    back = [_adding(events.Prioritize(names, before))] if batch else []
    return Done(what.format(count(len(items), "item")), session, back)


def assign(
    session: Session, ids: ItemIds, workers: Id | Iterable[Id] | None, by: Id | None = None
) -> Done:
    """Serve some items only to some workers. With none, serve them to everybody again.

    The caveat names those whom the project does not know, other than the one it is done `by`.
    """
    if isinstance(workers, str) or not isinstance(workers, Iterable):
        workers = [] if workers is None else [workers]
    with session.writing() as batch:
        state, items = batch.state, item_codes(batch.state, ids)
        team = tuple(dict.fromkeys(map(state.workers.present, workers)))
        before = defaultdict[tuple[Id, ...], list[Id]](list)
        for item in items:
            if state.assigned.get(item, ()) != team:
                before[state.assigned.get(item, ())].append(state.items.ids[item])
        if before:
            batch.add(events.Assign([name for own in before.values() for name in own], list(team)))
        known = [*state.workers.ids, *(link.worker for link in state.invitations.values())]
    known += [] if by is None else [by]
    spellings = set(map(spelling, known))
    caveat = " ".join(
        f"The name {name!r} is new here, and nobody has labelled under it yet."
        + did_you_mean(name, known)
        for name in team
        if spelling(name) not in spellings
    )
    back = [_adding(events.Assign(names, list(old))) for old, names in before.items()]
    whom = ", ".join(map(str, team)) or "everybody"
    return Done(f"Assigned {count(len(items), 'item')} to {whom}.", session, back, caveat)


def relabel(session: Session, ids: ItemIds) -> Done:
    """Withdraw the answers, the skips, and the decisions of review and audit on some items."""
    back: list[Step] = []
    with session.writing() as batch:
        state, items = batch.state, item_codes(batch.state, ids)
        for question in batch.questions:
            own = batch.about(question)
            if question.answers.standing_on(items):
                back.append(
                    _relabel_back(question, own.add(events.Relabel(_names(state, items))).seq)
                )
            for item in items:
                if item in question.audits.answers:
                    back.append(stage_withdrawal(batch, question, item))
                if question.gold_source(item) == "review":
                    back.append(_gold_back(question, item, None))
                    own.add(events.ClearGold(state.items.ids[item]))
        wanted = set(items)
        for id, (item, by) in state.skips.items():
            if item in wanted:
                stage_retraction(batch, id)
                names = state.items.ids[item], state.workers.ids[by]
                back.append(_adding(events.Skip(*names, state.skip_notes.get(id))))
        given = {i for q in batch.questions for i in wanted if q.gold_source(i) == "given"}
    caveat = f"The gold that was given for {count(len(given), 'item')} stays, until it is cleared."
    summary = f"{count(len(items), 'item')} will be labelled afresh."
    return Done(summary, session, back, caveat * bool(given))


def _relabel_back(question: QuestionState, id: int) -> Step:
    def step(batch: Batch) -> None:
        now = batch.state.questions[question.position]
        if id in now.relabelled:
            batch.about(now).add(events.UndoRelabel(id))

    return step


def _adding(event: events.Event) -> Step:
    return lambda batch: batch.add(event)


def remove(session: Session, ids: ItemIds) -> Done:
    """Take some items out of the queues, the model and the tables, until they are restored."""
    with session.writing() as batch:
        items = item_codes(batch.state, ids, even_removed=True)
        changed = stage_removal(batch, items)
    back = partial(_stage_restoring, items=changed)
    return Done(f"Removed {count(len(items), 'item')}.", session, [back])


def restore(session: Session, ids: ItemIds) -> Done:
    """Bring removed items back, with their answers and gold."""
    with session.writing() as batch:
        items = item_codes(batch.state, ids, even_removed=True)
        refuse_erased(batch.state, items)
        changed = _stage_restoring(batch, items)
    back = partial(stage_removal, items=changed)
    return Done(f"Restored {count(len(items), 'item')}.", session, [back])


def stage_removal(batch: Batch, items: list[int]) -> list[int]:
    """Remove those of some items that are not removed yet, and return them."""
    if present := [item for item in items if item not in batch.state.items.removed]:
        batch.add(events.RemoveItems(_names(batch.state, present)))
    return present


def _stage_restoring(batch: Batch, items: list[int]) -> list[int]:
    state = batch.state
    if removed := [i for i in items if i in state.items.removed and i not in state.contents.erased]:
        batch.add(events.RestoreItems(_names(state, removed)))
    return removed


def _names(state: ProjectState, items: list[int]) -> list[Id]:
    return [state.items.ids[item] for item in items]
