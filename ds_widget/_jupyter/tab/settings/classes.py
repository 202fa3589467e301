"""A question's classes, steps or tags."""

import json

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._io.typed_classes import class_among
from ds_widget._jupyter.panels.markup import Node, div, pager
from ds_widget._jupyter.tab.form import action, row
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._operations import editing

_PAGE = 12


class ClassesSection(Section):
    title, hint = "Classes", "Answers follow a class that is renamed or merged."

    def prepare(self) -> None:
        self._page = 0

    def parts(self) -> list[Node | None]:
        question = self.question_field()
        with self.asked.reading_question() as state:
            self._classes, self._described = list(state.classes.ids), dict(state.descriptions)
            self._noun = state.classes.what
        pages = (len(self._classes) - 1) // _PAGE + 1
        self._page %= pages
        shown = self._classes[self._page * _PAGE :][:_PAGE]
        new = div(
            "line",
            self.text(
                "new.name", placeholder=f"A new {self._noun}", aria_label="New name", enter="save"
            ),
            self.text(
                "new.text", placeholder="Its description", aria_label="Description", enter="save"
            ),
            div(""),
            self.error("new.name"),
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

    def _key(self, name: Id) -> str:
        return f"class.{json.dumps([self.values['question'], name])}."

    def _line(self, name: Id) -> Node:
        key, text = self._key(name), self._described.get(name, "")
        return div(
            "line",
            self.text(f"{key}name", str(name), aria_label=f"Name of {name}", enter="save"),
            self.text(f"{key}text", text, aria_label=f"Description of {name}", enter="save"),
            action("Remove", "remove", name, aria_label=f"Remove {name}"),
            self.error(f"{key}name"),
        )

    def on_page(self, step: int) -> None:
        self._page += step

    def on_save(self) -> None:
        for old in self._classes:
            key = self._key(old)
            with self.checking(f"{key}name"):
                typed = self.typed.get(f"{key}name", str(old))
                new = old if typed == str(old) else class_among(typed, self._classes)
                if new != old:
                    editing.rename_class(self.asked, old, new)
                if (text := self.typed.get(f"{key}text")) is not None:
                    self._describe(new, text)
                self.forget(key)
        typed, text = self.values["new.name"], self.values["new.text"]
        with self.checking("new.name"):
            if typed.strip() or text.strip():
                with self.asked.reading_question() as state:
                    if (name := class_among(typed, state.classes.ids)) in state.classes.codes:
                        raise InputError(f"There is a {self._noun} {name!r} already.")
                editing.add_class(self.asked, name, text.strip() or None)
                self.forget("new.")
        if not self.errors:
            self.done("Saved.")

    def _describe(self, name: Id, text: str) -> None:
        with self.asked.reading_question() as state:
            name = state.classes.name(name)  # adding would bring back one that has gone
        editing.add_class(self.asked, name, text.strip())

    def on_remove(self, name: Id, sure: bool = False) -> None:
        if sure:
            editing.remove_class(self.asked, name)
            self.done(f"“{name}” is removed.")
            return
        with self.asked.reading_question() as state:
            labels = state.answers.codes(state.answers.current_rows())[2]
            code = state.classes.code(name)
            n = int((state.tag_matrix()[labels, code] if state.is_tags else labels == code).sum())
        fate = "It will be taken out of" if self._noun == "tag" else "That withdraws its gold and"
        question = f"Remove “{name}”? {fate} {count(n, 'answer')}, and cannot be undone."
        self.confirm(question, "Remove", "remove", name, True)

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
