"""The one screen that makes a project from a file or a folder."""

import re
from functools import partial
from pathlib import Path

from ds_widget._base.display import Display
from ds_widget._base.errors import Error, InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._base.policy import Policy
from ds_widget._base.questions import LONE_QUESTION, MAX_QUESTIONS, step_numbers
from ds_widget._io.typed_classes import from_lines
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab import identity
from ds_widget._jupyter.tab.choices import GUIDELINES_HINT, KINDS, LEARNING_HINT, MARKUPS, TEAMS
from ds_widget._jupyter.tab.columns import CHOOSE_ONE, column_boxes, is_harmless, ticked
from ds_widget._jupyter.tab.form import action, changes_nothing, heading, row, warning
from ds_widget._jupyter.tab.source_form import FolderSource, SourceForm
from ds_widget._jupyter.tab.wording import without_code
from ds_widget._kinds.kind import Kind
from ds_widget._operations.import_report import ImportReport
from ds_widget._operations.learning import learn_from_content
from ds_widget._operations.new_project import ENDING, NewProject, free_name, new_file
from ds_widget._operations.sources.files import unreachable_files
from ds_widget._operations.sources.table import TableSource
from ds_widget._serving.labelling import worker_spelled
from ds_widget._state.session import Session

Source = TableSource | FolderSource

_CLASS_HINTS: dict[str, str] = {
    "classes": "One a line. A description may follow a colon, as in “bug: Something is broken”.",
    "scale": "A range such as 1-5, or a step a line from one end to the other.",
    "tags": "One a line. A description may follow a colon, as in “ui: Buttons and layout”.",
}


class SetupScreen(SourceForm):
    """Every field has a guess, but for the classes of a file that holds no labels."""

    def __init__(self, folder: Path, source: Path | None) -> None:
        super().__init__("dsw-screen", "dsw-setup")
        self.start_picking(folder, source)
        self._asked: list[int] | None = None  # the questions' numbers, once the user changes them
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
        asked = self._question_parts(found)
        data = [heading("Items"), self.source_part(found), self._columns_part(found)]
        data.append(self._import_part(found))
        work = [heading("What to ask"), asked, self._work_part(found)]
        sheet = div("sheet two", div("column", *data), div("column", *work))
        return [sheet, self._footer()]

    # The questions

    def _known(self, found: Source, kind: str) -> dict[str, list[Id]]:
        return found.classes(kind) if isinstance(found, TableSource) else {}

    def _numbers(self, found: Source) -> list[int]:
        n = len(found.readings) if isinstance(found, TableSource) else 1
        return self._asked or list(range(max(n, 1)))

    def _in_file(self, found: Source, number: int) -> tuple[str, list[Id]]:
        """Return the name and the classes that the file has for a question."""
        known = list(self._known(found, self.values[f"ask.{number}.kind"]).items())
        return known[number] if number < len(known) else ("", [])

    def _question_parts(self, found: Source) -> Node:
        numbers = self._numbers(found)
        parts = [self._question_part(found, number, len(numbers) > 1) for number in numbers]
        more = action("Add another question", "add_question", kinds="link", data_place="asks")
        return div("part", *parts, div("", more) if len(numbers) < MAX_QUESTIONS else None)

    def _question_part(self, found: Source, number: int, several: bool) -> Node:
        own = f"ask.{number}"
        guess = found.kind if isinstance(found, TableSource) and not number else None
        kinds = self.radios(f"{own}.kind", KINDS, guess)
        kind = self.values[f"{own}.kind"]
        name, known = self._in_file(found, number)
        name = "" if name == LONE_QUESTION else name
        hint = _CLASS_HINTS[kind]
        if kind == "classes" and len(step_numbers(known) or ()) > 2:
            hint = "These are numbers. If they are ratings, choose “A scale”."
        lines, rows = "\n".join(map(str, known)), 3 if several else 5
        listed = self.text(f"{own}.classes", lines, rows=rows, aria_required="true")
        label = {"classes": "Classes", "scale": "Steps", "tags": "Tags"}[kind]
        named = row(
            self.field(
                f"{own}.name", "Question", self.text(f"{own}.name", name, placeholder="topic")
            ),
            action("Remove", "remove_question", number, data_then="asks"),
        )
        classes = self.field(f"{own}.classes", label, listed, hint)
        return div("part" + " boxed" * several, named if several else div("absent"), kinds, classes)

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

    def _questions(self, found: Source) -> tuple[dict[str, Kind], dict[str, str]]:
        """Return the questions as they stand, and what is wrong with them, by field."""
        numbers, questions, mistakes = self._numbers(found), dict[str, Kind](), {}
        names: list[str] = []
        for number in numbers:
            own, (name, known) = f"ask.{number}", self._in_file(found, number)
            name = self.values[f"{own}.name"].strip() if len(numbers) > 1 else name or LONE_QUESTION
            if not name or name in names:
                mistakes[f"{own}.name"] = "Give each question a name of its own."
            names.append(name)
            kind, text = self.values[f"{own}.kind"], self.values[f"{own}.classes"]
            try:
                if not text.strip():
                    raise InputError("List what workers will choose from.")
                questions[name] = from_lines(kind, text, known)
            except Error as error:
                mistakes[f"{own}.classes"] = without_code(error)
        return questions, mistakes

    # What the card shows

    def _columns_part(self, found: Source) -> Node:
        markup = self.field("markup", "Read text as", self.select("markup", MARKUPS))
        if not isinstance(found, TableSource):
            return (
                row(markup) if any(not p.image for p in found.previews.values()) else div("absent")
            )
        verdicts = found.verdicts(self._questions(found)[0])
        usual = [name for name, verdict in verdicts.items() if is_harmless(verdict)]
        boxes = column_boxes(self, "Show on the card", verdicts, usual)
        warnings = [unreachable_files(found.sample(), self._folder())]
        if found.rows and not found.fields:
            warnings.append("The file does not say what its items show, so the card shows the ids.")
        fields = row(div("double", boxes), markup) if verdicts else div("absent")
        return div("part", fields, *(warning(text) for text in warnings if text))

    def _shown(self, found: Source) -> list[str] | None:
        fields = found.fields if isinstance(found, TableSource) else []
        return ticked(self, fields) if fields else None

    # Annotations in the file

    def _import_part(self, found: Source) -> Node:
        if not isinstance(found, TableSource) or not (found.readings or found.authors):
            self.values["import"] = False
            return div("absent")
        offer = self.import_offer(found)
        if not self.values["import"]:
            return div("part boxed", offer)
        questions, mistakes = self._questions(found)

        def dry_run() -> ImportReport:
            with NewProject(self._folder(), found.items, questions).draft() as draft:
                return found.import_into(draft, dry_run=True)

        ready = found.rows and not mistakes
        trial = self.trial_part(found, repr(questions), dry_run, ["Items"]) if ready else None
        return div("part boxed", offer, self.authors_part(found), trial)

    # The people, and the file

    def _work_part(self, found: Source) -> Node:
        guidelines = self.text("guidelines", rows=3, placeholder="Optional")
        # Alone, an item that came with a person's answer would be done before the user saw it.
        teamed = isinstance(found, TableSource) and self.values["import"] and found.has_people
        teams = self.radios("team", TEAMS, teamed)
        done = "Every item that has an imported answer will count as done."
        return div(
            "part",
            self.field("guidelines", "Guidelines", guidelines, GUIDELINES_HINT),
            self.field(
                "team", "Who labels", teams, done if teamed and not self.values["team"] else ""
            ),
            self._learning_part(found),
        )

    def _learning_part(self, found: Source) -> Node:
        """Offer to learn from the content, unless it is all pictures or only tags are asked."""
        kinds = {self.values[f"ask.{number}.kind"] for number in self._numbers(found)}
        if isinstance(found, TableSource):
            readable = bool(found.fields)
        else:
            readable = any(not preview.image for preview in found.previews.values())
        if kinds == {"tags"} or not readable:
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
        self._asked = None

    def on_create(self) -> None:
        if self._made:
            return
        if (found := self.look()) is None or self.source is None:
            return
        questions, mistakes = self._questions(found)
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
            Policy() if self.values["team"] else Policy.solo(),
        )
        self._made = self.relative(project.save(self.values["file"], partial(self._finish, found)))
        self.on_open()

    def _finish(self, found: Source, session: Session) -> None:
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
