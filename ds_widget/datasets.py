"""Ten public sets of crowd annotations, with the truth for all or some of their items."""

import csv
import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from ds_widget._base.errors import Error, InputError, did_you_mean

__all__ = ["NAMES", "Dataset", "load"]

_REPOSITORY = "yuan-li/truth-inference-at-scale"
_COMMIT = "621789b2d57324d3559dc973b2613d2296d73f55"
_URL = f"https://raw.githubusercontent.com/{_REPOSITORY}/{_COMMIT}/data"
# Each set's folder in the repository, the study that it comes from, and its files' SHA-256.
_REGISTRY = Path(__file__).with_suffix(".csv").read_text("utf-8").splitlines()
_SOURCES = {row["name"]: row for row in csv.DictReader(_REGISTRY)}

NAMES = tuple(_SOURCES)


@dataclass(frozen=True, eq=False)
class Dataset:
    """The set `name`: its `annotations`, its `truth` by item, and its `credit`."""

    name: str
    annotations: pd.DataFrame = field(repr=False)
    truth: pd.Series = field(repr=False)
    credit: str


def load(name: str, *, folder: str | os.PathLike[str] | None = None) -> Dataset:
    """Return one of `NAMES`, downloading it on first use. Every file is checksummed.

    Where a worker answered an item twice, the last answer is kept.

    It has `annotations`, `truth` and `credit`. The truth may cover only some items. A download goes
    to the user's cache folder, or to the one that DS_WIDGET_CACHE names.

    Args:
        name: The set's name, such as "rte".
        folder: A folder with `label.csv` and `truth.csv` in `<name>/` or `crowd/<name>/`, so that
            nothing is downloaded. The default is the environment variable DS_WIDGET_DATA.
    """
    if name not in NAMES:
        raise InputError(
            f"There is no data set {name!r}.{did_you_mean(name, NAMES)} "
            f"The sets are: {', '.join(NAMES)}."
        )
    folder = folder or os.environ.get("DS_WIDGET_DATA")
    labels, truth = (
        _find(Path(folder).expanduser(), name, file) if folder else _fetch(name, file)
        for file in ("label.csv", "truth.csv")
    )
    study = _SOURCES[name]["study"]
    annotations = pd.read_csv(labels).rename(columns={"item": "item_id"})
    return Dataset(
        name,
        annotations.drop_duplicates(["item_id", "worker"], keep="last", ignore_index=True),
        pd.read_csv(truth, index_col="item")["truth"].rename_axis("item_id"),
        f"Labelled by the crowd workers of {study}. Copy: github.com/{_REPOSITORY} (MIT).",
    )


def _find(folder: Path, name: str, file: str) -> Path:
    for path in (folder / name / file, folder / "crowd" / name / file):
        try:
            content = path.read_bytes()
        except OSError:
            continue
        if hashlib.sha256(content).hexdigest() != _SOURCES[name][file]:
            raise InputError(
                f"{path} differs from the published file. Replace it with {_address(name, file)}, "
                "or read a file of your own with read_annotations()."
            )
        return path
    raise InputError(
        f"{folder} has no readable {name}/{file} or crowd/{name}/{file}. Correct the folder, "
        "or leave out both `folder` and DS_WIDGET_DATA to download the set."
    )


def _fetch(name: str, file: str) -> Path:
    import pooch  # slow to import

    address = _address(name, file)
    cache = os.environ.get("DS_WIDGET_CACHE") or pooch.os_cache("ds_widget")
    try:
        return Path(pooch.retrieve(address, _SOURCES[name][file], file, Path(cache) / name))
    except (OSError, ValueError) as error:  # pooch reports a wrong checksum as a ValueError
        raise Error(
            f"Could not download {address} ({error}). Try again, or copy the set's two files "
            f"into some/folder/{name}/ and pass folder='some/folder'."
        ) from error


def _address(name: str, file: str) -> str:
    return f"{_URL}/{_SOURCES[name]['folder']}/{file}"
