"""The instructions for workers."""

from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.choices import GUIDELINES_HINT
from ds_widget._jupyter.tab.form import action
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._work.setup.editing import set_guidelines


class GuidelinesSection(Section):
    title, hint = "Guidelines", GUIDELINES_HINT

    def parts(self) -> list[Node | None]:
        with self.session.reading() as state:
            box = self.text("text", state.guidelines, rows=16, aria_label="Guidelines")
        return [box, div("", action("Save", "save", kinds="primary"))]

    def on_save(self) -> None:
        set_guidelines(self.session, self.values["text"])
        self.forget()
        self.done("The guidelines are saved.")
