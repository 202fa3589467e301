"""The ranking of the systems behind a project's pairs."""

import pandas as pd

from ds_widget._state.answer_facts import facts_of
from ds_widget._state.batch import only_question
from ds_widget._state.estimates import results_of
from ds_widget._state.session import Session


def ranking(session: Session) -> tuple[pd.DataFrame, list[str]]:
    """Return the table and its notices. Of several questions, the one that ranks is meant."""
    with session.reading():
        asked = session.question_states()
        ranked = [question for question in asked if "ranking" in question.kind.results.views]
        question = only_question(ranked or asked[:1])
        results, facts = results_of(question), facts_of(question)
    return results.ranking(facts)
