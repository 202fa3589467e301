"""A question's classes, steps or tags."""

import json

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._io.typed_classes import class_among, read_lines
from ds_widget._jupyter.panels.markup import Node, div, pager
from ds_widget._jupyter.tab.form import action, changes_nothing, row
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._jupyter.tab.wording import without_code
from ds_widget._kinds.kind import Kind
from ds_widget._work.setup import editing
from ds_widget._work.setup.class_edits import ClassEditError, ClassEdits, edit_classes

_PAGE = 12


class ClassesSection(Section):
    title, hint = "Classes", "Answers follow a class that is renamed or merged."

    def prepare(self) -> None:
        self._page = 0

    def parts(self) -> list[Node | None]:
        question = self.question_field()
        with self.asked.reading_question() as state:
            self._classes, self._described = list(state.classes.ids), dict(state.descriptions)
            self._noun, is_typed = state.kind.terms.one, state.kind.form.asks_for_classes
        if not is_typed:
            return [question, div("", "The answers to this kind of question are fixed.")]
        pages = (len(self._classes) - 1) // _PAGE + 1
        self._page %= pages
        shown = self._classes[self._page * _PAGE :][:_PAGE]
        key, blank = _key(self.values["question"], None), f"A new {self._noun}"
        new = div(
            "line",
            self.text(f"{key}name", placeholder=blank, aria_label="New name", enter="save"),
            self.text(
                f"{key}text", placeholder="Its description", aria_label="Description", enter="save"
            ),
            div(""),
            self.error(f"{key}name"),
        )
        titles = div("line label", div("", self._noun.capitalize()), div("", "Description"))
        names = {None: "Choose…"} | {name: name for name in self._classes}
        merge = row(
            self.field("merge.source", "Merge", self.select("merge.source", names)),
            self.field("merge.into", "into", self.select("merge.into", names)),
            action("Merge", "merge"),
        )
        save = action("Save", "save", kinds="primary")
        return [
            question,
            div("lines classes-lines", titles, *map(self._line, shown), new),
            div("inline spread", save, pager(self._page, pages, "classes")),
            div("apart", merge),
        ]

    def _line(self, name: Id) -> Node:
        key, text = _key(self.values["question"], name), self._described.get(name, "")
        return div(
            "line",
            self.text(f"{key}name", str(name), aria_label=f"Name of {name}", enter="save"),
            self.text(f"{key}text", text, aria_label=f"Description of {name}", enter="save"),
            action("Remove", "remove", name, aria_label=f"Remove {name}"),
            self.error(f"{key}name"),
        )

    @changes_nothing
    def on_page(self, step: int) -> None:
        self._page += step

    def on_save(self) -> None:
        """Save what was typed for every question, also for those that are not on show."""
        with self.session.reading() as state:
            held = {question.name: question.kind for question in state.questions}
        try:
            edits = {name: self._edits(name, classes) for name, classes in held.items()}
            edit_classes(self.session, edits)
        except ClassEditError as error:
            self.errors[f"{_key(error.question, error.name)}name"] = (
                f"{without_code(error)} Nothing is saved."
            )
            self.typed["question"], names = error.question, held[error.question].names
            self._page = names.index(error.name) // _PAGE if error.name in names else self._page
            return
        self.forget("class.")
        added = [f"“{name}”" for own in edits.values() for name in own.new]
        self.done(f"Saved. Added {', '.join(added)}." if added else "Saved.")

    def _edits(self, question: str, classes: Kind) -> ClassEdits:
        edits, names = ClassEdits(), classes.names
        for old in (*names, None):
            key = _key(question, old)
            typed, text = self.typed.get(f"{key}name"), self.typed.get(f"{key}text")
            try:
                if old is None:
                    edits.new.update(_new_classes(classes, typed or "", text or ""))
                    continue
                if typed not in (None, str(old)):
                    typed, colon, described = " ".join(typed.split()).partition(": ")
                    edits.names[old] = class_among(typed, names)
                    text = described if colon else text
                if text is not None:
                    edits.descriptions[old] = text.strip()
            except InputError as error:
                raise ClassEditError(without_code(error), question, old) from None
        return edits

    def on_remove(self, name: Id, withdraw: bool | None = None) -> None:
        if withdraw is not None:
            editing.remove_class(self.asked, name, withdraw=withdraw)
            self.done(f"“{name}” is removed.")
            return
        with self.asked.reading_question() as state:
            used = editing.uses_of(state, state.classes.code(name))
            fate = "That withdraws" if state.kind.one_class else "It will be taken out of"
        loss = f"{fate} {used}, and cannot be undone. To keep them, merge it into another."
        question = f"Remove “{name}”? {loss if used else 'No answer holds it.'}"
        self.confirm(question, "Remove", "remove", name, bool(used))

    def on_merge(self, *sure: Id) -> None:
        source, into = sure or (self.values["merge.source"], self.values["merge.into"])
        if source is None or into is None or source == into:
            self.errors["merge.into"] = "Choose two that differ."
        elif sure:
            with self.checking("merge.into"):
                editing.merge_classes(self.asked, source, into)
                self.forget("merge.")
                self.done(f"“{source}” is merged into “{into}”.")
        else:
            question = f"Count every “{source}” as “{into}”? That cannot be undone."
            self.confirm(question, "Merge", "merge", source, into)


def _key(question: str, name: Id | None) -> str:
    """Return how the names of a class's fields start. None is the line for new classes."""
    return f"class.{json.dumps([question, name])}."


def _new_classes(classes: Kind, typed: str, text: str) -> dict[Id, str]:
    """Read the line for new classes as set-up reads one: `wifi, toilets` is two."""
    if not typed.strip():
        if text.strip():
            raise InputError("Give it a name too.")
        return {}
    line = f"{typed}: {text}" if text.strip() else typed
    read = read_lines(type(classes), line)
    return {class_among(str(name), classes.names): text for name, text in read.items()}
