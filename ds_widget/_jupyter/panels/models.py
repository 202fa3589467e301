"""How each model does on the gold, and whether it could stand in for a person."""

from dataclasses import replace

from ds_widget._aggregate.model_comparison import TOO_EARLY, WORSE, Comparison
from ds_widget._base.ids import Id
from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._jupyter.panels.versions import item_list, list_heading, sample_note, version_row
from ds_widget._work.llms.comparing import comparisons
from ds_widget._work.llms.comparing_versions import Score, model_mistakes, scores
from ds_widget._work.setup.editing import set_policy

_MOST_MODELS, _MOST_CLASSES = 12, 4
_AT_ONCE = 20  # items in the list
_VIEWS = {"gold": "On the gold", "people": "Beside people"}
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
        self._view: str | None = None  # until the user chooses
        self._listed: list[Id] = []  # a version, and perhaps one to set against it
        self._length = _AT_ONCE

    def draw(self, now: Snapshot) -> str | None:
        with now.queries.session.reading_question() as state:
            found, classes = comparisons(state), list(state.classes.ids)
            scored = {name: score for name, score in scores(state).items() if score.n_gold}
            is_tried = bool(state.trials.by_worker)
        has_pairs = any(each.n_compared for each in found.values())
        view = self._view or ("people" if has_pairs and not is_tried else "gold")
        switch = _switch(view) if scored and found else None
        if scored and (view == "gold" or not found):
            self._draw_on_gold(scored, switch, now)
            return None
        return self._draw_beside_people(found, classes, switch, now)

    def on_view(self, view: str) -> None:
        self._view = view

    def on_version(self, name: Id) -> None:
        """List a version's mistakes. A second click closes the list."""
        self._listed, self._length = [] if self._listed[:1] == [name] else [name], _AT_ONCE

    def on_rival(self, name: Id) -> None:
        self._listed[1:], self._length = [] if self._listed[1:] == [name] else [name], _AT_ONCE

    def on_more(self) -> None:
        self._length *= 2

    def _draw_on_gold(self, scored: dict[Id, Score], switch: Node | None, now: Snapshot) -> None:
        ranked = sorted(scored, key=lambda n: (not scored[n].is_best, -scored[n].accuracy.value))
        shown = ranked[:_MOST_MODELS]
        listed = self._listed if set(self._listed) <= scored.keys() else []
        self.set_heading("Models on the gold", switch, hint="Click one to list its mistakes.")
        self.rows.set_title(f"{now.terms.rating} on the gold (95% interval)")
        self.rows.show([version_row(n, scored[n], now, selected=n in listed[:1]) for n in shown])
        foot = [sample_note(scored)]
        if len(ranked) > len(shown):
            foot.append(div("hint", f"And {count(len(ranked) - len(shown), 'more model')}."))
        if listed:
            table = model_mistakes(now.queries.session, *listed)
            foot.append(list_heading(len(table), listed, [n for n in shown if n != listed[0]]))
            foot.append(item_list(table, listed, self._length, self.context, now))
        self.text.foot = foot

    def _draw_beside_people(
        self, found: dict[Id, Comparison], classes: list[Id], switch: Node | None, now: Snapshot
    ) -> str | None:
        shown = dict(list(found.items())[:_MOST_MODELS])
        hint = "On random items: a model's agreement with people (95% interval), and a person's."
        self.set_heading("Models beside people", _offer(found, now), switch, hint=hint)
        self.rows.set_title("Agreement with people")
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


def _switch(view: str) -> Node:
    buttons = (button("action", ("view", v), text, pressed=v == view) for v, text in _VIEWS.items())
    return div("wrap", *buttons, role="group")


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
