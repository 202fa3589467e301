"""The events about learning from the items' content."""

from dataclasses import dataclass

from ds_widget._base.ids import Id
from ds_widget._state.events.base import Event
from ds_widget._state.project_state import ProjectState
from ds_widget._state.store.log import Entry
from ds_widget._state.stored_features import FeatureSource


@dataclass(frozen=True)
class LearnFromContent(Event, event_type="learn_from_content"):
    source: FeatureSource | None = None  # None turns it off
    columns: list[str] | None = None

    def apply(self, state: ProjectState, entry: Entry) -> None:
        features = state.features
        features.source, features.columns, features.blob_of = self.source, self.columns, {}
        features.named_hidden = state.columns.hidden_of(self.columns or ())
        features.chosen_at = entry.seq


@dataclass(frozen=True)
class SetFeatures(Event, event_type="features"):
    items: list[Id]
    digest: str  # of the blob that has a row for each

    def apply(self, state: ProjectState, entry: Entry) -> None:
        features = state.features
        features.blobs[self.digest] = items = [state.items.codes[item] for item in self.items]
        features.blob_of |= dict.fromkeys(items, self.digest)
        features.changed_at = entry.seq
