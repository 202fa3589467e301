"""The one screen that makes a project from a file or a folder."""

import re
from functools import partial
from pathlib import Path

from ds_widget._base.display import Display
from ds_widget._base.errors import InputError
from ds_widget._base.ids import as_id
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab import identity
from ds_widget._jupyter.tab.choices import GUIDELINES_HINT, LEARNING_HINT, MARKUPS, POLICIES, TEAMS
from ds_widget._jupyter.tab.columns import CHOOSE_ONE, column_boxes, is_harmless, ticked
from ds_widget._jupyter.tab.form import action, changes_nothing, heading, row, warning
from ds_widget._jupyter.tab.item_recipes import RecipeForm
from ds_widget._jupyter.tab.source_form import ChosenSource
from ds_widget._state.session import Session
from ds_widget._work.content.learning import learn_from_content
from ds_widget._work.importing.report import ImportReport
from ds_widget._work.labelling.backend import worker_spelled
from ds_widget._work.setup.new_project import ENDING, NewProject, free_name, new_file
from ds_widget._work.sources.files import unreachable_files
from ds_widget._work.sources.table import TableSource


class SetupScreen(RecipeForm):
    """Every field has a guess, but for the classes of a file that holds no labels."""

    def __init__(self, folder: Path, source: Path | None) -> None:
        super().__init__("dsw-screen", "dsw-setup")
        self.start_picking(folder, source)
        self._made: str | None = None
        self.redraw()

    def draw(self) -> list[Node | None]:
        if self._made:
            again = action("Open it", "open", kinds="primary")
            return [div("message", heading(f"{self._made} is ready"), div("", again))]
        found = self.look()
        title = heading("New labelling project", "Choose a table, or a folder of images or texts.")
        if found is None:
            return [div("sheet narrow", title, self.source_part(None), self.outcome())]
        asked = self.question_parts(found)
        data = [heading("Items"), self.source_part(found), self.recipe_part()]
        data += [self._columns_part(found), self._import_part(found)]
        work = [heading("What to ask"), asked, self._work_part(found)]
        sheet = div("sheet two", div("column", *data), div("column", *work))
        return [sheet, self._footer()]

    # What the card shows

    def _columns_part(self, found: ChosenSource) -> Node:
        markup = self.field("markup", "Read text as", self.select("markup", MARKUPS))
        if not isinstance(found, TableSource):
            return (
                row(markup) if any(not p.image for p in found.previews.values()) else div("absent")
            )
        questions = self.questions(found)[0]
        verdicts = found.verdicts(questions)
        usual = [name for name, verdict in verdicts.items() if is_harmless(verdict)]
        boxes = column_boxes(self, "Show on the card", verdicts, usual, questions.values())
        warnings = [unreachable_files(found.sample(), self._folder())]
        if found.rows and not found.fields:
            warnings.append("The file does not say what its items show, so the card shows the ids.")
        fields = row(div("double", boxes), markup) if verdicts else div("absent")
        return div("part", fields, *(warning(text) for text in warnings if text))

    def _shown(self, found: ChosenSource) -> list[str] | None:
        fields = found.fields if isinstance(found, TableSource) else []
        return ticked(self, fields) if fields else None

    # Annotations in the file

    def _import_part(self, found: ChosenSource) -> Node:
        if not isinstance(found, TableSource) or not (found.readings or found.authors):
            self.values["import"] = False
            return div("absent")
        offer = self.import_offer(found)
        if not self.values["import"]:
            return div("part boxed", offer)
        questions, mistakes = self.questions(found)

        def dry_run() -> ImportReport:
            with NewProject(self._folder(), found.items, questions).draft() as draft:
                return found.import_into(draft, dry_run=True)

        ready = found.rows and not mistakes
        trial = self.trial_part(found, repr(questions), dry_run, ["Items"]) if ready else None
        return div("part boxed", offer, self.authors_part(found), trial)

    # The people, and the file

    def _work_part(self, found: ChosenSource) -> Node:
        guidelines = self.text("guidelines", rows=3, placeholder="Optional")
        # Alone, an item that came with a person's answer would be done before the user saw it.
        teamed = isinstance(found, TableSource) and self.values["import"] and found.has_people
        teams = div("stacked", self.radios("team", TEAMS, "team" if teamed else "alone"))
        is_alone = self.values["team"] == "alone"
        done = "Every item that has an imported answer will count as done."
        return div(
            "part",
            self.field("guidelines", "Guidelines", guidelines, GUIDELINES_HINT),
            self.field("team", "Who labels", teams, done if teamed and is_alone else ""),
            self._learning_part(found),
        )

    def _learning_part(self, found: ChosenSource) -> Node:
        """Offer to learn from the content, unless it is all pictures or suits no question."""
        if isinstance(found, TableSource):
            readable = bool(found.fields)
        else:
            readable = any(not preview.image for preview in found.previews.values())
        if not (readable and any(kind.one_class for kind in self.kinds(found))):
            self.values["learn"] = False
            return div("absent")
        box = self.check("learn", "Learn from the items' content")
        return div("field", box, div("hint", LEARNING_HINT))

    def _footer(self) -> Node:
        source = self.source or self.root
        stem = source.name if source.is_dir() else Path(source.name.removesuffix(".gz")).stem
        stem = re.sub(r'[\\:*?"<>|]', "-", stem).lstrip(".")[:60] or "labels"
        worker = self.text("worker", identity.usual_name(), enter="create", aria_required="true")
        name = self.text("file", free_name(self._folder(), stem, ENDING), enter="create")
        fields = self.field("worker", "Your name", worker), self.field("file", "Save as", name)
        create = action("Create the project", "create", kinds="primary")
        return div("footer", div("", self.outcome(), row(*fields, create)))

    def _folder(self) -> Path:
        """The project lies beside its source, or in it if that is the whole folder."""
        source = self.source or self.root
        return self.root if source.resolve() == self.root else source.parent.resolve()

    @changes_nothing
    def on_choose(self, name: str) -> None:
        super().on_choose(name)
        self.forget("show", "import", "file")
        self.forget_questions()

    def on_create(self) -> None:
        if self._made:
            return
        if (found := self.look()) is None or self.source is None:
            return
        questions, mistakes = self.questions(found)
        self.errors |= mistakes
        if (columns := self._shown(found)) == []:
            self.errors["show"] = CHOOSE_ONE
        with self.checking("file"):
            new_file(self._folder(), self.values["file"])
        with self.checking("worker"):
            if not self.values["worker"].strip():
                raise InputError("Give the name that your answers are saved under.")
            as_id(self.values["worker"], "worker")
        if self.errors:
            return
        project = NewProject(
            self._folder(),
            found.items if isinstance(found, TableSource) else self.source,
            questions,
            Display(columns, self.values["markup"]),
            self.values["guidelines"].strip(),
            POLICIES[self.values["team"]],
        )
        self._made = self.relative(project.save(self.values["file"], partial(self._finish, found)))
        self.on_open()

    def _finish(self, found: ChosenSource, session: Session) -> None:
        if isinstance(found, TableSource):
            if self.values["import"]:
                found.import_into(session, dry_run=False)
            found.note_as_source(session)
        if self.values["learn"]:
            learn_from_content(session)
        identity.remember(session, worker_spelled(session, self.values["worker"]))

    @changes_nothing
    def on_open(self) -> None:
        self.tell_page(request={"op": "open", "name": self._made})
