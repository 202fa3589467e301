"""How the items are shown."""

from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.choices import MARKUPS
from ds_widget._jupyter.tab.columns import CHOOSE_ONE, column_boxes, ticked
from ds_widget._jupyter.tab.form import action, row
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._work.items.display import set_display


class DisplaySection(Section):
    title, hint = "Display", "What cards, links and models see of an item, here and in notebooks."

    def parts(self) -> list[Node | None]:
        with self.session.reading() as state:
            self._shown, markup = list(state.shown_columns or ()), state.markup
            known, asked = dict(state.column_verdicts), [own.kind for own in state.questions]
        self._verdicts = {name: known.get(name, "plain") for name in (*self._shown, *known)}
        boxes = column_boxes(self, "Show on the card", self._verdicts, self._shown, asked)
        return [
            boxes if self._verdicts else None,
            row(self.field("markup", "Read text as", self.select("markup", MARKUPS, markup))),
            div("", action("Save", "save", kinds="primary")),
        ]

    def on_save(self) -> None:
        shown = ticked(self, self._verdicts)
        if self._verdicts and not shown:
            self.errors["show"] = CHOOSE_ONE
            return
        set_display(self.session, shown or None, self.values["markup"])
        self.forget()
        self.done("The display is saved.")
