"""What the items' content saves: in a crowd, beside CROWDLAB, and for a person who works alone."""

import warnings

import numpy as np
import pandas as pd
from cleanlab.multiannotator import get_label_quality_multiannotator, get_majority_vote_label
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import ds_widget as dsw
from benchmarks._common import DATA, crowd_sets, error, table
from ds_widget._model.content.ngrams import count_ngrams

SEEDS = range(3)
SPENT, BATCH = (100, 200, 400), 10  # labels
SLIPS, RARE, LISTED = 0.05, 0.05, 10


def _texts(name: str) -> pd.Series:
    path = DATA / "content" / name / "items.csv"
    return pd.read_csv(path, index_col="item", keep_default_na=False)["text"]


def _peers(answers: pd.DataFrame, texts: pd.Series, truth: pd.Series) -> list[float]:
    """Return the error of the majority, and of CROWDLAB with a classifier on our own n-grams."""
    if answers["item_id"].is_unique:
        return [error(answers.set_index("item_id")["label"], truth), np.nan]
    wide = answers.pivot(index="item_id", columns="worker", values="label")
    parts = count_ngrams(texts[wide.index].tolist(), lambda: None)
    features = sparse.hstack([TfidfTransformer().fit_transform(part) for part in parts], "csr")
    features = features[:, np.bincount(features.indices, minlength=features.shape[1]) > 1]
    np.random.seed(0)  # noqa: NPY002 - cleanlab breaks ties with the global generator
    majority = get_majority_vote_label(wide, verbose=False)
    classifier, folds = LogisticRegression(C=3, max_iter=300), StratifiedKFold(5)
    chances = cross_val_predict(classifier, features, majority, cv=folds, method="predict_proba")
    result = get_label_quality_multiannotator(
        wide, chances, return_detailed_quality=False, return_annotator_stats=False, verbose=False
    )
    labels = result["label_quality"]["consensus_label"].to_numpy()
    return [error(pd.Series(each, wide.index), truth) for each in (majority, labels)]


def _crowds() -> str:
    rows = []
    for name, (answers, truth) in crowd_sets("content").items():
        texts = _texts(name)
        shuffled = texts.sample(frac=1, random_state=0).set_axis(texts.index)
        for n in (1, 2, 3):
            for seed in SEEDS:
                few = answers.sample(frac=1, random_state=seed).groupby("item_id").head(n)
                ours = [dsw.aggregate(few, features=f)["label"] for f in (None, texts, shuffled)]
                rows.append([n, name, *_peers(few, texts, truth), *(error(x, truth) for x in ours)])
    errors, lines = pd.DataFrame(rows).groupby([0, 1]).mean(), []
    for n, part in errors.groupby(level=0):
        lines += [[n, name, *values] for (_, name), values in part.iterrows()]
        lines.append([n, "**mean**", *part.mean()])
    titles = ["Majority", "CROWDLAB", "ds_widget", "With content", "With shuffled texts"]
    return table(["Answers an item", "Set", *titles], lines).replace("| nan |", "| refuses |")


def _lone_job(texts: pd.Series, truth: pd.Series, seed: int, *, routed: bool) -> list[float]:
    """Return the rare items found and the error at each of `SPENT`, then the slips listed."""
    rng, classes = np.random.default_rng(seed), sorted(set(truth))
    truth = truth.sample(frac=1, random_state=seed)
    pool, unseen = truth[len(truth) // 4 :], truth[: len(truth) // 4]
    slipped = (pool + rng.integers(1, len(classes), len(pool))) % len(classes)
    given, rarest = pool.mask(rng.random(len(pool)) < SLIPS, slipped), truth.value_counts().idxmin()
    project = dsw.Project.in_memory(
        items=texts[truth.index], classes=classes, policy=dsw.Policy.solo()
    )
    project.learn_from_content()
    project.assign(unseen.index, workers=["nobody"])
    labelled, found, errors = [], [], []
    while len(labelled) < SPENT[-1]:
        if routed:
            items = project.suggest(BATCH, worker="ann")["item_id"].tolist()
        else:
            items = pool.index[len(labelled) : SPENT[len(found)]].tolist()
        labels = given[items].to_numpy()
        project.record_many(pd.DataFrame({"item_id": items, "worker": "ann", "label": labels}))
        labelled += items
        if len(labelled) in SPENT:
            found.append((truth[labelled] == rarest).sum())
            errors.append(error(project.predictions()["label"], unseen))
    listed = project.likely_mistakes(LISTED)["item_id"]
    return [*found, *errors, (given[listed] != truth[listed]).sum()]


def _alone() -> str:
    jobs = {name: (_texts(name), truth) for name, (_, truth) in crowd_sets("content").items()}
    texts, truth = jobs["cebab"]
    common = truth[truth == 0]
    rare = truth[truth == 1].sample(round(len(common) * RARE / (1 - RARE)), random_state=0)
    jobs["cebab, thinned"] = texts, pd.concat([common, rare])
    rows = []
    for name, (texts, truth) in sorted(jobs.items()):
        share = f"{truth.value_counts(normalize=True).min():.1%}"
        for routed, order in enumerate(("File order", "Routed")):
            runs = [_lone_job(texts, truth, seed, routed=bool(routed)) for seed in SEEDS]
            rows.append([name, share, order, *(f"{x:.1f}" for x in np.mean(runs, axis=0))])
    titles = [f"{what} at {n}" for what in ("Rare found", "Error") for n in SPENT]
    return table(["Set", "Rarest class", "Order", *titles, f"Slips in the top {LISTED}"], rows)


def run() -> str:
    with warnings.catch_warnings(action="ignore"):
        crowds, alone = _crowds(), _alone()
    return f"""## Learning from content

Error in percent on three real sets with texts, thinned at random to a few answers an item, as the
mean of {len(SEEDS)} draws. The words of `rte` say nothing of its class. CROWDLAB is cleanlab's,
with five-fold logistic regression on the majority's labels and the TF-IDF of the same n-grams; it
refuses a set with one answer an item. Our constants were chosen with these sets in view, and
CROWDLAB's were not.

{crowds}

### Working alone

One simulated person gives the true class but for {SLIPS:.0%} of slips, in the order of a shuffled
file or of `suggest`, {BATCH} items at a time. Each figure is the mean of {len(SEEDS)} shuffles,
after so many labels. The error, in percent, is that of `predictions()` on a quarter of the items
that is never served. `cebab, thinned` keeps few of the good reviews. The last column counts real
slips among `likely_mistakes({LISTED})` after {SPENT[-1]} labels.

{alone}
"""


if __name__ == "__main__":
    print(run())
