"""The project as one redraw sees it. Each table is made when a panel first asks for it."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ds_widget._aggregate.agreement.tables import Agreement
from ds_widget._base.ids import Id
from ds_widget._jupyter.panels.colours import worker_colours
from ds_widget._jupyter.panels.crowd import Worker, WorkerFilter, choose, read_workers
from ds_widget._model.audit.quality import Quality
from ds_widget._views.dashboard.project_queries import ProjectQueries
from ds_widget._work.audit.class_shares import shares_of
from ds_widget._work.audit.quality import quality_of
from ds_widget._work.labelling.choosing import budget_left


@dataclass(frozen=True)
class PanelSelection:
    """What the user has selected, and which workers they want to see."""

    question: str
    worker: Id | None
    item: Id | None
    cell: tuple[Id, Id] | None
    remembered: tuple[Id, ...]  # the workers who were selected last
    filter: WorkerFilter
    card_worker: Id | None  # beside a card: whose it is,
    card_remaining: int  # and how many items it has to go


class Snapshot:
    """What the panels of one redraw share, so that each table is made once.

    It is about the selected question, wherever it does not say otherwise.
    """

    def __init__(
        self, project: ProjectQueries, selection: PanelSelection, most_workers: int
    ) -> None:
        self.project, self.selection, self.most_workers = project, selection, most_workers
        self.queries = project.questions[selection.question]
        self.kind = project.kinds[selection.question]
        self.terms = self.kind.terms
        self.several = len(project.questions) > 1
        self._crowds: dict[str, dict[Id, Worker]] = {}
        with project.session.reading() as state:
            self.stamp = project.stamp()
            self.policy, self.earlier_policy = state.policy, state.earlier_policy
            # The answers of excluded workers were paid for too.
            self.budget_left = max(budget_left(project.session), 0)
            self.overall_progress, self.progress_by_question = project.progress()
        self.progress = self.progress_by_question[selection.question]

    def crowd_on(self, question: str) -> dict[Id, Worker]:
        """Return the workers as one of the questions rates them."""
        if question not in self._crowds:
            queries, kind = self.project.questions[question], self.project.kinds[question]
            table = queries.live.workers()
            self._crowds[question] = read_workers(table, queries.colleagues(), kind)
        return self._crowds[question]

    @cached_property
    def agreement(self) -> Agreement:
        """The answers that count, to be measured for agreement."""
        return self.queries.overall_agreement()

    @cached_property
    def quality(self) -> Quality:
        """The accuracy of the labels, and how it is known."""
        return quality_of(self.queries.session, live=True)

    @cached_property
    def shares(self) -> pd.DataFrame | None:
        """Each class's true share, once an audit says something of that."""
        found = shares_of(self.queries.session, live=True) if self.quality.is_audited else None
        return found if found is not None and found["share_low"].notna().any() else None

    @property
    def checked(self) -> bool:
        """Whether enough answers have been checked for the model's probabilities to be stated."""
        return not math.isnan(self.progress["expected_accuracy"])

    @property
    def crowd(self) -> dict[Id, Worker]:
        return self.crowd_on(self.selection.question)

    @cached_property
    def voters(self) -> list[Worker]:
        """The workers whose answers count."""
        return [w for w in self.crowd.values() if w.n_annotations and not w.excluded]

    @cached_property
    def card_worker(self) -> Worker | None:
        name = self.selection.card_worker
        return None if name is None else self.crowd.get(self.queries.present_name(name))

    @property
    def alone(self) -> bool:
        """Whether there is at most one worker, a person. The one at the card always counts."""
        if self.selection.card_worker is not None:
            return all(worker is self.card_worker for worker in self.voters)
        return len(self.voters) <= 1 and not any(worker.model for worker in self.voters)

    @property
    def may_go_solo(self) -> bool:
        """Whether there is exactly one worker, a person. All questions share the policy."""
        if self.several and self.project.count_voters() > len(self.voters):
            return False
        return self.alone and (bool(self.voters) or self.selection.card_worker is not None)

    @cached_property
    def shown(self) -> list[Worker]:
        """The few workers whom the charts show, in the order of the list."""
        selection = self.selection
        remembered = selection.remembered if selection.filter == WorkerFilter() else ()
        kept = selection.worker, self.card_worker and self.card_worker.id, *remembered
        chosen = [worker for worker in kept if worker is not None and worker in self.crowd]
        ids = choose(self.crowd, self.most_workers, chosen, selection.filter)
        arrivals = self.queries.arrivals(ids)
        precedence = sorted(ids, key=lambda worker: (worker not in chosen, arrivals[worker]))
        colours = worker_colours(self.queries.session.project, {w: arrivals[w] for w in precedence})
        return [self.crowd[worker]._replace(colour=colours[worker]) for worker in ids]

    @cached_property
    def subject(self) -> Worker | None:
        """The selected worker; until there is one, the one most worth a look."""

        def interest(worker: Worker) -> tuple[bool, bool, bool, bool, float]:
            selected, worse = worker.id == self.selection.worker, -worker.accuracy
            return selected, worker.assessed, not worker.excluded, bool(worker.concerns), worse

        return max(self.shown, key=interest, default=None)

    @cached_property
    def confusion(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The subject's confusion matrix, and its counts of items."""
        assert self.subject
        return self.queries.confusion(self.subject.id)

    @cached_property
    def flag_sentences(self) -> dict[Id, dict[str, str]]:
        return self.queries.flag_sentences()

    @cached_property
    def any_assessed(self) -> bool:
        return any(worker.assessed for worker in self.crowd.values())

    @property
    def why_no_workers(self) -> str | None:
        if self.shown:
            return None
        if not self.crowd:
            return "No labels yet. Workers appear here with their first one."
        if search := self.selection.filter.search.strip():
            return f"No worker's name has “{search}” in it."
        return "No worker is flagged or excluded."

    def worker(self, name: Id) -> Worker | None:
        """Return a worker, with a colour if the charts show them. None if they just joined."""
        return next((worker for worker in self.shown if worker.id == name), self.crowd.get(name))
