"""The fields that choose a server, a model and its prompt. No project ever holds the first."""

import os
from itertools import count

from ds_widget._base.errors import Error, InputError
from ds_widget._base.ids import Id
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.form import action, row
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._jupyter.tab.wording import without_code
from ds_widget._work.llms import LLM, prompt_of

_EXAMPLES = {0: "None", 2: "2", 4: "4", 8: "8", 16: "16"}


class ModelChoice(Section):
    """`llm` is what the fields add up to, once they are filled."""

    def prepare(self) -> None:
        self.llm: LLM | None = None
        self.listed: list[str] = []  # the server's models, once they were asked for
        self._made_from: object = None
        self._key = ""
        self._key_sent_to: str | None = None

    def choice_parts(self) -> list[Node | None]:
        own = "From OPENAI_BASE_URL" if os.environ.get("OPENAI_BASE_URL") else "Its own service"
        tiles = {"usual": ("OpenAI", own), "other": ("Another server", "Such as Ollama or vLLM")}
        servers = self.radios("server", tiles)
        is_other = self.values["server"] == "other"
        address = self.text("address", placeholder="http://localhost:11434/v1")
        self._take_key()
        in_use = "OPENAI_API_KEY is used" if os.environ.get("OPENAI_API_KEY") else "Needed"
        blank = "Kept until this tab closes" if self._key else "If needed" if is_other else in_use
        names = {"": "Choose…"} | {name: name for name in self.listed}
        model = self.select("model", names) if self.listed else self.text("model")
        instructions = self.text("instructions", rows=3, placeholder="Optional")
        examples = self.select("examples", _EXAMPLES)
        self._make_llm()
        name = self.text("name", str(self._usual_name()))
        return [
            servers,
            row(
                div("double", self.field("address", "Address", address)) if is_other else None,
                self.field("key", "Key", self.secret("key", placeholder=blank)),
            ),
            row(self.field("model", "Model", model), action("List the models", "list")),
            self.field(
                "instructions",
                "Instructions",
                instructions,
                "For this model alone. It is also sent the guidelines and the classes.",
            ),
            row(
                self.field("name", "Name of this version", name),
                self.field("examples", "Settled items as examples", examples),
            ),
            self.error("llm"),
        ]

    def connect(self, model: str) -> LLM:
        """Return the chosen server's `model`."""
        if self._address == "":
            raise InputError("Give the server's address.")
        return LLM(
            model,
            base_url=self._address,
            api_key=self._key or (None if self._address is None else ""),
            instructions=self.values["instructions"].strip(),
            examples=self.values["examples"],
        )

    def note_call(self) -> None:
        """From now on, the key belongs to this server."""
        self._key_sent_to = self._address or "usual"

    @property
    def _address(self) -> str | None:
        return self.values["address"].strip() if self.values["server"] == "other" else None

    def _take_key(self) -> None:
        """A key never follows the user to another server, and no list of models does."""
        if self._key_sent_to not in (None, self._address or "usual"):
            self._key, self._key_sent_to, self.listed = "", None, []
        self.values.pop("key", None)
        self._key = self.typed.pop("key", self._key).strip()

    def _make_llm(self) -> None:
        fields = [self.values[name] for name in ("model", "instructions", "examples")]
        if (basis := (self._address, self._key, *fields)) == self._made_from:
            return
        self.llm = self._made_from = None
        if self.values["model"].strip():
            try:
                self.llm, self._made_from = self.connect(self.values["model"]), basis
            except Error as error:
                self.faults["llm"] = without_code(error)

    def _usual_name(self) -> Id:
        """A prompt keeps the name that it has had, and a changed one gets the next number."""
        if not (model := self.values["model"].strip()):
            return ""
        text = prompt_of(self.session, self.values["instructions"].strip()).text
        wanted = model, text, self.values["examples"]
        with self.session.reading() as state:
            prompts = (each for each in state.instructions if each.worker is not None)
            latest = {state.workers.present(each.worker): each for each in prompts}
            taken = {*latest, *state.workers.ids}
        same = (n for n, p in latest.items() if (p.model, p.text, len(p.examples)) == wanted)
        numbered = (f"{model} v{n}" if n > 1 else model for n in count(1))
        return next(same, None) or next(name for name in numbered if name not in taken)
