"""The part of the set-up screen that declares the questions. Each kind says what it needs."""

from ds_widget._base.errors import Error, InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import LONE_QUESTION, MAX_QUESTIONS
from ds_widget._io.typed_classes import read_lines
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.form import action, changes_nothing, row
from ds_widget._jupyter.tab.source_form import ChosenSource, SourceForm
from ds_widget._jupyter.tab.wording import without_code
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import KINDS
from ds_widget._work.sources.table import TableSource


class QuestionsForm(SourceForm):
    """A question's fields are called `ask.NUMBER.kind`, `.name`, `.classes` and `.column.NAME`."""

    _asked: list[int] | None = None  # the questions' numbers, once the user changes them

    def question_parts(self, found: ChosenSource) -> Node:
        numbers = self._numbers(found)
        parts = [self._question_part(found, number, len(numbers) > 1) for number in numbers]
        more = action("Add another question", "add_question", kinds="link", data_place="asks")
        return div("part", *parts, div("", more) if len(numbers) < MAX_QUESTIONS else None)

    def kinds(self, found: ChosenSource) -> list[type[Kind]]:
        return list(map(self._kind, self._numbers(found)))

    def questions(self, found: ChosenSource) -> tuple[dict[str, Kind], dict[str, str]]:
        """Return the questions as they stand, and what is wrong with them, by field."""
        numbers, questions, mistakes = self._numbers(found), dict[str, Kind](), {}
        names: list[str] = []
        for number in numbers:
            own, (name, known) = f"ask.{number}", self._in_file(found, number)
            name = self.values[f"{own}.name"].strip() if len(numbers) > 1 else name or LONE_QUESTION
            if not name or name in names:
                mistakes[f"{own}.name"] = "Give each question a name of its own."
            names.append(name)
            try:
                questions[name] = self._declared(number, known)
            except Error as error:
                mistakes[f"{own}.classes"] = without_code(error)
        return questions, mistakes

    def forget_questions(self) -> None:
        self._asked = None

    @changes_nothing
    def on_add_question(self) -> None:
        if found := self.look():
            numbers = self._numbers(found)
            self._asked = [*numbers, max(numbers) + 1]

    @changes_nothing
    def on_remove_question(self, number: int) -> None:
        if found := self.look():
            self._asked = [other for other in self._numbers(found) if other != number]
            self.forget(f"ask.{number}.")

    def _numbers(self, found: ChosenSource) -> list[int]:
        n = len(found.readings) if isinstance(found, TableSource) else 1
        return self._asked or list(range(max(n, 1)))

    def _kind(self, number: int) -> type[Kind]:
        return KINDS[self.values[f"ask.{number}.kind"]]

    def _in_file(self, found: ChosenSource, number: int) -> tuple[str, list[Id]]:
        """Return the name and the classes that the file has for a question."""
        known = found.classes(self._kind(number)) if isinstance(found, TableSource) else {}
        return list(known.items())[number] if number < len(known) else ("", [])

    def _question_part(self, found: ChosenSource, number: int, several: bool) -> Node:
        own = f"ask.{number}"
        guess = _likely_kind(found) if isinstance(found, TableSource) and not number else None
        tiles = {n: (k.form.title or k.terms.title, k.form.summary) for n, k in KINDS.items()}
        kinds = self.radios(f"{own}.kind", tiles, guess)
        name, known = self._in_file(found, number)
        name_box = self.text(
            f"{own}.name", "" if name == LONE_QUESTION else name, placeholder="topic"
        )
        named = row(
            self.field(f"{own}.name", "Question", name_box),
            action("Remove", "remove_question", number, data_then="asks"),
        )
        return div(
            "part" + " boxed" * several,
            named if several else div("absent"),
            kinds,
            self._column_fields(found, number),
            self._classes_field(number, known, rows=3 if several else 5),
        )

    def _column_fields(self, found: ChosenSource, number: int) -> Node:
        kind, names = self._kind(number), found.fields if isinstance(found, TableSource) else []
        guesses, fields = kind.form(kind).guess_columns(names), []
        for column in kind.form.columns:
            key, blank = (
                f"ask.{number}.column.{column.name}",
                "Choose…" if column.required else "None",
            )
            options = {None: blank} | {name: name for name in names}
            control = self.select(key, options, guesses.get(column.name))
            fields.append(self.field(key, column.label, control))
        return div("part", *(row(*fields[at : at + 2]) for at in range(0, len(fields), 2)))

    def _classes_field(self, number: int, known: list[Id], rows: int) -> Node:
        kind, key = self._kind(number), f"ask.{number}.classes"
        if not kind.form.asks_for_classes:
            return self.error(key)
        # Until the user has chosen a kind, another may offer itself.
        others = (
            k for k in KINDS.values() if k is not kind and f"ask.{number}.kind" not in self.typed
        )
        hint = next(filter(None, (k.form(k).suggestion(known) for k in others)), kind.form.hint)
        listed = self.text(key, "\n".join(map(str, known)), rows=rows, aria_required="true")
        return self.field(key, kind.terms.many.capitalize(), listed, hint)

    def _declared(self, number: int, known: list[Id]) -> Kind:
        kind, own = self._kind(number), f"ask.{number}"
        columns = {
            each.name: self.values[f"{own}.column.{each.name}"] for each in kind.form.columns
        }
        for column in kind.form.columns:
            if column.required and columns[column.name] is None:
                raise InputError(f"Choose a column for “{column.label}”.")
        classes = {}
        if kind.form.asks_for_classes:
            if not (text := self.values[f"{own}.classes"]).strip():
                raise InputError("List what workers will choose from.")
            classes = read_lines(kind, text, known)
        return kind.form(kind).make(classes, columns)


def _likely_kind(found: TableSource) -> str:
    """A table is for a kind if it has every one of the several columns that this asks for."""
    for name, kind in KINDS.items():
        if len(kind.form(kind).guess_columns(found.fields)) == len(kind.form.columns) > 1:
            return name
    return found.kind
