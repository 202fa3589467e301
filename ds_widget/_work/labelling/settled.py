"""An item that was settled after a worker answered it. Its gold stands, whatever they answer."""

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.mirroring import words_as_shown
from ds_widget._state.project_state import QuestionState
from ds_widget._work.labelling.card_backend import Receipt


class Resettled(Receipt, kw_only=True):
    """Gold that was changed to a worker's answers."""

    before: dict[int, tuple[Label, bool]]  # by question: the gold, and whether review had set it
    after: dict[int, Label]


def settled_after(questions: list[QuestionState], key: int, worker: Id) -> list[QuestionState]:
    """Return the questions whose gold on an item came after the worker's first answer to it.

    Gold that came before may be a check on them, so they are not told of it.
    """
    found = []
    for question in questions:
        table, code = question.answers, question.workers.find(worker)
        if key in question.gold and code is not None and key in table.current[code]:
            first = min(table.id[r] for r in table.standing_on([key]) if table.worker[r] == code)
            if question.gold_source(key) == "audit" or question.gold_events.get(key, 0) > first:
                found.append(question)
    return found


def gold_in_words(questions: list[QuestionState], key: int, mirrored: bool | None) -> str:
    return ", ".join(
        f"“{words_as_shown(q, q.label_of(q.gold[key]), key, mirrored)}”"
        + f" for {q.name}" * (len(q.project.questions) > 1)
        for q in questions
    )


def stage_resettling(batch: Batch, key: int, labels: dict[QuestionState, Label]) -> Resettled:
    """Change an item's gold to some labels."""
    before = {q.position: (q.label_of(q.gold[key]), key in q.reviewed) for q in labels}
    for question, label in labels.items():
        batch.about(question).add(events.SetGold(question.items.ids[key], label, reviewed=True))
    after = {question.position: label for question, label in labels.items()}
    return Resettled(key, batch.state.seq + len(batch), before=before, after=after)


def stage_undo(batch: Batch, receipt: Resettled) -> None:
    """Put the earlier gold back, unless somebody has decided again since."""
    for position, (label, reviewed) in receipt.before.items():
        question = batch.state.questions[position]
        if question.gold.get(receipt.key) == question.code_of(receipt.after[position]):
            item = question.items.ids[receipt.key]
            batch.about(question).add(
                events.SetGold(item, question.checked(label, receipt.key), reviewed)
            )
