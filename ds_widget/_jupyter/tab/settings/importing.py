"""More items, and annotations from a file."""

from ds_widget._base.errors import Error, InputError, listing
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.form import action, warning
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._jupyter.tab.source_form import SourceForm, report_part
from ds_widget._operations.editing import add_items
from ds_widget._operations.import_report import ImportReport, report_rows
from ds_widget._operations.items import ItemSource
from ds_widget._operations.sources.files import unreachable_files
from ds_widget._operations.sources.table import TableSource
from ds_widget._state.content import Content, Packer, unpack


class _FileSection(Section, SourceForm):
    def prepare(self) -> None:
        self.start_picking(self.path.parent.resolve())


class AddItemsSection(_FileSection):
    title, hint = (
        "Add items",
        "From a table or a folder. Items that the project has are passed over.",
    )

    def parts(self) -> list[Node | None]:
        found = self.look()
        notes = self._notes(found) if isinstance(found, TableSource) else []
        return [
            self.source_part(found),
            div("", *(warning(note) for note in notes if note)),
            div("", action("Add the items", "add", kinds="primary")) if found else None,
        ]

    def _notes(self, found: TableSource) -> list[str | None]:
        with self.session.reading() as state:
            shown = state.display.columns
            questions = {question.name: question.declared() for question in state.questions}
        notes = [unreachable_files(found.sample(), self.root)]
        if seen := [name for name in found.telling(questions) if shown is None or name in shown]:
            notes.append(
                f"Workers will see {listing(seen)}, which may give the answer away. After adding, "
                "you can hide it under Display."
            )
        if shown and found.fields and set(shown).isdisjoint(found.fields):
            notes.append(
                f"The card shows only {listing(shown)}, which this file lacks. After adding, "
                "choose its columns under Display."
            )
        return notes

    def on_add(self) -> None:
        if (found := self.look()) is None or self.source is None or self.errors:
            return
        items: ItemSource = self.source
        if isinstance(found, TableSource):
            items = list(found.items.values()) if found.is_numbered else found.items
        n = add_items(self.session, items)
        self.source = None
        self.done(f"Added {count(n, 'item')}." if n else "The project has all of these already.")


class ImportSection(_FileSection):
    title = "Import"
    hint = "Annotations from a table or a labelling tool's export. Nothing is saved before you say."
    takes_folders = False

    _trial: tuple[object, ImportReport | Error] | None = None

    def parts(self) -> list[Node | None]:
        question, found = self.question_field(or_all=True), self.look()
        if not isinstance(found, TableSource):
            return [question, self.source_part(found)]
        add = self.check("add_classes", "Add the classes that are missing")
        basis = found, self.values["question"], self.values["add_classes"]
        if self._trial is None or self._trial[0] != basis:
            try:
                self._trial = basis, self._import(found, dry_run=True)
            except Error as error:
                self._trial = basis, error
        self.errors.pop("import", None)
        if isinstance(result := self._trial[1], Error):
            self.errors["import"] = str(result)
            self.errors.pop("read.item", None)
            self.errors.pop("read.worker", None)
            report = button = None
        else:
            report = report_part(result, without=found.notes)
            button = div("", action("Import", "import", kinds="primary"))
        trial = div("part boxed", div("label", "Dry run"), self.error("import"), report)
        return [question, self.source_part(found), self.author_part(found), add, trial, button]

    def _import(self, found: TableSource, *, dry_run: bool) -> ImportReport:
        if found.is_numbered and found.label_column:
            self._check_order(found)
        add = self.values["add_classes"]
        return found.import_into(self.asked, add_classes=add, dry_run=dry_run)

    def _check_order(self, found: TableSource) -> None:
        """Row numbers name the project's items only if these are the rows that it was made from."""
        with self.session.reading() as state:
            codes = [state.items.codes.get(item) for item in found.rows]
            held = [None if code is None else unpack(state.contents[code]) for code in codes]
        packer = Packer(self.session.folders)
        given = (unpack(packer.pack(row)) for row in found.rows.values())
        if all(_is_same(*pair, found.label_column) for pair in zip(held, given, strict=True)):
            return
        raise InputError(
            f"{found.table.name} has no column of ids, and its rows are not the project's items in "
            "their order. Choose the column that says which item each label is on."
        )

    def on_choose(self, name: str) -> None:
        super().on_choose(name)
        self._trial = None

    def on_import(self) -> None:
        if isinstance(found := self.look(), TableSource):
            report = self._import(found, dry_run=False)
            self.source = None
            self.done(f"Imported {report.source}. Annotations: {report_rows(report)[0][1]}.")


def _is_same(held: Content, row: Content, label_column: str | None) -> bool:
    """Whether a table's row shows what an item does, whatever label it has been given since."""
    if not isinstance(row, dict) or held is None:
        return False
    cells = {name: cell for name, cell in row.items() if name != label_column}
    if not isinstance(held, dict):
        return held in cells.values()
    shared = cells.keys() & held.keys()
    return bool(shared) and all(cells[name] == held[name] for name in shared)
