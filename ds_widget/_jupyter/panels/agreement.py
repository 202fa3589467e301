"""How often each pair of workers gives the same answer."""

import numpy as np

from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.crowd import Worker
from ds_widget._jupyter.panels.heat_map import HeatMap
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot

_ENOUGH = 5  # shared items


class AgreementPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "agreement")
        self._workers: list[Worker] = []
        self._kappa = ""
        self._pairs: dict[tuple[int, int], list[float]] = {}
        self.heat = HeatMap(self, ("Worker", "Other worker"), self._describe, self._pick)
        self.set_content(self.heat.figure)

    def draw(self, now: Snapshot) -> str | None:
        # Where answers can be nearly the same, the plain share would count them as different.
        self._kappa, plain = now.terms.kappa, now.kind.one_class and not now.kind.ordered
        shown = "The share of the same answers" if plain else self._kappa
        hint = f"{shown}, for pairs with {_ENOUGH} or more items in common"
        self.set_heading("Agreement", hint=hint)
        workers = now.shown
        if len(workers) < 2:
            return now.why_no_workers or "Agreement needs two workers."
        place = {worker.id: at for at, worker in enumerate(workers)}
        shares = np.full((len(workers), len(workers)), np.nan)
        pairs = {}
        table = now.queries.agreement(list(place))
        for a, b, n_shared, agreement, *_, kappa in table.itertuples(index=False, name=None):
            for at in (place[a], place[b]), (place[b], place[a]):
                pairs[at] = [n_shared, agreement, kappa]
                shares[at] = np.nan if n_shared < _ENOUGH else agreement if plain else kappa
        self._workers, self._pairs = workers, pairs
        names = [f"◆ {worker.id}" if worker.model else worker.id for worker in workers]
        row = None if now.selection.worker is None else place.get(now.selection.worker)
        selected = [] if row is None else [(row, column) for column in range(len(workers))]
        selected = [at for at in selected if not np.isnan(shares[at])]
        self.heat.show(shares, names, names, selected, decimals=not plain)
        if np.isnan(shares).all():
            return "Too little overlap: these workers have hardly any items in common."
        return None

    def _describe(self, row: int, column: int) -> list[Node]:
        names = [self._workers[at].name() for at in dict.fromkeys((row, column))]
        pair = self._pairs.get((row, column))
        if pair is None:
            return names if row == column else [*names, div("", "No items in common.")]
        n_shared, agreement, kappa = pair
        same = f"The same answer on {percent(agreement)} of {count(n_shared, 'item')}."
        return [*names, div("", same), div("", f"{self._kappa}: {kappa:.2f}")]

    def _pick(self, row: int, column: int) -> None:
        self.context.select("selected_worker", self._workers[row].id)
