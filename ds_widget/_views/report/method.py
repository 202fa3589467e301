"""The paragraph on method and figures, for a paper or a data card."""

from collections import Counter
from collections.abc import Iterator
from math import isnan

import numpy as np

from ds_widget._base.errors import listing
from ds_widget._base.records import Status
from ds_widget._base.wording import coefficient, count, done_when, percent
from ds_widget._model.answers import NONE
from ds_widget._model.audit.quality import Quality, ends
from ds_widget._model.live import LiveModel
from ds_widget._state.audits import GoldSource
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session

MOST_NAMED = 8  # models
_GOLD: dict[GoldSource, str] = {
    "given": "given as known",
    "review": "settled in review",
    "audit": "set by the audit",
}


def method_paragraph(session: Session, quality: Quality, alpha: float) -> str:
    """Describe how one question's labels were made, and what is known of their accuracy."""
    model = session.full_fit().model
    with session.reading_question() as state:
        if not quality.n_items:
            about = f" for the question “{state.name}”" * (len(state.project.questions) > 1)
            return f"No item has been labelled{about} yet."
        sentences = [
            *_who(state, model),
            *_how(state, model),
            *_gold(state),
            *_agreement(state, model, alpha),
            *(_audited if quality.is_audited else _not_audited)(state, quality),
        ]
    return " ".join(sentences)


def _who(state: QuestionState, model: LiveModel) -> Iterator[str]:
    n_items, n_labelled = len(state.items.kept()), _count_labelled(model)
    items = count(n_items, "item")
    items = items if n_labelled == n_items else f"{n_labelled:,} of {items}"
    about = f"For the question “{state.name}”, " * (len(state.project.questions) > 1)
    task = state.kind.terms.task.format(len(state.classes))
    yield f"{about}{items} {_were(n_labelled)} {task}, using ds_widget."

    given, team = model.reliability().n_labels, model.team
    people, models = (np.flatnonzero(kind & (given > 0)) for kind in (team.people, team.models))
    parts = []
    if len(people):
        who = "One person" if len(people) == 1 else f"{len(people):,} people"
        parts.append(f"{who} gave {count(int(given[people].sum()), 'answer')}")
    if len(models):
        names = listing([state.workers.ids[code] for code in models], MOST_NAMED)
        answers = count(int(given[models].sum()), "answer")
        parts.append(f"{count(len(models), 'model')} ({names}) gave {answers}")
    if parts:
        each = model.n_labels[model.n_labels > 0].mean()
        average = f", an average of {each:.1f} for each answered item" * bool(each > 1)
        yield f"{' and '.join(parts)}{average}."
    n_unseen = int(np.count_nonzero(model.votes.has_model & (model.votes.n_people == 0)))
    if n_unseen and len(people):
        yield f"{count(n_unseen, 'item')} {_were(n_unseen)} answered by models alone."
    if n_excluded := np.count_nonzero(given[~team.people & ~team.models]):
        yield f"The answers of {count(int(n_excluded), 'further worker')} were excluded."


def _how(state: QuestionState, model: LiveModel) -> Iterator[str]:
    votes, policy = model.votes, model.policy
    if not votes.n_labels.any():
        return
    if votes.n_labels.max() == 1:
        yield "No item had a second answer."
    elif votes.n_people.any():
        prior = ", with the models' answers as a prior" * bool(votes.has_model.any())
        yield f"The answers were combined by {state.kind.terms.model}{prior}."
    else:
        yield "The models' answers were combined by a weighted vote."
    if (learnt := model.content) and learnt.counts:
        yield "A classifier of the items' content, trained on the other items, was a further prior."
    n_open = np.isin(model.status, [Status.OPEN, Status.CONTESTED]).sum()
    if policy.is_solo and votes.n_people.any():
        yield "One person's answer finished an item."
    elif not policy.is_solo:
        kept = state.kind.results.target_of(policy)
        yield f"The rule for finishing an item was that {done_when(policy, kept)}."
    if n_open:
        verb = "keeps its" if n_open == 1 else "keep their"
        yield f"{count(n_open, 'item')} {_were(n_open)} not finished, and {verb} likeliest label."


def _gold(state: QuestionState) -> Iterator[str]:
    sources = Counter(state.gold_source(item) for item in state.gold.keys() - state.items.removed)
    if parts := [f"{sources[name]:,} {how}" for name, how in _GOLD.items() if sources[name]]:
        yield f"Some labels are fixed as gold: {', '.join(parts)}."
    if n := state.count_reviewed_then_audited():
        yield f"Of those set by the audit, {n:,} had been settled in review before."


def _agreement(state: QuestionState, model: LiveModel, alpha: float) -> Iterator[str]:
    if not isnan(alpha):
        among = ", models included," * bool(model.votes.has_model.any())
        name = state.kind.terms.alpha
        yield f"Agreement between workers{among} was {coefficient(alpha)} (Krippendorff's {name})."


def _not_audited(state: QuestionState, quality: Quality) -> Iterator[str]:
    if quality.basis == "none":
        yield "The labels have not been audited, and their accuracy is not known."
        return
    yield (
        "The labels have not been audited. The agreement between answers suggests that "
        f"{ends(quality.accuracy)} are {state.kind.terms.right}. That is no measurement: it cannot "
        "show mistakes that workers share."
    )


def _audited(state: QuestionState, quality: Quality) -> Iterator[str]:
    n, audits = quality.n_audited, state.audits
    if quality.goal:
        yield quality.source()
        yield (
            "The bound takes the audit's answers as true. It comes from a betting test on the "
            "draws' known chances, which holds at any stopping time and assumes nothing of the "
            "workers."
        )
        yield from _auditors(state)
        yield from quality.caveats()
        return
    drawn = "at random" if len(audits.draws) == 1 else f"in {len(audits.draws)} random samples"
    yield (
        f"In a blind audit, {n:,} of {count(quality.n_items, 'labelled item')}, drawn {drawn}, "
        f"{_were(n)} labelled again, which corrected {count(quality.n_corrected, 'label')}."
    )
    yield from _auditors(state)
    if n == quality.n_items:
        yield "The audit's answers are those items' final labels."
        yield from quality.caveats()
        return
    near = quality.within_one
    also = f", and {percent(near.estimate, 1)} ({ends(near, 1)}) within one step" if near else ""
    yield (
        f"Taking the audit's answers as true, an estimated {percent(quality.accuracy.estimate, 1)} "
        f"of all {quality.n_items:,} final labels are {state.kind.terms.right} (95% credible "
        f"interval {ends(quality.accuracy, 1)}){also}, by a Bayesian logistic regression of the "
        "audit's results on the model's probabilities."
    )
    yield from quality.caveats()


def _auditors(state: QuestionState) -> Iterator[str]:
    auditors = state.audits.auditors.values()
    names = {state.workers.find(name) for name in auditors if name is not None}
    if names & state.project.models:
        yield "A model gave audit answers."
    if any(code is not None and state.answers.current[code] for code in names):
        yield "An auditor was also one of the workers."


def _count_labelled(model: LiveModel) -> int:
    return int(np.count_nonzero((model.n_labels > 0) | (model.gold != NONE)))


def _were(n: int | np.integer) -> str:
    return "was" if n == 1 else "were"
