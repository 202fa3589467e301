"""How the items are shown."""

from ds_widget._base.errors import listing
from ds_widget._io import vocabulary
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.choices import MARKUPS
from ds_widget._jupyter.tab.form import action, row, warning
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._operations.display import columns_of, set_display


class DisplaySection(Section):
    title, hint = "Display", "How items show on every card, here and in notebooks."

    def parts(self) -> list[Node | None]:
        with self.session.reading() as state:
            self._known, (shown, markup) = columns_of(state), state.display
        self._order = list(dict.fromkeys([*(shown or ()), *self._known]))
        boxes = [self.check(f"show.{n}", n, shown is None or n in shown) for n in self._order]
        seen = [n for n in self._shown() if vocabulary.is_result(n) or vocabulary.is_label(n)]
        telling = f"Workers will see {listing(seen)}, which may give the answer away."
        return [
            self.field("show", "Show on the card", div("checks", *boxes)) if boxes else None,
            warning(telling) if seen else None,
            row(self.field("markup", "Read text as", self.select("markup", MARKUPS, markup))),
            div("", action("Save", "save", kinds="primary")),
        ]

    def _shown(self) -> list[str]:
        return [name for name in self._order if self.values[f"show.{name}"]]

    def on_save(self) -> None:
        shown = self._shown()
        if self._order and not shown:
            self.errors["show"] = "Choose at least one column to show."
            return
        set_display(self.session, None if shown == self._known else shown, self.values["markup"])
        self.forget()
        self.done("The display is saved.")
