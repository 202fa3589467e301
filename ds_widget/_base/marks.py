"""What a table of answers says beside the labels: who is a model, and who saw others' answers."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, as_id, is_missing
from ds_widget._base.messages import fix
from ds_widget._base.model_names import may_name_a_model, names_a_model

KIND = "worker_kind"  # "person" or "model"
INFORMED = "informed"
IN_VIEW = "in_view"  # whose answers an informed worker saw: "people" or "models"
SKIPPED = "skipped"
MIRRORED = "shown_mirrored"  # empty where no coin chose the order

Models: TypeAlias = Iterable[Id] | Mapping[Id, bool]

_HEADING = re.compile(r"(.+) \((person|model)\)", re.DOTALL)
_TRUTH = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}


def kind_name(is_model: bool) -> str:
    return "model" if is_model else "person"


def heading(worker: Id, is_model: bool) -> Id:
    """Return a wide table's name for a worker's column, which tells a model from a person."""
    is_plain = is_model == names_a_model(worker) and not _HEADING.fullmatch(str(worker))
    return worker if is_plain else f"{worker} ({kind_name(is_model)})"


def split_heading(name: object) -> tuple[object, str | None]:
    """Return the worker in a `heading`, and their kind if it gives one."""
    found = _HEADING.fullmatch(name) if isinstance(name, str) else None
    return (found[1], found[2]) if found else (name, None)


def kinds_in(columns: Mapping[str, pd.Series] | pd.DataFrame) -> pd.Series | None:
    """Return each row's kind of worker, if the table has that column."""
    return _words(columns.get(KIND), {"person": "person", "model": "model"})


def in_view_in(columns: Mapping[str, pd.Series] | pd.DataFrame) -> pd.Series | None:
    """Return whose answers each row's worker saw, if the table marks informed answers."""
    whose = _words(columns.get(IN_VIEW), {"people": "people", "models": "models"})
    informed = truths(columns.get(INFORMED))
    # With nothing but yes in it, `informed` is a study's record of consent.
    if informed is None or (whose is None and informed.all()):
        return whose if whose is not None and whose.notna().any() else None
    seen = pd.Series("people", informed.index, object) if whose is None else whose
    return seen.where(seen.notna().to_numpy(), "people").where(informed.to_numpy(), None)


def mirrored_in(columns: Mapping[str, pd.Series] | pd.DataFrame) -> pd.Series | None:
    """Return whether each row's item was shown mirrored, if the table says."""
    return _words(columns.get(MIRRORED), _TRUTH)


def truths(column: object) -> pd.Series | None:
    """Return a column as true or false, if it holds nothing else. An empty cell is false."""
    words = _words(column, _TRUTH)
    return None if words is None else words.eq(True)


def stated_models(frame: pd.DataFrame) -> dict[Id, bool]:
    """Return whether each worker is a model, of those whose kind a long frame gives."""
    if (kinds := kinds_in(frame)) is None:
        return {}
    pairs = pd.DataFrame({"worker": frame["worker"].to_numpy(), "kind": kinds.to_numpy()})
    known = pairs.dropna().drop_duplicates().sort_values("kind", ascending=False)
    return {
        as_id(worker, "worker"): kind == "model"
        for worker, kind in zip(known["worker"].tolist(), known["kind"], strict=True)
        if not is_missing(worker)
    }


def said_models(models: Models | None) -> dict[Id, bool]:
    """Check the keyword `models`, and return whether each worker in it is one."""
    if isinstance(models, str) or not isinstance(models, Iterable | None):
        raise InputError(f"models is {models!r}. Give a list of workers: models=[{models!r}].")
    if isinstance(models, Mapping):
        if odd := [said for said in models.values() if said not in (True, False)]:
            raise InputError(f"models= maps a worker to True or False, not to {odd[0]!r}.")
        return {as_id(name, "worker"): bool(said) for name, said in models.items()}
    return {as_id(name, "worker"): True for name in (() if models is None else models)}


def without_informed(frame: pd.DataFrame) -> pd.DataFrame:
    """Take the label from a long frame's rows that are no vote, as a project counts them.

    An answer given beside people's is none. One given beside models' alone takes their place.
    """
    if (whose := in_view_in(frame)) is None:
        return frame
    stated = stated_models(frame)
    models = [w for w in frame["worker"].dropna().unique() if stated.get(w, names_a_model(w))]
    checked = frame["item_id"][whose.eq("models").to_numpy()]
    replaced = frame["item_id"].isin(checked) & frame["worker"].isin(models)
    void = whose.eq("people").to_numpy() | replaced.to_numpy()
    labels = frame["label"].astype(object).where(~void, None)
    return frame.drop(columns=[INFORMED, IN_VIEW], errors="ignore").assign(label=labels)


def taken_for_models(workers: list[Id], undo: str) -> str:
    """Return the notice for workers who were taken for models by their names."""
    if len(workers) == 1:
        cause, which = f"{workers[0]!r} was taken for a model, by its name.", "it"
    else:
        cause, which = f"{listing(workers)} were taken for models, by their names.", "one"
    screen = f"If {which} is a person, say so under Settings, Workers."
    return cause + fix("If {} is a person, {}.", which, undo, screen=screen)


def taken_for_people(workers: Iterable[Id]) -> list[str]:
    """Return a notice for each worker who stands beside models, and may be one too."""
    screen = "If it is a model, say so under Settings, Workers."
    return [
        f"{name!r} was taken for a person."
        + fix("If it is a model, give {models}.", models=[name], screen=screen)
        for name in filter(may_name_a_model, workers)
    ]


def _words(column: object, meanings: Mapping[str, object]) -> pd.Series | None:
    """Return what each cell means, or None if a filled one is none of these words."""
    if not isinstance(column, pd.Series):
        return None
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:  # lists or mappings
        return None
    words = [str(cell).strip().casefold() for cell in distinct]
    if not set(words) <= {*meanings, ""}:
        return None
    meant = pd.Series([*map(meanings.get, words), None], dtype=object)
    return meant.take(codes).set_axis(column.index)
