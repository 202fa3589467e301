"""Calls a server through OpenAI's client, and says plainly what went wrong."""

import inspect
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from ds_widget._base.errors import Error, InputError, did_you_mean
from ds_widget._base.extras import require
from ds_widget._base.messages import fix
from ds_widget._work.llms.retrying import SetUpError, lacks_credit

_NO_KEY = "none"  # the client wants a key, also for a server that has none
_BAD_ADDRESS = "The server's address must be like http://localhost:11434/v1."
_OWN_OPTIONS = ("base_url", "api_key", "instructions", "examples")
_UNKNOWN_MODEL = re.compile(r"model_not_found|invalid model|model.{0,80}(?:not found|not exist)")
# How a server's complaint names each of the things that we ask for unbidden.
_NAMED = {
    "logprobs": r"log.?prob",
    "temperature": "temperature",
    "response_format": r"response.?format|json.?schema|json.?object|structured.?output|grammar",
}


class ServerError(Error):
    """The server refused a request. Its `response` says whether to try again."""

    def __init__(self, message: str, response: object) -> None:
        super().__init__(message)
        self.response = response


class NoConnectionError(Error):
    """The server did not answer."""


class Server:
    """One model on one server. It learns which of our wishes the server refuses."""

    def __init__(
        self, model: str, base_url: str | None, api_key: str | None, options: Mapping[str, Any]
    ) -> None:
        self._openai = require("openai", extra="llm", purpose="dsw.LLM")
        base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        self._key = (_environments_key(base_url) if api_key is None else api_key).strip()
        _check_access(base_url, self._key)
        self._client = self._openai.OpenAI(
            base_url=base_url, api_key=self._key or _NO_KEY, max_retries=0
        )
        known = inspect.signature(self._client.chat.completions.create).parameters.keys()
        for name in sorted(options.keys() - (known - {"messages", "stream"})):
            hint = did_you_mean(name, [*_OWN_OPTIONS, *known - {name}])
            raise InputError(f"LLM has no option {name!r}.{hint}")
        self._model, self._options = model, dict(options)
        self._refused: set[str] = set()
        self.address = _without_secrets(str(self._client.base_url))

    def complete(self, messages: list[Any], schema: dict[str, Any], *, logprobs: bool) -> Any:
        """Return the response to some messages."""
        while True:
            wishes = self._wishes(schema, logprobs)
            request = {k: v for k, v in (wishes | self._options).items() if v is not None}
            try:
                response = self._client.chat.completions.create(
                    model=self._model, messages=messages, **request
                )
            except self._openai.APIError as error:
                if not self._learn(error, wishes):
                    raise self._plain(error) from None
            else:
                return self._checked(response)

    def models(self) -> list[str]:
        """Return the names of the server's models."""
        try:
            return sorted(model.id for model in self._client.models.list(timeout=20))
        except self._openai.APIError as error:
            raise self._plain(error, is_about_model=False) from None
        except (AttributeError, TypeError, ValueError):  # the client got a web page
            raise self._not_an_api() from None

    def _wishes(self, schema: dict[str, Any], logprobs: bool) -> dict[str, Any]:
        """Return what makes the answers better, where the user has not chosen otherwise."""
        wishes: dict[str, Any] = {"temperature": 0}
        if logprobs and self._options.get("logprobs", True) and "logprobs" not in self._refused:
            wishes |= {"logprobs": True, "top_logprobs": 5}  # the most that every server allows
        reply_format = {"name": "label", "schema": schema, "strict": True}
        wishes["response_format"] = {"type": "json_schema", "json_schema": reply_format}
        if "json_schema" in self._refused:
            wishes["response_format"] = {"type": "json_object"}
        return {name: wish for name, wish in wishes.items() if name not in self._refused}

    def _learn(self, error: Any, wishes: dict[str, Any]) -> bool:
        """Give up a wish that an error complains of, and say whether there was one."""
        if getattr(error, "status_code", None) not in (400, 403, 404, 422, 500, 501):
            return False
        for name, pattern in _NAMED.items():
            if name in wishes.keys() - self._options and re.search(pattern, _told(error)):
                is_schema = name == "response_format" and wishes[name]["type"] == "json_schema"
                self._refused.add("json_schema" if is_schema else name)
                return True
        return False

    def _checked(self, response: Any) -> Any:
        if getattr(response, "choices", None):
            return response
        if error := getattr(response, "error", None):
            raise ServerError(f"The server reports an error: {self._quoted(error)}", None)
        raise self._not_an_api()

    def _plain(self, error: Any, *, is_about_model: bool = True) -> Error:
        status, server = getattr(error, "status_code", None), f"The server at {self.address}"
        if status is None:
            return NoConnectionError(f"{server} does not answer. Is it running, at that address?")
        if status == 401:
            wants = f"{server} wants a key." + fix("Give it as api_key=.")
            return SetUpError(f"{server} refused the key." if self._key else wants)
        if status == 402 or lacks_credit(error):
            return SetUpError(f"{server} says that the key's account has no credit left.")
        body = error.body if isinstance(error.body, Mapping) else {}
        words = self._quoted(body.get("message") or error.message)
        if is_about_model and status in (400, 403, 404) and _UNKNOWN_MODEL.search(_told(error)):
            return SetUpError(f"{server} has no model {self._model!r}.")
        if status in (404, 405):
            if is_about_model and "model" in words.lower():
                return SetUpError(f"{server} cannot use the model {self._model!r}: {words}")
            return self._not_an_api()
        return ServerError(f"The server answered {status}: {words}", error.response)

    def _not_an_api(self) -> SetUpError:
        hint = "" if self.address.endswith("/v1") else " Such an address usually ends in /v1."
        return SetUpError(f"{self.address} does not answer in OpenAI's protocol.{hint}")

    def _quoted(self, words: object) -> str:
        """Return a server's words without the key, which some repeat."""
        return (str(words).replace(self._key, "...") if self._key else str(words))[:300]


def _told(error: Any) -> str:
    return f"{error} {error.body}".lower()


def _environments_key(base_url: str | None) -> str:
    """Return OPENAI_API_KEY, unless it would go to a third party that it was not meant for."""
    meant_for = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com"
    try:
        host = urlsplit(str(base_url or meant_for)).hostname
        is_trusted = host in (urlsplit(meant_for).hostname, "localhost", "127.0.0.1", "::1")
    except ValueError:
        raise InputError(_BAD_ADDRESS) from None
    return os.environ.get("OPENAI_API_KEY", "") if is_trusted else ""


def _check_access(base_url: str | None, key: str) -> None:
    if base_url is None and not key:
        raise InputError(
            "There is no key for OpenAI."
            + fix(
                "Set OPENAI_API_KEY, give api_key=, or name another server with base_url=.",
                screen="Give one, or the address of another server.",
            )
        )
    if base_url is not None and not re.match(r"https?://[^/\s]+\S*\Z", str(base_url)):
        raise InputError(_BAD_ADDRESS)
    if not (key.isascii() and key.isprintable()):
        raise InputError("The key has a line break or another character that no key has.")


def _without_secrets(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
