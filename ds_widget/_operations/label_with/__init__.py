"""`label_with`: a function, such as a call to an LLM, as a worker."""

from ds_widget._operations.label_with.prompt import Prompt, prompt_of
from ds_widget._operations.label_with.replies import Answer
from ds_widget._operations.label_with.run import ModelRun, label_with

__all__ = ["Answer", "ModelRun", "Prompt", "label_with", "prompt_of"]
