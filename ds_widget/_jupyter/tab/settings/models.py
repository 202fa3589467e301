"""An LLM as a worker: tried on a few items, scored on the settled ones, and put to work."""

from collections.abc import Callable
from importlib.util import find_spec

import pandas as pd

from ds_widget._base.errors import Error, InputError, listing
from ds_widget._base.extras import EXTRAS
from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.markup import Node, div, tag
from ds_widget._jupyter.tab.form import action, changes_nothing, problem
from ds_widget._jupyter.tab.settings import model_results
from ds_widget._jupyter.tab.settings.model_choice import ModelChoice
from ds_widget._jupyter.tab.settings.model_job import JobWatch, ModelJob
from ds_widget._jupyter.tab.wording import without_code
from ds_widget._work.llms import (
    LLM,
    ModelRun,
    expected_tokens,
    label_with,
    preview,
    try_model,
)

_A_FEW, _AT_ONCE = 3, 4
_CLOSING_SECONDS = 5


class ModelsSection(ModelChoice):
    title, hint = "Models", "Try an LLM's prompt on the settled items, and then let it label."

    def prepare(self) -> None:
        super().prepare()
        self._job: ModelJob | None = None
        self._mistakes_of: Id | None = None

    def close(self) -> None:
        if job := getattr(self, "_job", None):
            job.stop(_CLOSING_SECONDS)
        super().close()

    def parts(self) -> list[Node | None]:
        if not find_spec("openai"):
            install = tag("code", "copyable", f'pip install "{EXTRAS["llm"]}"')
            return [div("", "This needs OpenAI's client, which also calls other servers:"), install]
        fields = self.choice_parts()
        if self._job and isinstance(self._job.result, list):  # the models that were asked for
            self.listed, self._job = self._job.result, None
            fields = self.choice_parts()
        question = self.question_field()
        versions = model_results.versions_part(self.asked)
        wrong = self._mistakes_of if versions else None
        mistakes = None if wrong is None else model_results.mistakes_part(self.asked, wrong)
        compared = div("apart part", question, versions, mistakes) if versions else None
        return [*fields, self._sending(), self._job_part(), compared]

    def _sending(self) -> Node | None:
        """Say what will go where. The buttons that send it stand only beside these words."""
        if self.llm is None:
            return None
        with self.session.reading() as state:
            shown, n_items = state.shown_columns, len(state.items.kept())
            n_gold = len(
                {item for own in state.questions for item in own.gold} - state.items.removed
            )
        try:
            each = expected_tokens(self.session, self.llm, 1)
        except Error as error:
            self.faults["examples.count"] = without_code(error)
            return self.error("examples.count")
        item = "each item" if shown is None else f"each item's {listing(shown, 30)}"
        answers = ", the examples with their answers" * bool(self.values["examples"])
        told = (
            f"These buttons send the guidelines, the classes, the instructions{answers} and {item} "
            f"to {self.llm.address}. That is about {each:,} tokens an item, and at most about "
            f"{each * n_items:,} for all {n_items:,}."
        )
        score = action(f"Score it on {count(n_gold, 'settled item')}", "score") if n_gold else None
        buttons = action(f"Try it on {_A_FEW} items", "preview"), score
        work = action("Label the items", "label", kinds="primary")
        settle = "To score it, first settle some items: in an audit, in Review, or under Items."
        return div(
            "part boxed",
            div("", told),
            div("inline", *buttons, work),
            None if n_gold else div("hint", settle),
        )

    def _job_part(self) -> Node | None:
        if (job := self._job) is None:
            return None
        if job.is_running:
            figures = f": {job.n_done:,} of {job.n_expected:,}" if job.n_expected else "…"
            told = div("", "Stopping…" if job.is_stopping else f"{job.title}{figures}")
            own = {"value": str(job.n_done), "max": str(job.n_expected)} if job.n_expected else {}
            bar = tag("progress", "grow", aria_label=job.title, **own)
            return div("inline", told, bar, action("Stop", "stop"))
        if isinstance(job.result, pd.DataFrame):
            return model_results.preview_part(self.session, job.result)
        if isinstance(job.result, ModelRun):
            return model_results.run_part(job.result)
        return problem(job.problem) if job.problem else None

    def on_list(self) -> None:
        server = self.connect("any")
        self._start("Asking for the models", lambda _: server.models())

    def on_preview(self) -> None:
        llm, _ = self._chosen()
        self._start("Trying it", lambda watch: preview(self.session, llm, _A_FEW, watch=watch))

    def on_score(self) -> None:
        self._run("Scoring it", try_model)

    def on_label(self) -> None:
        self._run("Labelling", label_with)

    @changes_nothing
    def on_stop(self) -> None:
        if self._job:
            self._job.stop()

    @changes_nothing
    def on_mistakes(self, worker: Id) -> None:
        self._mistakes_of = None if worker == self._mistakes_of else worker

    def _run(self, title: str, operation: Callable[..., ModelRun]) -> None:
        llm, name = self._chosen()
        self._start(
            title,
            lambda watch: operation(self.session, llm, name, concurrency=_AT_ONCE, watch=watch),
        )

    def _chosen(self) -> tuple[LLM, str]:
        name = " ".join(self.values["name"].split())
        if self.llm is None or not name:
            raise InputError("Give the model, and a name for this version.")
        return self.llm, name

    def _start(self, title: str, work: Callable[[JobWatch], object]) -> None:
        if self._job and self._job.is_running:
            raise InputError("The model is still at work. Wait for it, or stop it.")
        self.note_call()
        self._job = ModelJob(title, work, self.redraw_soon)
