"""A function or an LLM as a worker."""

from ds_widget._operations.label_with.llm.worker import LLM, expected_tokens
from ds_widget._operations.label_with.operations import label_with, preview, try_model
from ds_widget._operations.label_with.prompt import Prompt, prompt_of
from ds_widget._operations.label_with.replies import Answer
from ds_widget._operations.label_with.result import ModelRun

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
