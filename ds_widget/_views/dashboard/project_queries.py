"""What the widgets read of all of a project's questions at once."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from ds_widget._aggregate.tables import several
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.records import Annotation
from ds_widget._state.session import Session
from ds_widget._views.dashboard.queries import DashboardQueries, annotation_at
from ds_widget._work.results.estimate_tables import QuestionTables


class Stamp(NamedTuple):
    """Changes whenever anything that the panels show may have."""

    version: int
    revision: int  # of the fits that the live models rest on
    updating: bool  # one of those fits lacks the latest answers


class ProjectQueries:
    """Read-only and thread-safe. `questions` holds each question's own queries, by its name."""

    def __init__(self, session: Session) -> None:
        self.session = session
        with session.reading():
            self.kinds = {q.name: type(q.kind) for q in session.question_states()}
        self.questions = {name: DashboardQueries(s) for name, s in session.questions().items()}

    def check_question(self, name: object) -> str:
        """Return the name of a question, or raise an `InputError` that says why it is none."""
        if not isinstance(name, str) or name not in self.questions:
            raise InputError(
                f"There is no question {name!r} here. Choose from {listing(self.questions)}."
                f"{did_you_mean(name, self.questions)}"
            )
        return name

    def stamp(self) -> Stamp:
        with self.session.reading() as state:
            return Stamp(state.seq, self.session.revision(), self.session.updating())

    def progress(self) -> tuple[pd.Series, dict[str, pd.Series]]:
        """Return the live `progress()` of the whole, and that of each question."""
        with self.session.reading():
            each = {
                n: QuestionTables(q.session, True).progress() for n, q in self.questions.items()
            }
        return several.progress([*each.values()]), {name: p.figures for name, p in each.items()}

    def count_voters(self) -> int:
        """Count the workers who have an answer that counts, on any question."""
        with self.session.reading() as state:
            tables = [question.answers for question in state.questions]
            active = {code for t in tables for code, own in enumerate(t.current) if own}
            return len(active - state.excluded)

    def annotations_after(self, version: int) -> tuple[list[Annotation], int]:
        """Return what `record` gave for the answers since `version`, and the version now."""
        groups = defaultdict[int, dict[str, Annotation]](dict)
        with self.session.reading() as state:
            for question in self.session.question_states():
                ids = question.answers.id
                for row in range(bisect_right(ids, version), len(ids)):
                    first = state.saved_together.get(ids[row], [ids[row]])[0]
                    groups[first][question.name] = annotation_at(question, row)
            version = state.seq
        return [self._joined(groups[first]) for first in sorted(groups)], version

    def _joined(self, answers: dict[str, Annotation]) -> Annotation:
        first = min(answers.values(), key=lambda answer: answer.id)
        labels: dict[str, Any] = {name: answer.label for name, answer in answers.items()}
        return first if len(self.questions) == 1 else replace(first, label=labels)
