"""The class `LLM`."""

import threading
from collections.abc import Iterable
from functools import partial
from typing import Any

from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._state.content import unpack
from ds_widget._state.session import Session
from ds_widget._work.llms.asker import Asker, NeedsProject, Tokens, Version
from ds_widget._work.llms.llm.examples import chosen_examples, example_messages
from ds_widget._work.llms.llm.messages import parts_of, shown_item, user_message
from ds_widget._work.llms.llm.server import Server
from ds_widget._work.llms.llm.token_probabilities import class_probabilities
from ds_widget._work.llms.prompt import as_text, prompt_of
from ds_widget._work.llms.replies import Answer
from ds_widget._work.llms.schema import form_of

# For a rough estimate before any call.
_CHARACTERS_A_TOKEN, _TOKENS_A_PICTURE, _SAMPLE = 4, 800, 200


class LLM(NeedsProject):
    """A worker for `label_with` and `try_model`, on any server that speaks OpenAI's protocol.

    It is sent the guidelines, the classes, and each item's shown columns and pictures. Neither the
    key nor the server's address is ever stored in a project.

    Args:
        model: The model's name on the server.
        base_url: The server, such as "http://localhost:11434/v1". By default the environment's
            OPENAI_BASE_URL, or else OpenAI's.
        api_key: By default the environment's OPENAI_API_KEY, which is sent only to OpenAI (or to
            OPENAI_BASE_URL, if that is set) and to servers on this computer. "" is no key.
        instructions: Words for this model alone, which follow the project's guidelines.
        examples: Settled items to show with their answers: their ids, or how many, which takes
            each label in turn. The model is not asked about them, nor scored on them.
        **options: For the client's `chat.completions.create`, such as `reasoning_effort`.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        instructions: str = "",
        examples: int | Iterable[Id] = 0,
        **options: Any,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise InputError(f"The model is {model!r}. Give its name on the server.")
        if not isinstance(instructions, str):
            raise InputError(f"instructions is {instructions!r:.80}. Give a text.")
        if isinstance(examples, Iterable) and not isinstance(examples, str):
            self._examples: int | list[Id] = list(examples)
        else:
            check_count("examples", examples, 0)
            self._examples = int(examples)
        self._model, self._instructions = model.strip(), instructions
        self._server = Server(self._model, base_url, api_key, options)
        self._tokens, self._counting = Tokens(), threading.Lock()

    def __repr__(self) -> str:
        return f"LLM({self._model!r}, base_url={self.address!r})"

    def __call__(self, item: object) -> Answer:
        """It cannot be called by itself, since its prompt comes from a project."""
        raise InputError("Give the LLM itself to label_with or try_model, not inside a function.")

    @property
    def address(self) -> str:
        """Where the items are sent."""
        return self._server.address

    @property
    def input_tokens(self) -> int:
        """The tokens that it has been sent so far, as the server counted them."""
        return self._tokens.input

    @property
    def output_tokens(self) -> int:
        """The tokens that it has written so far, reasoning included."""
        return self._tokens.output

    def models(self) -> list[str]:
        """Return the names of the server's models."""
        return self._server.models()

    def _asker(self, session: Session, worker: Id | None) -> Asker:
        with session.reading():
            prompt = prompt_of(session, self._instructions)
            form, tokens = form_of(session.question_states()), Tokens()
            examples = chosen_examples(session, self._examples, worker)
            opening = [{"role": "system", "content": prompt.text}]
            opening += example_messages(session, examples)
            question = session.batch().question_name if len(form.fields) == 1 else None
        weighed = [field for field in form.fields if field.question.kind.one_class]

        def ask(content: Any) -> Answer:
            messages = [*opening, user_message(parts_of(content))]
            response = self._server.complete(messages, prompt.schema, logprobs=bool(weighed))
            self._count(getattr(response, "usage", None), tokens)
            written = getattr(getattr(response.choices[0], "logprobs", None), "content", None)
            odds = {f.question.name: class_probabilities(written or (), f) for f in weighed}
            return Answer(response, odds if form.fields[1:] else next(iter(odds.values()), None))

        version = Version(self._model, prompt.text, tuple(examples), question)
        return Asker(ask, partial(shown_item, session), version, tokens)

    def _count(self, usage: object, of_run: Tokens) -> None:
        with self._counting:
            for tokens in (self._tokens, of_run):
                tokens.input += getattr(usage, "prompt_tokens", None) or 0
                tokens.output += getattr(usage, "completion_tokens", None) or 0

    def _expected_tokens(self, session: Session, n_items: int) -> int:
        with session.reading() as state:
            kept = state.items.kept()
            sample = kept[:: 1 + len(kept) // _SAMPLE].tolist()
            sizes = [_size(session, item) for item in sample]
            examples = chosen_examples(session, self._examples, None)
            each = len(prompt_of(session, self._instructions).text) / _CHARACTERS_A_TOKEN
            each += sum(_size(session, item) for item in examples)
        return round(n_items * (each + sum(sizes) / max(len(sizes), 1)))


def expected_tokens(session: Session, llm: LLM, n_items: int) -> int:
    """Estimate, roughly and with no call, the tokens that so many items would be sent."""
    return llm._expected_tokens(session, n_items)  # noqa: SLF001


def _size(session: Session, item: int) -> float:
    pictures: list[object] = []
    content = unpack(session.project.state.shown_content(item), pictures.append)
    return len(as_text(content)) / _CHARACTERS_A_TOKEN + len(pictures) * _TOKENS_A_PICTURE
