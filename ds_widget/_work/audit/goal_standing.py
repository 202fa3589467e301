"""Where an audit with a goal stands: what its draws show of the labels as they are now."""

from dataclasses import dataclass
from math import floor

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._base.questions import Label
from ds_widget._model.answers import NONE, Codes, Mask
from ds_widget._model.audit.proof import EVIDENCE, Bets, most_wrong
from ds_widget._model.live import LiveModel
from ds_widget._state.estimates import consensus_of
from ds_widget._state.project_state import QuestionState


@dataclass(frozen=True)
class Standing:
    """Safe to read without the lock. The last four are about the items with no audit answer."""

    bets: Bets
    inside: Mask  # (items,) those that have a label, and that the audit is about
    n_overruled: int  # audited items whose label is not the audit's answer
    n_skipped: int
    items: Codes
    labels: list[Label]  # coded
    since: Codes  # as in `Bets`; past the last draw if the label is new, or was skipped
    is_free: Mask  # it can still be drawn

    @property
    def n_items(self) -> int:
        return int(self.inside.sum())

    @property
    def n_checked(self) -> int:
        return self.n_items - len(self.items) + self.n_skipped

    @lazy
    def at_least(self) -> float:
        """The share of the labels that are right, with 95% confidence."""
        n_wrong = self.n_overruled + most_wrong(self.bets, self.since)
        return (self.n_items - n_wrong) / max(self.n_items, 1)

    def n_allowed(self, goal: float) -> int:
        """Return how many wrong labels a goal leaves room for, beside those that count as wrong."""
        return floor((1 - goal) * self.n_items + 1e-9) - self.n_overruled - self.n_skipped

    def lacking(self, goal: float) -> float:
        """Return the evidence that is still needed for a goal."""
        n_wrong = self.n_allowed(goal) + self.n_skipped + 1
        return EVIDENCE - self.bets.log_fortune(np.sort(self.since)[::-1][:n_wrong])


def standing_of(state: QuestionState, model: LiveModel) -> Standing:
    """Hold a question's draws against a model's labels. Only while the lock is held."""
    run, answers = state.audits.goal_audit, state.audits.answers
    codes, known = consensus_of(state, model)
    inside = codes != NONE
    inside[list(state.items.removed)] = False
    if run.only is not None:
        inside &= np.isin(np.arange(len(inside)), run.only)
    audited = np.full(len(inside), NONE)
    audited[list(answers)] = list(answers.values())
    items = np.flatnonzero(inside & (audited == NONE))
    labels, edition = (
        [known[code] for code in codes[items].tolist()],
        state.project.contents.edition,
    )

    def since(item: int, label: Label) -> int:
        noted = run.noted.get(item)
        if noted is None or item in answers or noted[:2] != (label, edition(item)):
            return len(run.place)
        return noted.since

    return Standing(
        bets_of(state),
        inside,
        n_overruled=int((inside & (audited != NONE) & (audited != codes)).sum()),
        n_skipped=int(np.isin(items, list(answers)).sum()),
        items=items,
        labels=labels,
        since=np.array(list(map(since, items.tolist(), labels)), np.intp),
        is_free=~np.isin(items, [*run.place, *answers]),
    )


def bets_of(state: QuestionState) -> Bets:
    """Return the draws, with what their answers say of the labels that were at stake."""
    run, answers, removed = state.audits.goal_audit, state.audits.answers, state.items.removed
    found = [answers.get(item, NONE) for item in run.place]
    noted = [run.noted[item] for item in run.place]
    pairs = zip(found, noted, strict=True)
    waiting = (at for item, at in run.place.items() if item not in answers and item not in removed)
    return Bets(
        np.array(run.chances),
        np.array(run.stakes),
        since=np.array([each.since for each in noted], np.intp),
        wrong=np.array([c == NONE or state.book.coded[c] != each.coded for c, each in pairs], bool),
        known=np.array(found, np.intp) != NONE,
        n_settled=next(waiting, len(found)),
    )
