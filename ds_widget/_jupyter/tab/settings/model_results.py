"""What the models' section shows of a preview, a run and the versions that were tried."""

from collections.abc import Iterable

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels.markup import Node, div, tag
from ds_widget._jupyter.tab.form import action, problem
from ds_widget._state.session import Session
from ds_widget._views.card.previews import preview_of
from ds_widget._work.llms import ModelRun
from ds_widget._work.llms.comparing_versions import Score, model_mistakes, scores

_MOST_MISTAKES = 50
_SAMPLES = {
    "yes": "The settled items are a fair sample of all.",
    "no": "Some settled items were picked for their disputes, so these figures run low.",
    "unknown": "These figures hold for all items only if the settled ones are a random sample.",
}


def preview_part(session: Session, answers: pd.DataFrame) -> Node:
    """Return a preview's answers. Where all failed for one reason, that is said once."""
    problems = set(answers["problem"])
    if len(problems) == 1 and None not in problems:
        return problem(problems.pop())
    rows = [
        (_text_of(session, item), trouble or _in_words(label), note or "")
        for item, label, note, trouble in answers.to_numpy()
    ]
    saved = div("hint", "Nothing was saved.")
    return div("part", _table(("Item", "Answer", "Its reason"), rows), saved)


def run_part(run: ModelRun) -> Node:
    told = f"It answered {count(run.labelled, 'item')}."
    if run.input_tokens:
        told += f" That took {run.input_tokens:,} tokens in and {run.output_tokens:,} out."
    if not len(run.failures):
        told += " Next, an audit on the Dashboard shows how many of the labels are right."
        return div("done", told if run.labelled else "No item is left for it.", role="status")
    failed = f"It failed on {count(len(run.failures), 'item')}: {run.failures['problem'].iloc[-1]}"
    return div("part", div("done", told) if run.labelled else None, problem(failed))


def versions_part(session: Session) -> Node | None:
    """Return each version's score on the settled items of the session's one question."""
    with session.reading_question() as state:
        found = {name: score for name, score in scores(state).items() if score.n_gold}
    if not found:
        return None
    lines = [_version(name, score) for name, score in found.items()]
    titles = ("Version", "Right (95% interval)", "Beside the best", "")
    fairness = dict.fromkeys(_SAMPLES[each.fair_sample or "yes"] for each in found.values())
    head = div("line label", *(div("", title) for title in titles))
    return div("part", div("lines version-lines", head, *lines), div("hint", " ".join(fairness)))


def mistakes_part(session: Session, worker: Id) -> Node:
    wrong = model_mistakes(session, worker)
    rows = [
        (
            _text_of(session, item),
            _in_words(row["gold"]),
            _in_words(row["label"]),
            row["note"] or "",
        )
        for item, row in wrong.head(_MOST_MISTAKES).iterrows()
    ]
    shown = f" These are the first {_MOST_MISTAKES}." * (len(wrong) > _MOST_MISTAKES)
    title = div("label", f"{worker} is wrong on {count(len(wrong), 'settled item')}.{shown}")
    table = _table(("Item", "Settled as", "Its answer", "Its reason"), rows)
    return div("part", title, table if rows else None)


def _version(name: Id, score: Score) -> Node:
    right, low, high = map(percent, score.accuracy)
    gap, least, most = (f"{100 * each:+.0f}" for each in score.difference)
    is_known = not any(map(pd.isna, score.difference))
    beside = f"{gap} points ({least} to {most})" if is_known else "No items in common"
    return div(
        "line",
        div("", div("value cut", str(name)), div("hint", "At work" if score.at_work else "Tried")),
        div("", f"{right} of {score.n_gold:,} ({low} to {high})"),
        div("", "The best" if score.is_best else beside),
        action("Mistakes", "mistakes", name, aria_label=f"Mistakes of {name}"),
    )


def _table(titles: Iterable[str], rows: Iterable[Iterable[str]]) -> Node:
    def line(element: str, texts: Iterable[str]) -> Node:
        return tag("tr", "", *(tag(element, "", text[:300], dir="auto") for text in texts))

    body = tag("tbody", "", *(line("td", row) for row in rows))
    return div("preview", tag("table", "", tag("thead", "", line("th", titles)), body))


def _text_of(session: Session, item: object) -> str:
    with session.reading() as state:
        name = state.items.name(item)
        return preview_of(session, name).text or str(name)


def _in_words(label: object) -> str:
    if isinstance(label, dict):
        return "; ".join(f"{name}: {_in_words(own)}" for name, own in label.items())
    return ", ".join(map(_in_words, label)) or "none" if isinstance(label, tuple) else str(label)
