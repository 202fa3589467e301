"""Whether the project learns from its items' content, and what that has come to."""

from ds_widget._jupyter.panels.learning import verdict
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.choices import LEARNING_HINT
from ds_widget._jupyter.tab.form import action
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._views.dashboard.queries import DashboardQueries
from ds_widget._work.content.learning import learn_from_content, learnable_columns

_ONE_CLASS = "Learning from content is for questions whose answer is one class or one step."
_FOR_MEDIA = (
    "The items have no text or numbers. To learn from images or sound, choose “Open in a "
    "notebook”, and give project.learn_from_content a function that makes vectors of them."
)


class LearningSection(Section):
    title, hint = "Learning", LEARNING_HINT

    def prepare(self) -> None:
        self._columns_at: object = None

    def parts(self) -> list[Node | None]:
        with self.session.reading() as state:
            source, chosen = state.features.source, state.features.columns
            asked = [question.name for question in state.questions if question.kind.one_class]
            if (
                basis := (len(state.items), state.contents.revision, state.display)
            ) != self._columns_at:
                self._columns_at, self._columns = basis, learnable_columns(state)
        if not asked:
            return [div("", _ONE_CLASS)]
        findings = self._findings(asked) if source else div("", "It is off.")
        if source in ("given", "function"):
            given = div("hint", "It learns from features that were given in a notebook.")
            return [findings, given, div("", action("Turn off", "ask_to_stop"))]
        if not self._columns and not source:
            return [div("", _FOR_MEDIA)]
        boxes = [
            self.check(f"from.{name}", name, name in chosen if chosen else usual)
            for name, usual in self._columns.items()
        ]
        buttons = [action("Save" if source else "Turn on", "start", kinds="primary")]
        if source:
            buttons = [*buttons[: len(boxes) > 1], action("Turn off", "stop")]
        columns = self.field("from", "Learn from", div("checks", *boxes))
        return [findings, columns if len(boxes) > 1 else None, div("fields", *buttons)]

    def _findings(self, asked: list[str]) -> Node:
        sessions = self.session.questions()
        lines = [
            f"{name}: " * (len(sessions) > 1)
            + verdict(DashboardQueries(sessions[name]).content_prior()[0])
            for name in asked
        ]
        return div("part", div("value", "It is on."), *(div("", line) for line in lines))

    def on_start(self) -> None:
        names = [name for name in self._columns if self.values[f"from.{name}"]]
        if not names:
            self.errors["from"] = "Choose at least one column to learn from."
            return
        learn_from_content(self.session, names)
        self.forget()
        self.done("The project learns from its items' content.")

    def on_ask_to_stop(self) -> None:
        question = "To turn it on again, you will have to give the features anew in a notebook."
        self.confirm(question, "Turn off", "stop")

    def on_stop(self) -> None:
        learn_from_content(self.session, False)
        self.forget()
        self.done("The labels rest on the answers alone again.")
