"""Draws an audit's sample, and saves its answers."""

from collections.abc import Callable, Sequence

import numpy as np

from ds_widget._base.checks import check_count, check_seed
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._base.questions import Label
from ds_widget._model.answers import NONE, Codes, Mask
from ds_widget._state import events
from ds_widget._state.audits import Draw
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.items.preparing import ItemIds, item_codes
from ds_widget._work.labelling.recording import read_labels

USUAL_SIZE = 100


def start_audit(
    session: Session, n: int = USUAL_SIZE, seed: int | None = None, only: ItemIds | None = None
) -> list[Id]:
    check_count("n", n, 1)
    check_seed(seed)
    n, seed = int(n), None if seed is None else int(seed)
    with session.writing() as batch:
        state, questions = batch.state, batch.questions
        population = population_for(questions, only)
        if same := _drawn_already(questions, population, n, seed):
            return [state.items.ids[item] for item in same.sample]
        left = np.setdiff1d(population, list(set.intersection(*map(_seen, questions))))
        if not len(left):
            raise InputError("All of these items have been audited, so there are none to draw.")
        drawn = np.random.default_rng(seed).permutation(left)[:n]
        sample, among = ([state.items.ids[item] for item in each] for each in (drawn, population))
        whole = len(among) == len(state.items.kept())
        question = batch.question_name if len(questions) == 1 else None
        batch.add(events.StartAudit(sample, n, seed, None if whole else among, question))
    return sample


def population_for(questions: Sequence[QuestionState], only: ItemIds | None) -> Codes:
    """Return the items that an audit can be about, or say that there are none."""
    population = np.flatnonzero(np.any([has_label(each) for each in questions], axis=0))
    if only is not None:
        chosen = item_codes(questions[0].project, only)
        population = np.intersect1d(population, chosen).astype(np.intp)
    if not len(population):
        which = "No item has a label" if only is None else "None of these items has a label"
        raise InputError(f"{which} yet, so there is nothing to audit.")
    return population


def end_audit(session: Session) -> None:
    with session.writing() as batch:
        for question in batch.questions:
            if question.audits.is_started and not question.audits.ended:
                batch.about(question).add(events.EndAudit())


def record_audit(session: Session, item_id: Id, label: object, worker: Id | None) -> None:
    worker = None if worker is None else as_id(worker, "worker")
    with session.writing() as batch:
        item = batch.state.items.code(item_id)
        for question, answer in read_labels(batch, label).items():
            if not is_drawn(question, item):
                raise _not_drawn(question, item_id)
            stage_answer(batch, question, item, answer, worker)


def stage_answer(
    batch: Batch, question: QuestionState, item: int, label: Label | None, worker: Id | None
) -> None:
    """Add an audit answer, or with no label a skip, unless the item has just that."""
    saved = item in question.audits.answers and answer_on(question, item) == label
    if not saved or (label is not None and item not in question.gold):
        batch.about(question).add(events.AuditAnswer(question.items.ids[item], label, worker))


def stage_withdrawal(batch: Batch, question: QuestionState, item: int) -> Callable[[Batch], None]:
    """Withdraw an audit answer, and any decision of review under it. Return the way back."""
    name, own = question.items.ids[item], batch.about(question)
    label, worker = answer_on(question, item), question.audits.auditors[item]
    own.add(events.ClearAudit(name))
    replaced = question.audits.replaced.get(item)
    if replaced and replaced.reviewed and question.gold_source(item) == "audit":
        own.add(events.ClearGold(name))

    def back(later: Batch) -> None:
        now = later.state.questions[question.position]
        if item not in now.audits.answers:
            stage_answer(later, now, item, None if label is None else now.checked(label), worker)

    return back


def answer_on(question: QuestionState, item: int) -> Label | None:
    """Return the audit's answer on an item. A skip is None too."""
    label = question.audits.answers.get(item, NONE)
    return None if label == NONE else question.label_of(label)


def is_drawn(question: QuestionState, item: int) -> bool:
    """Whether the audit takes an answer on an item.

    With a goal it takes one on what was drawn for another question too. That mends the label, and
    is no part of this question's proof.
    """
    audits = question.audits
    sharing = question.project.questions if audits.by_goal else [question]
    by_goal = any(item in each.audits.goal_audit.place for each in sharing)
    return by_goal or any(item in draw.sample for draw in audits.draws)


def pending(question: QuestionState) -> list[int]:
    """Return the items that the latest audit waits for, in the order of their draw."""
    audits = question.audits
    is_over = audits.ended or (audits.by_goal and audits.goal_audit.is_shown)
    return [] if is_over else audits.unanswered(question.items.removed)


def has_label(question: QuestionState) -> Mask:
    """Return whether each item has a label to export."""
    answers = question.coded_answers()
    labelled: Mask = question.gold_codes() != NONE
    labelled[answers.item[question.project.vote_groups()[answers.worker] != NONE]] = True
    return labelled


def _seen(question: QuestionState) -> set[int]:
    return set(question.audits.answers)


def _drawn_already(
    questions: Sequence[QuestionState], population: Codes, n: int, seed: int | None
) -> Draw | None:
    """Return the draw that this call made before, as when its cell is run again."""
    first, *others = (question.audits.draws for question in questions)
    unfinished = any(pending(each) and not each.audits.by_goal for each in questions)
    for draw in first if seed is not None else first[-1:] * unfinished:
        same = (draw.n, draw.seed) == (n, seed) and np.array_equal(draw.population, population)
        if same and all(draw in draws for draws in others):
            return draw
    return None


def _not_drawn(question: QuestionState, item_id: Id) -> InputError:
    of = f" of the question {question.name!r}" * (len(question.project.questions) > 1)
    if not question.audits.is_started:
        return InputError(f"No audit{of} has been started. Draw its sample with start_audit().")
    return InputError(
        f"The item {item_id!r} is not in the audit's sample{of}, which must stay random. To pin it "
        "all the same, use set_gold."
    )
