"""Label items in JupyterLab with a live Dawid-Skene model."""

from ds_widget import compat, datasets
from ds_widget._aggregate.aggregate import aggregate
from ds_widget._aggregate.agreement import class_agreement, krippendorff_alpha, pairwise_agreement
from ds_widget._aggregate.batch import KOS, DawidSkene, MajorityVote, SpectralDawidSkene
from ds_widget._aggregate.online import OnlineDawidSkene
from ds_widget._aggregate.schedules import Online1, Online2
from ds_widget._base.errors import Error, InputError, Notice, StoreError
from ds_widget._base.policy import Policy
from ds_widget._base.records import Annotation
from ds_widget._io.reading import read_annotations, read_items
from ds_widget._kinds.pair.kind import Pair
from ds_widget._kinds.pair.making import make_pairs
from ds_widget._kinds.scale.kind import Scale
from ds_widget._kinds.spans.kind import Spans
from ds_widget._kinds.tags.kind import Tags
from ds_widget._project import Project, annotate, replay
from ds_widget._work.llms import LLM, Answer

__version__ = "0.1.0"

__all__ = [
    "KOS",
    "LLM",
    "Annotation",
    "Answer",
    "DawidSkene",
    "Error",
    "InputError",
    "MajorityVote",
    "Notice",
    "Online1",
    "Online2",
    "OnlineDawidSkene",
    "Pair",
    "Policy",
    "Project",
    "Scale",
    "Spans",
    "SpectralDawidSkene",
    "StoreError",
    "Tags",
    "aggregate",
    "annotate",
    "class_agreement",
    "compat",
    "datasets",
    "krippendorff_alpha",
    "make_pairs",
    "pairwise_agreement",
    "read_annotations",
    "read_items",
    "replay",
]
