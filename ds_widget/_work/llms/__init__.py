"""A function or an LLM as a worker."""

from ds_widget._work.llms.llm.worker import LLM, expected_tokens
from ds_widget._work.llms.operations import label_with, preview, try_model
from ds_widget._work.llms.prompt import Prompt, prompt_of
from ds_widget._work.llms.replies import Answer
from ds_widget._work.llms.result import ModelRun

__all__ = [
    "LLM",
    "Answer",
    "ModelRun",
    "Prompt",
    "expected_tokens",
    "label_with",
    "preview",
    "prompt_of",
    "try_model",
]
