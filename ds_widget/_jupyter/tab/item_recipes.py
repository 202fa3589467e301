"""The part of the set-up screen in which a kind makes its items from a table's rows."""

from ds_widget._base.errors import Error
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.form import notices, row
from ds_widget._jupyter.tab.questions_form import QuestionsForm
from ds_widget._jupyter.tab.source_form import ChosenSource
from ds_widget._jupyter.tab.wording import without_code
from ds_widget._kinds.form import KindForm
from ds_widget._kinds.registry import KINDS
from ds_widget._work.sources.table import TableSource

_SIZES = {2000: "2,000", 500: "500", 10_000: "10,000", 100_000: "100,000"}


class RecipeForm(QuestionsForm):
    """With the first question's recipe ticked, `look` gives the items that it makes."""

    _derived: tuple[object, TableSource | Error] | None = None

    def look(self) -> ChosenSource | None:
        found, self._recipe_fields = super().look(), div("absent")
        kind = KINDS.get(self.typed.get("ask.0.kind", ""))
        if not (isinstance(found, TableSource) and kind and kind.form.recipe):
            return found
        form, names = kind.form(kind), found.columns
        guesses = kind.form.recipe.guess(names)
        is_ready = all(c.name in form.guess_columns(names) for c in form.columns if c.required)
        offer = self.check("read.recipe", kind.form.recipe.offer, bool(guesses) and not is_ready)
        if not self.values["read.recipe"]:
            self._recipe_fields = div("part boxed", offer)
            return found
        self.faults.clear()  # the rows need no ids, as they are not the items
        fields, options = [], {None: "Choose…"} | {name: name for name in names}
        for column in kind.form.recipe.columns:
            key = f"read.recipe.{column.name}"
            control = self.select(key, options, guesses.get(column.name))
            fields.append(self.field(key, column.label, control))
        fields.append(self.field("read.most", "At most", self.select("read.most", _SIZES)))
        derived = self._derive(found, form)
        self._recipe_fields = div("part boxed", offer, row(*fields), self.error("recipe"))
        return derived or found

    def recipe_part(self) -> Node:
        return self._recipe_fields

    def _derive(self, found: TableSource, form: KindForm) -> TableSource | None:
        assert form.recipe
        columns = {c.name: self.values[f"read.recipe.{c.name}"] for c in form.recipe.columns}
        if None in columns.values():
            self.faults["recipe"] = "Choose each of these columns."
            return None
        basis = found, form.kind, columns, self.values["read.most"]
        if self._derived is None or self._derived[0] != basis:
            try:
                with notices() as told:
                    items = form.recipe.make(found.table.frame, n=basis[-1], **columns)
                self._derived = basis, found.with_items(items, told)
            except Error as error:
                self._derived = basis, error
        if isinstance(result := self._derived[1], Error):
            self.faults["recipe"] = without_code(result)
            return None
        return result
