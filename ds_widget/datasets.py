"""Ten public sets of crowd annotations, with the truth for all or some of their items."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ds_widget._base.errors import Error, InputError, did_you_mean

__all__ = ["NAMES", "Dataset", "load"]

_REPOSITORY = "yuan-li/truth-inference-at-scale"
_COMMIT = "621789b2d57324d3559dc973b2613d2296d73f55"
_URL = f"https://raw.githubusercontent.com/{_REPOSITORY}/{_COMMIT}/data"


class _Source(NamedTuple):
    folder: str
    study: str
    label_sha256: str
    truth_sha256: str


_SOURCES = {
    "bluebird": _Source(
        "SpectralMethodsMeetEM/bluebird",
        "Welinder et al. 2010",
        "e9362c5b1af0dbace899acf1dd8c597dbdf25350285776bea0cf5255bc7bdfa3",
        "6ee30f25a19156cbb2741a8990ccae3bc1d0b60f17c3d560936d442a630d83e8",
    ),
    "dog": _Source(
        "SpectralMethodsMeetEM/dog",
        "Zhou et al. 2012",
        "c240c0efc442e4936b35f28424d66fb04e687c0f29b254af94c26e15a71aa820",
        "b299494a7aba3cf5abcd3b0e002f6e899f3e1f1d864a26703325db355555cb76",
    ),
    "music": _Source(
        "active-crowd-toolkit/MS",
        "the ActiveCrowdToolkit collection",
        "4e59b88dbe48a0cd545a745c9718f3955729205d29da1bf883adc64bf7a3e378",
        "981c635d5cde03cd903bf319b030178420bc8aa3b6a3b7846abea4e974bc2294",
    ),
    "polarity": _Source(
        "active-crowd-toolkit/SP",
        "the ActiveCrowdToolkit collection",
        "f7925ededbb2586bb8c787d29d0dc0fc28103daee5d436e683b42d555780e467",
        "26546f7031104001c4aa134268fe0a5df74e35b5ca7e7b7e56967849024e3ab3",
    ),
    "product": _Source(
        "crowd_truth_inference/d_jn-product",
        "the collection of Zheng et al. 2017",
        "525098daa3d9aa4919160ecef7daaf65a42d2b92c01ffbb5b5ff17b63110b366",
        "cd86cc6574fa1693520085eb4b4919e6676afbdffbf53b708edadeeb0150d2f6",
    ),
    "rte": _Source(
        "SpectralMethodsMeetEM/rte",
        "Snow et al. 2008",
        "2ad788bb36cf9206c496ffdf5e4dec466a1de420bc0c403404e9d3367024ff66",
        "c30bcc6dcdfd703e6e435c24ac7e2da56d85e687be398c365d2b2656c8e7f3cb",
    ),
    "trec": _Source(
        "SpectralMethodsMeetEM/trec",
        "the TREC 2011 crowdsourcing track",
        "8bfc1d6036ab5b9e489755db7ea89be80a1ec0fe523527cf7966cb52f662696b",
        "e66a5ae31d542fcf1dc929d568d2f9489245fe201e48ff322b7de1f19f9e5dd6",
    ),
    "weather": _Source(
        "active-crowd-toolkit/CF_amt",
        "the ActiveCrowdToolkit collection",
        "6b016e49c6a166960f83ec246350ad2fbb34229348e85db84809477f49f15c5a",
        "b6fb9e58d0f026751ad33a57c3dea28389c2b957b77271bb127380f5f0935b8b",
    ),
    "web": _Source(
        "SpectralMethodsMeetEM/web",
        "Zhou et al. 2012",
        "90b6e66284288079fab48593c61fb7949f964d007fce077b13d21d0b7ab43211",
        "1b215fe642b88107fc07c0f4b9169b70e178f3a65f76926ea1fbeb86fd688c4d",
    ),
    "zencrowd": _Source(
        "active-crowd-toolkit/ZenCrowd_us",
        "the ActiveCrowdToolkit collection",
        "0cac72c5ef33ec97f542630aa4131bd674973b0fd0dba857a7d0c20348df51ef",
        "545c2e0c9cd7fb91b9292584bd8bd73cbf1b25d2c48325e379dbf54eee87829e",
    ),
}

NAMES = tuple(_SOURCES)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A set's `annotations` (`item_id`, `worker`, `label`), its `truth` by item, and `credit`."""

    name: str
    annotations: pd.DataFrame = field(repr=False)
    truth: pd.Series = field(repr=False)
    credit: str


def load(name: str, *, folder: str | os.PathLike[str] | None = None) -> Dataset:
    """Return one of `NAMES`, downloading it on first use. Every file is checksummed.

    Where a worker answered an item twice, the last answer is kept.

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
    source = _SOURCES[name]
    folder = folder or os.environ.get("DS_WIDGET_DATA")
    labels, truth = (
        _find(Path(folder).expanduser(), name, file, sha256)
        if folder
        else _fetch(name, file, sha256)
        for file, sha256 in (("label.csv", source.label_sha256), ("truth.csv", source.truth_sha256))
    )
    annotations = pd.read_csv(labels).rename(columns={"item": "item_id"})
    return Dataset(
        name,
        annotations.drop_duplicates(["item_id", "worker"], keep="last", ignore_index=True),
        pd.read_csv(truth, index_col="item")["truth"].rename_axis("item_id"),
        f"Labelled by the crowd workers of {source.study}. Copy: github.com/{_REPOSITORY} (MIT).",
    )


def _find(folder: Path, name: str, file: str, sha256: str) -> Path:
    for path in (folder / name / file, folder / "crowd" / name / file):
        try:
            content = path.read_bytes()
        except OSError:
            continue
        if hashlib.sha256(content).hexdigest() != sha256:
            raise InputError(
                f"{path} differs from the published file. Replace it with {_address(name, file)}, "
                "or read a file of your own with read_annotations()."
            )
        return path
    raise InputError(
        f"{folder} has no readable {name}/{file} or crowd/{name}/{file}. Correct the folder, "
        "or leave out both `folder` and DS_WIDGET_DATA to download the set."
    )


def _fetch(name: str, file: str, sha256: str) -> Path:
    import pooch  # slow to import

    address = _address(name, file)
    cache = os.environ.get("DS_WIDGET_CACHE") or pooch.os_cache("ds_widget")
    try:
        return Path(pooch.retrieve(address, f"sha256:{sha256}", file, Path(cache) / name))
    except (OSError, ValueError) as error:  # pooch reports a wrong checksum as a ValueError
        raise Error(
            f"Could not download {address} ({error}). Try again, or copy the set's two files "
            f"into some/folder/{name}/ and pass folder='some/folder'."
        ) from error


def _address(name: str, file: str) -> str:
    return f"{_URL}/{_SOURCES[name].folder}/{file}"
