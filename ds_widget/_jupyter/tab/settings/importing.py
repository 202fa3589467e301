"""More items, and annotations from a file."""

from ds_widget._base.cells import name_key
from ds_widget._base.display import Verdict
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.columns import column_boxes, is_harmless, ticked
from ds_widget._jupyter.tab.form import action, changes_nothing, warning
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._jupyter.tab.source_form import SourceForm
from ds_widget._work.importing.replacing import ReplacesAnswersError
from ds_widget._work.importing.report import ImportReport, report_rows
from ds_widget._work.items.adding import place_items
from ds_widget._work.items.display import set_display
from ds_widget._work.setup.new_project import NewProject
from ds_widget._work.sources.authors import Role
from ds_widget._work.sources.files import unreachable_files
from ds_widget._work.sources.table import TableSource

_ADD_CLASSES = "Add the classes that are missing"


class _FileSection(Section, SourceForm):
    def prepare(self) -> None:
        self.start_picking(self.path.parent.resolve())

    def known_roles(self) -> dict[str, Role]:
        with self.session.reading() as state:
            roles: dict[Role, set[int]] = {"person": set(state.people), "model": set(state.models)}
            return {name_key(state.workers.ids[w]): role for role in roles for w in roles[role]}


class AddItemsSection(_FileSection):
    title = "Add items"
    hint = "From a table or a folder. Items that the project has are passed over."

    def parts(self) -> list[Node | None]:
        found = self.look()
        self._new: dict[str, Verdict] = {}
        self.values["import"] = False
        add = div("", action("Add the items", "add", kinds="primary", data_then="source"))
        if not isinstance(found, TableSource):
            return [self.source_part(found), None, None, None, add if found else None]
        lost = unreachable_files(found.sample(), self.root)
        labels = self._labels_part(found) if found.readings or found.authors else None
        columns = self._columns_part(found)
        return [self.source_part(found), warning(lost) if lost else None, columns, labels, add]

    def _columns_part(self, found: TableSource) -> Node | None:
        """A column that the project has not met starts hidden, unless the card would be blank."""
        with self.session.reading() as state:
            self._shown, known = list(state.shown_columns or ()), set(state.column_verdicts)
            questions = {question.name: question.kind for question in state.questions}
        self._new = {n: v for n, v in found.verdicts(questions).items() if n not in known}
        is_blank = bool(found.fields) and set(self._shown).isdisjoint(found.fields)
        usual = [name for name, verdict in self._new.items() if is_blank and is_harmless(verdict)]
        boxes = column_boxes(self, "New columns to show on the card", self._new, usual)
        if is_blank and not ticked(self, self._new):
            where = "one of these" if self._new else "one of its columns under Display"
            self.faults["blank"] = f"The card would show nothing of this file. Choose {where}."
        return div("part", boxes if self._new else div("absent"), self.error("blank"))

    def _labels_part(self, found: TableSource) -> Node:
        offer = self.import_offer(found)
        if not self.values["import"]:
            return div("part boxed", offer)
        question = self.question_field(or_all=True) or div("absent")
        add = self.check("add_classes", _ADD_CLASSES)
        with self.session.reading() as state:
            questions = {own.name: own.kind for own in self.asked.question_states()}
            version = state.seq

        def on_a_draft() -> ImportReport:
            """The items are not in the project yet, so the labels are tried on them alone."""
            with NewProject(self.root, found.items, questions).draft() as draft:
                adding = self.values["add_classes"]
                return found.import_into(draft, add_classes=adding, dry_run=True)

        basis = version, self.values["question"], self.values["add_classes"]
        trial = self.trial_part(found, basis, on_a_draft, without=["Items"]) if found.rows else None
        return div("part boxed", offer, question, self.authors_part(found), add, trial)

    @changes_nothing
    def on_choose(self, name: str) -> None:
        super().on_choose(name)
        self.forget("show.", "import", "add_classes")

    def on_add(self) -> None:
        if (found := self.look()) is None or self.source is None:
            return
        if self._new and self._shown:
            set_display(self.session, self._shown)  # no new column shows before it is chosen
        is_table = isinstance(found, TableSource)
        if isinstance(found, TableSource):
            places, n = found.add_to(self.session)
        else:
            places, n = place_items(self.session, self.source)
        if n and (chosen := ticked(self, self._new)):
            set_display(self.session, [*self._shown, *chosen])
        self.done(_added(n, len(places) - n))
        if n and not is_table and (moved := [id for name, id in places.items() if id != name]):
            self.done(f"Their names were taken, so their ids start with the folder's: {moved[0]}")
        self.source = None
        if isinstance(found, TableSource) and self.values["import"]:
            add = self.values["add_classes"]
            report = found.import_into(self.asked, dry_run=False, add_classes=add, places=places)
            self.done(_imported(report))


class ImportSection(_FileSection):
    title = "Import"
    hint = "Annotations from a table or a labelling tool's export. Nothing is saved before you say."
    takes_folders = False

    def parts(self) -> list[Node | None]:
        question, found = self.question_field(or_all=True), self.look()
        if not isinstance(found, TableSource):
            return [question, self.source_part(found)]
        # The dry run knows the project's questions, so it alone says whether the file can be read.
        self.faults.clear()
        add = self.check("add_classes", _ADD_CLASSES)
        replace = self.check("read.replace", "Replace the answers that these workers gave before")
        chosen = [self.values[name] for name in ("question", "add_classes", "read.replace")]
        with self.session.reading() as state:
            basis = chosen, [repr(own.kind) for own in state.questions], len(state.items)
        trial = self.trial_part(found, basis, lambda: self._import(found, dry_run=True))
        replaces = self.values["read.replace"] or isinstance(self.trial_error, ReplacesAnswersError)
        button = div("", action("Import", "import", kinds="primary", data_then="source"))
        return [
            question,
            self.source_part(found),
            self.authors_part(found),
            add,
            div("part boxed", div("label", "Dry run"), trial),
            replace if replaces else None,
            None if self.faults else button,
        ]

    def _import(self, found: TableSource, *, dry_run: bool) -> ImportReport:
        add, replace = self.values["add_classes"], self.values["read.replace"]
        return found.import_into(self.asked, dry_run=dry_run, add_classes=add, replace=replace)

    def on_import(self) -> None:
        if isinstance(found := self.look(), TableSource):
            self.done(_imported(self._import(found, dry_run=False)))
            self.source = None


def _added(n_new: int, n_known: int) -> str:
    if not n_new:
        return f"Nothing is new: the project has all {n_known:,} already."
    known = f" Passed over {count(n_known, 'item')} that the project had already."
    return f"Added {count(n_new, 'item')}.{known if n_known else ''}"


def _imported(report: ImportReport) -> str:
    rows = (row for row in report_rows(report) if row[0] in ("Annotations", "Models", "Gold"))
    return " ".join([f"Imported {report.source}.", *(f"{name}: {text}." for name, text in rows)])
