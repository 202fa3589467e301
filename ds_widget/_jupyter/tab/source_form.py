"""The part of a form that previews a file or a folder, and asks how to read it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ds_widget._base.errors import Error, listing
from ds_widget._base.ids import is_missing
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.markup import Node, cut, div, tag, thumbnail
from ds_widget._jupyter.tab.form import notices, row, warning
from ds_widget._jupyter.tab.picker import Picking
from ds_widget._jupyter.tab.wording import nearby, without_code
from ds_widget._views.card.previews import Preview, preview_of
from ds_widget._work.importing.report import ImportReport, report_rows
from ds_widget._work.setup.declaring import open_session
from ds_widget._work.sources.authors import NO_COLUMN, VOTERS, Author, AuthorChoices, Role
from ds_widget._work.sources.table import Choices, TableSource

_ROWS, _COLUMNS, _FILES = 5, 30, 6  # in a preview
_COLUMN_FIELDS = ("read.item", "read.worker", "read.label")
_CHOICES = ("sheet", "encoding", "item", "worker", "label", "headless")
_ROLES: dict[Role, str] = {
    "person": "A person's answers",
    "model": "A model's answers",
    "gold": "Gold: known to be right",
    "left out": "Leave out",
}
_ENCODINGS = {
    None: "Automatic",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}


class FolderSource:
    """A folder's first few items."""

    def __init__(self, path: Path) -> None:
        with notices() as self.notes:
            session = open_session(None, nearby(path), classes=["a", "b"], media=path)
        with closing(session), session.reading() as state:
            self.n_items = len(state.items)
            self.previews = {id: preview_of(session, id) for id in state.items.ids[:_FILES]}


ChosenSource = TableSource | FolderSource


class SourceForm(Picking):
    """`look` reads the source again only when it, or a choice about it, has changed."""

    _looked: tuple[object, ChosenSource | Error] | None = None
    _trial: tuple[object, ImportReport | Error] | None = None

    def known_roles(self) -> dict[str, Role]:
        """Return whether each of the project's workers is a person or a model, by `name_key`."""
        return {}

    def look(self) -> ChosenSource | None:
        """Return what the source holds, and mark what is wrong with it or with the choices."""
        if (path := self.source) is None:
            return None
        roles, names = self._typed_under("read.role."), self._typed_under("read.author.")
        given = {name: self.typed.get(f"read.{name}") for name in _CHOICES}
        choices = Choices(**given, authors=AuthorChoices(roles, names, self.known_roles()))
        basis = path, choices, path.stat().st_mtime_ns if path.exists() else None
        if self._looked is None or self._looked[0] != basis:
            try:
                found = FolderSource(path) if path.is_dir() else TableSource(path, choices)
                self._looked = basis, found
            except Error as error:
                self._looked = basis, error
        if isinstance(result := self._looked[1], Error):
            self.faults["source"] = without_code(result)
            return None
        if isinstance(result, TableSource):
            if self._forget_stale(result):
                return self.look()
            if result.answers_problem and (choices.worker or not result.rows):
                self.faults["read.worker"] = result.answers_problem
            elif result.id_problem:
                self.faults["read.item"] = result.id_problem
        return result

    def _typed_under(self, prefix: str) -> dict[str, Any]:
        return {n.removeprefix(prefix): v for n, v in self.typed.items() if n.startswith(prefix)}

    def _forget_stale(self, source: TableSource) -> bool:
        """Drop the choices of columns that another sheet had."""
        known = (None, NO_COLUMN, *source.columns)
        if stale := [name for name in _COLUMN_FIELDS if self.typed.get(name) not in known]:
            self.forget(*stale)
        return bool(stale)

    def source_part(self, found: ChosenSource | None) -> Node:
        """Return the list to choose from, or the preview with its choices."""
        if self.source is None:
            return self.picker()
        notes = list(found.notes) if found else []
        if isinstance(found, FolderSource):
            summary, shown = count(found.n_items, "item"), _gallery(found.previews)
        elif found:
            summary, shown = (
                count(len(found.table.frame), "item" if found.is_derived else "row"),
                _preview(found),
            )
            summary += f", {count(len(found.rows), 'item')}" * bool(found.readings)
            if found.answers_problem and "read.worker" not in self.faults:
                notes.append(found.answers_problem + " So each row is taken for an item.")
        else:
            summary, shown = "", div("absent")
        return div(
            "part",
            self.chosen_source(summary),
            self.error("source"),
            shown,
            self._choices(found) if self.source.is_file() else div("absent"),
            *map(self.error, _COLUMN_FIELDS),
            div(
                "",
                *(warning(note) for note in notes),
            ),
        )

    def import_offer(self, found: TableSource) -> Node:
        """Return the box that imports a table's labels along with its items."""
        columns = [author.column for author in found.authors]
        offer = f"Import the labels in {listing(columns, 4)}"
        offer = "Import the annotations that this file holds" if found.readings else offer
        # A person's column or gold would finish the items, and a model's leaves them to be checked.
        by_models = {author.role for author in found.authors} - {"left out"} == {"model"}
        is_touched = bool(self._typed_under("read.role."))
        return self.check("import", offer, bool(found.readings) or by_models or is_touched)

    def authors_part(self, found: TableSource) -> Node:
        """Return the fields that say whose the answers are, for each column that holds some."""
        if not found.authors:
            return div("absent")
        titles = div("line label", div("", "Labels"), div("", "They are"), div("", "Saved under"))
        return div("lines author-lines", titles, *map(self._author_line, found.authors))

    def _author_line(self, author: Author) -> Node:
        column, title = author.column, author.column or "All of them"
        roles = _ROLES if column else {role: _ROLES[role] for role in VOTERS}
        role = self.select(f"read.role.{column}", roles, author.role, aria_label=f"{title} holds")
        name = self.text(f"read.author.{column}", author.name, aria_label=f"{title} is saved under")
        return div("line", cut(title, "value"), role, name if author.role in VOTERS else div(""))

    @property
    def trial_error(self) -> Error | None:
        """What the last dry run was refused with."""
        return self._trial[1] if self._trial and isinstance(self._trial[1], Error) else None

    def trial_part(
        self,
        found: TableSource,
        basis: object,
        dry_run: Callable[[], ImportReport],
        without: Sequence[str] = (),
    ) -> Node:
        """Return a dry run's account, or its fault. It runs again when its `basis` changes."""
        if self._trial is None or self._trial[0] != (found, basis):
            try:
                self._trial = (found, basis), dry_run()
            except Error as error:
                self._trial = (found, basis), error
        if isinstance(result := self._trial[1], Error):
            self.faults["import"] = without_code(result)
            return div("part", self.error("import"))
        return _report_part(result, [*without, *found.notes])

    def _choices(self, found: ChosenSource | None) -> Node:
        def choice(name: str, label: str, options: dict[Any, Any]) -> Node:
            control = self.select(f"read.{name}", options)
            return self.field(f"read.{name}", label, control, with_error=False)

        encoding = choice("encoding", "Encoding", _ENCODINGS)
        if not isinstance(found, TableSource):
            return row(encoding)
        if found.is_derived:
            return div("absent")
        if found.headless is not None:
            headless = self.check("read.headless", "The first line is an item too", found.headless)
            return row(div("field checks", headless), encoding)
        columns = {name: name for name in found.columns}
        raw = found.readings[0].raw if found.readings else None

        def guessed(name: str, label: str, guess: object, options: dict[str, str]) -> Node:
            """The guess stands first, in the place of its own option."""
            if self.typed.get(f"read.{name}") is not None or guess not in options:
                return choice(name, label, {None: "Automatic"} | options)
            rest = {value: text for value, text in options.items() if value != guess}
            return choice(name, label, {None: options[str(guess)]} | rest)

        item = found.id_column or (None if raw or found.id_problem else NO_COLUMN)
        worker = raw.worker.name if raw else None if found.answers_problem else NO_COLUMN
        label = raw.label.name if raw else found.label_column
        sheet, sheets = None if raw else found.table.part, {name: name for name in found.sheets}
        return row(
            guessed("sheet", "Sheet", sheet, sheets) if sheets else None,
            guessed("item", "Item ids", item, {NO_COLUMN: "Row numbers"} | columns),
            guessed("worker", "Workers", worker, {NO_COLUMN: "None"} | columns),
            guessed("label", "Labels", label, columns),
            None if found.table.typed else encoding,
        )


def _report_part(report: ImportReport, without: list[str]) -> Node:
    """Return an import's account, less the rows and notes that are `without`."""
    lines = [
        (div("hint", name), div("", without_code(text)))
        for name, text in report_rows(report)
        if name not in without
    ]
    notes = [warning(note) for note in report.notes if note not in without]
    return div("part", div("facts", *(cell for line in lines for cell in line)), *notes)


def _preview(source: TableSource) -> Node:
    frame = source.table.frame.iloc[:_ROWS, :_COLUMNS]

    def line(element: str, values: Any) -> Node:
        texts = ("" if is_missing(value) else str(value)[:200] for value in values)
        return tag("tr", "", *(tag(element, "", div("cut", t, title=t, dir="auto")) for t in texts))

    rows = [line("td", values) for values in frame.to_numpy(object)]
    table = tag("table", "", tag("thead", "", line("th", frame.columns)), tag("tbody", "", *rows))
    return div("preview", table, tabindex="0", role="region", aria_label="The first rows")


def _gallery(previews: dict[Any, Preview]) -> Node:
    tiles = [
        div("", thumbnail(preview) or div("excerpt", preview.text), cut(item, "hint"))
        for item, preview in previews.items()
    ]
    return div("gallery", *tiles)
