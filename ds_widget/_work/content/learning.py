"""Turns learning from content on and off, and stores the features that it is given."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ds_widget._aggregate.tables.features import Vectors, as_vectors, features_for
from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._io.vocabulary import is_label, is_result
from ds_widget._model.content.features import NOT_FOR_TAGS
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.item_features import column_kinds, own_features, read
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._state.stored_features import Rows, pack, take
from ds_widget._work.items.display import check_columns

Embed = Callable[[list[Any]], Any]

BLOB_ITEMS = 1000  # erasing one item writes its blob again
PROBES = 8  # items on which a function shows that it is the one whose vectors are stored


def learn_from_content(session: Session, features: Any = None) -> None:
    """Carry out `Project.learn_from_content`."""
    with session.reading():
        if features is not False and not any(q.kind.one_class for q in session.question_states()):
            raise InputError(NOT_FOR_TAGS)
    if callable(features):
        _embed(session, features)
    else:
        with session.writing() as batch:
            if features is False:
                _choose(batch, events.LearnFromContent())
            elif features is None or features is True or _names_columns(features):
                _choose(batch, _own(batch.state, None if features is True else features))
            else:
                _store_given(batch, features)
    session.project.embed = features if callable(features) else None


def embed_changes(session: Session) -> None:
    """Give new and edited items their vectors, if this process has the project's function."""
    with session.reading() as state:
        embed = session.project.embed if state.features.source == "function" else None
        if embed is None or state.features.blob_of.keys() >= set(state.items.kept().tolist()):
            return
    try:
        _embed(session, embed)
    except Exception as error:
        message = f"The items are saved, but have no vectors: the function raised {error!r}."
        warnings.warn(message, Notice, stacklevel=3)


def stage_erasure(batch: Batch, session: Session, items: list[int]) -> None:
    """Delete every blob with features of these items, and store its other rows anew."""
    stored, gone = batch.state.features, set(items)
    for digest in stored.holding(gone):
        own = stored.blobs[digest]
        kept = [at for at, i in enumerate(own) if i not in gone and stored.blob_of.get(i) == digest]
        if kept:
            _stage(batch, [own[at] for at in kept], take(read(session.log, digest), kept))
        batch.erased_blobs.append(digest)


def _choose(batch: Batch, choice: events.LearnFromContent) -> None:
    stored = batch.state.features
    if (stored.source, stored.columns) != (choice.source, choice.columns):
        batch.add(choice)


def _names_columns(features: Any) -> bool:
    return isinstance(features, str) or (
        isinstance(features, list | tuple) and all(isinstance(each, str) for each in features)
    )


def learnable_columns(state: ProjectState) -> dict[str, bool]:
    """Return the columns of text or numbers, each with whether it is learnt from by default.

    Those are the ones on show, less any that seem to hold a label: the classifier would only count
    it twice. Beside text, numbers are mostly ids, and are left out too.
    """
    has_text, shown = column_kinds(state.contents), state.shown_columns
    hidden = set(state.column_verdicts).difference(shown or ())
    seen = [name for name in has_text if name not in hidden]
    plain = [name for name in seen if not (is_label(name) or is_result(name))] or seen
    usual = [name for name in plain if has_text[name]] or plain
    return {name: name in usual for name in has_text}


def _own(state: ProjectState, columns: str | Sequence[str] | None) -> events.LearnFromContent:
    """Check that the items have text or numbers: in these columns, or else in the usual ones."""
    kept, usable = state.items.kept(), learnable_columns(state)
    if (
        isinstance(columns, list | tuple)
        and len(columns) == len(kept) > 9
        and columns[0] not in usable
    ):
        raise InputError("A list names columns. Give texts as a Series, by item id.")
    if columns is None:
        names = [name for name, usual in usable.items() if usual]
    else:
        names = list(dict.fromkeys([columns] if isinstance(columns, str) else columns))
        if not names or any(name not in usable for name in names):
            check_columns(names, state)
    if not len(kept):
        return events.LearnFromContent("items", names or None)
    if (odd := [name for name in names if name not in usable]) or not names:
        raise InputError(
            f"The items have no text or numbers{f' in {listing(odd)}' * bool(odd)} to learn from. "
            "For images or sound, call learn_from_content in a notebook with a frame of vectors, "
            "or a function that makes them."
        )
    if (numbers := own_features(state.contents, names)[1]).shape[1]:
        as_vectors(numbers[kept], state.items.kept_index("item_id").tolist(), "The numeric columns")
    return events.LearnFromContent("items", names)


def _store_given(batch: Batch, features: Any) -> None:
    state = batch.state
    items, ids = state.items.kept().tolist(), state.items.kept_index("item_id").tolist()
    if isinstance(features, np.ndarray | list | tuple):
        rows: Rows = _in_order(features, ids, "The features")
    else:
        rows = features_for(features, ids)
    trial = Batch(state)
    _stage(trial, items, rows)
    stored = state.features
    if stored.source != "given" or trial.blobs.keys() != set(stored.blob_of.values()):
        batch.add(events.LearnFromContent("given"))
        _stage(batch, items, rows)


def _embed(session: Session, embed: Embed) -> None:
    """Store a function's vectors: of all items, or of those without one if it is the same."""
    with session.reading() as state:
        ids, chosen_at = list(state.items.ids), state.features.chosen_at
        editions = {item: state.contents.edition(item) for item in state.items.kept().tolist()}
        have = dict(state.features.blob_of) if state.features.source == "function" else {}
        probes, stored = _probes(session, have)

    def vectors_of(items: list[int]) -> Vectors:
        made = embed([session.shown_content(item) for item in items])
        return _in_order(made, [ids[item] for item in items], "The function's vectors")

    same = False
    # A function that is fitted on its input may fail on so few, or give other vectors.
    with suppress(Exception):
        same = bool(probes) and _alike(vectors_of(probes), stored)
    items = [item for item in editions if not (same and item in have)]
    vectors = vectors_of(items) if items else np.zeros((0, 1), np.float32)
    if same and items and vectors.shape[1] != np.shape(stored)[1]:
        raise InputError(
            f"The function's new vectors have {count(vectors.shape[1], 'number')}, and those "
            f"that are stored have {np.shape(stored)[1]:,}."
        )
    with session.writing() as batch:
        if not same:
            batch.add(events.LearnFromContent("function"))
        elif batch.state.features.chosen_at != chosen_at:
            return  # a colleague has chosen other features meanwhile
        edition = batch.state.contents.edition
        fresh = [at for at, item in enumerate(items) if edition(item) == editions[item]]
        _stage(batch, [items[at] for at in fresh], take(vectors, fresh))


def _probes(session: Session, blob_of: dict[int, str]) -> tuple[list[int], Rows]:
    """Return a few items that have a vector, and their vectors."""
    if not blob_of:
        return [], []
    digest = next(iter(blob_of.values()))
    own = session.project.state.features.blobs[digest]
    places = [at for at, item in enumerate(own) if blob_of.get(item) == digest][:PROBES]
    return [own[at] for at in places], take(read(session.log, digest), places)


def _alike(made: Vectors, stored: Any) -> bool:
    """Allow for the rounding that another batch size or processor brings."""
    scale = 1e-3 * np.abs(stored).max(axis=0).clip(np.abs(stored).mean())
    return made.shape == stored.shape and bool((np.abs(made - stored) <= scale).all())


def _in_order(rows: Any, ids: list[Id], what: str) -> Vectors:
    """Check vectors that come in the order of their items, without ids."""
    rows = rows.toarray() if hasattr(rows, "toarray") else rows
    if not np.iterable(rows):
        raise InputError(f"{what} are a {type(rows).__name__}. Give a row of numbers an item.")
    rows = rows if hasattr(rows, "shape") else list(rows)
    if len(rows) != len(ids):
        raise InputError(
            f"{what} have {count(len(rows), 'row')} for {count(len(ids), 'item')}. "
            "Give one row for each item, in their order."
        )
    return as_vectors(rows, ids, what)


def _stage(batch: Batch, items: list[int], rows: Rows) -> None:
    for start in range(0, len(items), BLOB_ITEMS):
        ids = [batch.state.items.ids[item] for item in items[start : start + BLOB_ITEMS]]
        blob = pack(ids, rows[start : start + BLOB_ITEMS])
        digest = hashlib.sha256(blob).hexdigest()
        batch.blobs[digest] = blob
        batch.add(events.SetFeatures(ids, digest))
