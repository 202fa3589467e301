"""Label items in JupyterLab with a live Dawid-Skene model."""

from ds_widget._errors import Error, InputError, Notice, StoreError
from ds_widget._policy import Policy
from ds_widget._records import Annotation

__all__ = [
    "Annotation",
    "Error",
    "InputError",
    "Notice",
    "Policy",
    "StoreError",
]
