"""The results of a kind whose workers may miss what is there, and add what is not."""

from ds_widget._base.wording import percent
from ds_widget._kinds.results import Figures, Results, WorkerFigure


class PrecisionResults(Results):
    views = frozenset({"outcomes", "precision"})
    worker_figures = (
        WorkerFigure("precision", "Precision", percent),
        WorkerFigure("recall", "Recall", percent),
    )
    figures_mean = (
        "Precision is the share of what a worker marks that is right, and recall the share of "
        "what is right that they find."
    )

    @classmethod
    def habit(cls, figures: Figures) -> str:
        return f"P {percent(figures['precision'])} · R {percent(figures['recall'])}"

    @classmethod
    def about_worker(cls, figures: Figures) -> str:
        return f"Precision {percent(figures['precision'])}, recall {percent(figures['recall'])}."
