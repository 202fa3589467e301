"""Whether each model could stand in for a person."""

from dataclasses import replace

from ds_widget._aggregate.model_comparison import TOO_EARLY, WORSE, Comparison
from ds_widget._base.ids import Id
from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._work.llms.comparing import comparisons
from ds_widget._work.setup.editing import set_policy

_MOST_MODELS, _MOST_CLASSES = 12, 4
_APART = 0.21  # of a row: each stroke is level with its line of text
_PEOPLE = "rgba(140, 140, 140, 0.7)"
_MARK = 0.006  # half the width of the mark at the people's agreement


class ModelsPanel(Panel):
    shows_estimates = False

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "models")
        self.add_class("dsw-wide")
        self.rows = RowChart(self, "Agreement with people", height=42, stroke_width=7)
        self.set_content(self.rows.figure)

    def draw(self, now: Snapshot) -> str | None:
        with now.queries.session.reading_question() as state:
            found, classes = comparisons(state), list(state.classes.ids)
        shown = dict(list(found.items())[:_MOST_MODELS])
        hint = "On random items: a model's agreement with people (95% interval), and a person's."
        self.set_heading("Models beside people", _offer(found, now), hint=hint)
        self.rows.show([_row(name, each, now) for name, each in shown.items()])
        notes = [note for name, each in shown.items() for note in _notes(name, each, classes)]
        if len(found) > len(shown):
            notes.append(div("hint", f"And {count(len(found) - len(shown), 'more model')}."))
        self.text.foot = notes
        if not found:
            return "No worker is a model."
        if not any(each.n_compared for each in found.values()):
            self.text.foot = []
            return "This shows once two people have answered some of the same random items."
        return None

    def on_check(self, n_items: int) -> None:
        """Have two people answer so many random items in all."""
        with self.context.session.reading() as state:
            policy = state.policy
        set_policy(self.context.session, replace(policy, model_checks=n_items))


def _offer(found: dict[Id, Comparison], now: Snapshot) -> Node | None:
    """Offer to enlarge the sample, if a model needs more than is being served already."""
    wanted = [c.n_compared + c.more_items for c in found.values() if c.more_items and c.n_compared]
    size = min(*wanted, now.progress["items"]) if wanted else 0
    if size <= now.policy.model_checks or now.policy.max_labels < 2:
        return None
    tip = "Cards will serve these first, to two people each."
    return button("action", ("check", int(size)), f"Check on {size:,} items", title=tip)


def _row(name: Id, found: Comparison, now: Snapshot) -> Row:
    worker = now.worker(name)
    verdict = span("badge" + " flag" * (found.verdict == WORSE), found.verdict)
    figures = {"model": found.agreement, "person": found.people_agreement}
    people, colour = found.people_agreement, (worker and worker.colour) or _PEOPLE
    strokes = [
        Stroke(found.low, found.high, colour, _APART),
        Stroke(people - _MARK, people + _MARK, _PEOPLE, -_APART),
    ]
    return Row(
        pick=("worker", name),
        selected=name == now.selection.worker,
        tooltip=f"{name}: compared on {count(found.n_compared, 'item')}",
        left=[worker.name() if worker else str(name), verdict],
        right=[
            span("", span("hint", f"{n} "), span("value", percent(f))) for n, f in figures.items()
        ],
        strokes=strokes if found.n_compared else [],
    )


def _notes(name: Id, found: Comparison, classes: list[Id]) -> list[Node]:
    notes = []
    if found.verdict == TOO_EARLY:
        more = count(2 * found.more_items, "more answer")
        notes.append(f"{name}: a verdict would take about {more} by people.")
    if weak := found.weak_classes[:_MOST_CLASSES]:
        each = (f"“{classes[c.code]}” {percent(c.model)} against {percent(c.people)}" for c in weak)
        notes.append(f"{name} finds less often than a second person: {', '.join(each)}.")
    return [div("hint", note, dir="auto") for note in notes]
