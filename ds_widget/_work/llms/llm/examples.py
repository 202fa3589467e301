"""Settled items that a model is shown with their answers."""

from itertools import chain, zip_longest
from typing import Any

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._kinds.replies import as_json
from ds_widget._state.content import unpack
from ds_widget._state.session import Session
from ds_widget._work.items.preparing import item_codes
from ds_widget._work.llms.llm.messages import (
    parts_of,
    shown_item,
    text_part,
    user_message,
)
from ds_widget._work.llms.schema import form_of
from ds_widget._work.llms.supply import gold_in_order
from ds_widget._work.llms.versions import prompts_of


def chosen_examples(session: Session, wanted: int | list[Id], worker: Id | None) -> list[int]:
    """Return the named items, or so many with each label in turn. Only while the lock is held."""
    if not wanted:
        return []
    state, questions = session.project.state, session.question_states()
    settled = [item for item in gold_in_order(session) if all(item in q.gold for q in questions)]
    if isinstance(wanted, list):
        items = item_codes(state, wanted)
        if unsettled := [state.items.ids[item] for item in items if item not in settled]:
            raise InputError(f"An example must be settled, and {listing(unsettled)} is not.")
        return items
    if wanted > len(settled):
        raise InputError(f"There are {len(settled)} settled items, too few for {wanted} examples.")
    # A version keeps its examples as more items are settled.
    for prompt in [] if worker is None else prompts_of(state, worker)[-1:]:
        if len(prompt.examples) == wanted and set(prompt.examples) <= set(settled):
            return list(prompt.examples)
    # The last in that order are the least missed in a comparison, and were the most disputed.
    by_label: dict[int, list[int]] = {}
    for item in reversed(settled):
        by_label.setdefault(questions[0].gold[item], []).append(item)
    in_turn = chain.from_iterable(zip_longest(*by_label.values()))
    return [item for item in in_turn if item is not None][:wanted]


def example_messages(session: Session, items: list[int]) -> list[dict[str, Any]]:
    """Return the turns that show some examples. Only while the lock is held.

    They are not written as the model's own replies, which would teach it to give no reasons.
    """
    if not items:
        return []
    state, questions = session.project.state, session.question_states()
    fields = form_of(questions).fields
    parts = [text_part("First, some examples. Do not label these.")]
    for n, item in enumerate(items, 1):
        content = unpack(state.shown_content(item))
        answer = {
            field.key: field.question.written(question.label_of(question.gold[item]), content)
            for field, question in zip(fields, questions, strict=True)
        }
        parts += [text_part(f"# Example {n}"), *parts_of(shown_item(session, item))]
        parts.append(text_part(f"The right answer: {as_json(answer)}"))
    return [user_message(parts), {"role": "assistant", "content": "I am ready for the item."}]
