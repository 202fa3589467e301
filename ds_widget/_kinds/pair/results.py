"""The results of pairs: a ranking of the systems, workers' habits, and preference data."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.flags import FAVOURS_A_SIDE
from ds_widget._base.wording import percent
from ds_widget._kinds.classes.results import ClassResults
from ds_widget._kinds.facts import AnswerFacts, Rows
from ds_widget._kinds.pair import ranking
from ds_widget._kinds.pair.habits import habits_of
from ds_widget._kinds.pair.items import PairItems, prompt_column, read_pairs
from ds_widget._kinds.results import Figures, WorkerFigure
from ds_widget._model.answers import Floats


class PairResults(ClassResults):
    views = frozenset({"confusion", "ranking"})
    worker_figures = (
        WorkerFigure("first_share", "Chose the first", percent),
        WorkerFigure("longer_share", "Chose the longer", percent),
    )
    reads_facts = True
    flags = (FAVOURS_A_SIDE,)
    exports: ClassVar = {"preferences": ("Preferences", "Prompt, chosen and rejected")}

    def read_items(self, rows: Rows) -> PairItems:
        return read_pairs(self.kind.settings, rows)

    def ranking(self, facts: AnswerFacts) -> tuple[pd.DataFrame, list[str]]:
        if self.kind.settings["systems"] is None:
            raise InputError(
                "This pair does not say which system made each candidate, so there is nothing to "
                "rank. Name their columns in a new project, as in Pair(..., systems=('a', 'b'))."
            )
        return ranking.ranking_table(facts)

    def turns(self, facts: AnswerFacts) -> Floats | None:
        return ranking.turns(facts)

    def with_habits(self, workers: pd.DataFrame, facts: AnswerFacts) -> pd.DataFrame:
        found, own = habits_of(facts), facts.workers.get_indexer(workers.index)
        flags = [
            ", ".join(filter(None, [others, FAVOURS_A_SIDE.name * leans]))
            for others, leans in zip(
                workers["flags"], found.favours_a_side[own].tolist(), strict=True
            )
        ]
        table = workers.assign(flags=pd.Series(flags, workers.index, workers["flags"].dtype))
        for name in ("first_share", "longer_share"):
            table.insert(list(table).index("flags"), name, getattr(found, name)[own])
        return table

    def export_table(self, name: str, contents: Sequence[Any], labels: pd.Series) -> pd.DataFrame:
        return self.training_table(pd.DataFrame(contents, labels.index, dtype=object), labels)

    def training_table(self, contents: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
        """A tie, or a pair with an empty candidate, teaches no preference."""
        settings = self.kind.settings
        both = contents.reindex(columns=self.kind.columns).astype(object)
        is_empty = both.isna() | both.map(lambda cell: isinstance(cell, str) and not cell.strip())
        kept = labels.ne("tie").to_numpy() & ~is_empty.any(axis=1).to_numpy()
        left_wins, (left, right) = labels.eq("left").to_numpy(), both.to_numpy().T
        prompt = prompt_column(settings, contents.columns)
        columns = {
            **({"prompt": contents[prompt]} if prompt in contents else {}),
            "chosen": np.where(left_wins, left, right),
            "rejected": np.where(left_wins, right, left),
        }
        return pd.DataFrame(columns, contents.index)[kept].infer_objects()

    @classmethod
    def about_worker(cls, figures: Figures) -> str:
        shares = {"the side shown first": "first_share", "the longer candidate": "longer_share"}
        known = (each for each in shares.items() if not math.isnan(figures[each[1]]))
        said = " and ".join(f"{what} in {percent(figures[name])}" for what, name in known)
        return said and f"Of their choices, they took {said}."
