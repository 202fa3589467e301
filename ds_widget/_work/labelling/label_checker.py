"""Checks labels against a question as it will be once a batch is saved."""

import json

from ds_widget._base.ids import Id, as_id
from ds_widget._base.lazy import lazy
from ds_widget._base.questions import Label
from ds_widget._state.batch import Batch
from ds_widget._state.content import unpack
from ds_widget._state.events import AddItem


class LabelChecker:
    """Knows the batch's own new classes and items, and the classes that have been removed."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._question = batch, batch.question
        classes = self._question.classes
        self._kept = [*classes.ids, *sorted(batch.new_classes, key=str)]
        names = [*self._kept, *classes.dropped - batch.new_classes]
        self._places = {name: place for place, name in enumerate(names)}

    def checked(self, given: object, item: Id) -> Label | None:
        """Return the project's form of a label, or None if removed classes leave no answer."""
        kind, n_kept = self._question.kind, len(self._kept)
        coded = kind.check(given, self._code_of, self._content(item))
        kept = kind.recode(coded, lambda place: place if place < n_kept else None)
        return None if kept is None else kind.map_classes(kept, self._kept.__getitem__)

    def _code_of(self, value: object) -> int:
        classes = self._question.classes
        name = as_id(value, classes.what)
        return self._places[name] if name in self._places else classes.code(classes.present(name))

    def _content(self, item: Id) -> object:
        if not self._question.kind.reads_content:
            return None
        if item in self._new_contents:
            return unpack(json.loads(self._new_contents[item]))
        return self._question.content_for(self._question.items.code(item))

    @lazy
    def _new_contents(self) -> dict[Id, str]:
        _, _, kinds, items, _, _, details = self._batch.columns
        rows = zip(kinds, items, details, strict=True)
        return {item: detail for kind, item, detail in rows if kind == AddItem.event_type}
