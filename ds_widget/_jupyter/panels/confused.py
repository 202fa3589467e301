"""The classes that workers mix up most, with examples, beside an editor for the guidelines."""

import ipywidgets

from ds_widget._base.errors import InputError
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, item_line, span, thumbnail
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._kinds.kind import Kind
from ds_widget._work.llms.confused_classes import ConfusedPair, confused_pairs
from ds_widget._work.setup.editing import set_guidelines

_PAIRS, _EXAMPLES = 3, 2


class ConfusedPanel(Panel):
    shows_estimates = False

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "confused")
        self.add_class("dsw-wide")
        # Sent once, as the focus leaves, so the whole text arrives before the click on Save.
        self.editor = ipywidgets.Textarea(
            continuous_update=False, rows=8, description="Guidelines", _dom_classes=["dsw-editor"]
        )
        self._opened_on: str | None = None  # the guidelines then, while the editor is open
        self._is_saved = False
        self.set_content(self.editor)

    @classmethod
    def suits(cls, kind: type[Kind]) -> bool:
        return kind.one_class

    def draw(self, now: Snapshot) -> str | None:
        with now.queries.session.reading_question() as state:
            pairs = confused_pairs(state, _PAIRS, _EXAMPLES)
        is_editing = self._opened_on is not None
        self.editor.layout.display = None if is_editing else "none"
        controls = [button("action", ("edit",), "Edit the guidelines")]
        if is_editing:
            controls = [
                button("primary", ("save",), "Save"),
                button("action", ("cancel",), "Cancel"),
            ]
        saved = span("hint", "The guidelines are saved.", role="status") if self._is_saved else None
        self.set_heading(
            f"Most confused {now.terms.many}",
            div("inline", saved, *controls),
            hint="Items that were given both. A rule in the guidelines helps people and LLMs.",
        )
        self.text.main = [self._pair(pair, now) for pair in pairs]
        return None if pairs or is_editing else "No item has two different answers."

    def on_edit(self) -> None:
        with self.context.session.reading() as state:
            self.editor.value = self._opened_on = state.guidelines
        self._is_saved = False

    def on_save(self) -> None:
        with self.context.session.reading() as state:
            known, self._opened_on = self._opened_on, state.guidelines
        if known != self._opened_on:
            raise InputError(
                "The guidelines were changed elsewhere while you were editing. "
                "Save again to replace them, or cancel."
            )
        set_guidelines(self.context.session, self.editor.value)
        self._opened_on, self._is_saved = None, True

    def on_cancel(self) -> None:
        self._opened_on = None

    def _pair(self, pair: ConfusedPair, now: Snapshot) -> Node:
        entries = []
        for item in pair.examples:
            preview = self.context.preview(item)
            parts = thumbnail(preview), item_line(item, preview)
            entries.append(
                button("entry", ("item", item), *parts, pressed=item == now.selection.item)
            )
        names = span("cut value", "“{}” and “{}”".format(*pair.classes), dir="auto")
        title = div("inline", names, span("hint", count(pair.n_items, "item")))
        return div("note", title, div("list", *entries))
