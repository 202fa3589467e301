"""One to three people beside LLMs: the labels that come out, and the people's work they took."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import crowd_sets, error, table

Job = tuple[str, pd.DataFrame, pd.Series]  # a name, every answer that could be given, the truth

SEED = 7
N_ITEMS, N_CLASSES = 1000, 4  # of a simulated job
ECHO = 0.7  # how often a simulated model repeats the source that all of them share
# The people's accuracies, then the number of models and theirs.
SIMULATED = [([0.9] * 3, 4, 0.6), ([0.9] * 3, 2, 0.98), ([0.8], 1, 0.8), ([0.98], 1, 0.98)]


def real_jobs() -> Iterator[Job]:
    """Deal up to three of each item's real people to three seats, beside all of the real LLMs."""
    for name, (answers, truth) in crowd_sets("teams").items():
        by_model = answers["worker"].str.startswith("m_")
        people = answers[~by_model].sample(frac=1, random_state=SEED)
        seat = people.groupby("item_id").cumcount()
        seated = people.assign(worker="seat " + seat.astype(str))[seat < 3]
        yield name, pd.concat([answers[by_model], seated]), truth


def simulated_job(people: list[float], n_models: int, model_accuracy: float) -> Job:
    rng = np.random.default_rng(SEED)
    truth = rng.integers(N_CLASSES, size=N_ITEMS)

    def column(accuracy: float) -> np.ndarray:
        slip = (rng.random(N_ITEMS) > accuracy) * rng.integers(1, N_CLASSES, N_ITEMS)
        return (truth + slip) % N_CLASSES

    source = column(model_accuracy)
    wide = {f"seat {n}": column(accuracy) for n, accuracy in enumerate(people)}
    for n in range(n_models):
        wide[f"m_{n}"] = np.where(rng.random(N_ITEMS) < ECHO, source, column(model_accuracy))
    answers = pd.DataFrame(wide).melt(var_name="worker", value_name="label", ignore_index=False)
    name = f"People: {len(people)} at {people[0]:.0%}; models: {n_models} at {model_accuracy:.0%}"
    return name, answers.reset_index(names="item_id"), pd.Series(truth)


def worked(answers: pd.DataFrame) -> dsw.Project:
    """Load the models' answers. People then take turns on their queues until those are empty."""
    items = {item: str(item) for item in np.unique(answers["item_id"]).tolist()}
    project = dsw.Project.in_memory(items=items, classes=np.unique(answers["label"]).tolist())
    by_model = answers["worker"].str.startswith("m_")
    project.record_many(answers[by_model])
    for model in answers.loc[by_model, "worker"].unique():
        project.mark_as_model(model)
    said = answers[~by_model].set_index(["worker", "item_id"])["label"].to_dict()
    people, served = sorted({person for person, _ in said}), 1
    while served:
        served = 0
        for person in people:
            for item in project.suggest(10, worker=person)["item_id"].tolist():
                served += 1
                if (person, item) in said:
                    project.record(item, worker=person, label=said[person, item])
                else:
                    project.skip(item, worker=person)
    return project


def figures(answers: pd.DataFrame, truth: pd.Series) -> list[float]:
    project = worked(answers)
    result, workers = project.consensus().loc[truth.index], project.workers()
    known = answers[answers["item_id"].isin(truth.index)]
    real = known["label"].eq(known["item_id"].map(truth)).groupby(known["worker"]).mean()
    is_model, done = workers["kind"] == "model", result["status"] == "done"
    right = (result["label"] == truth).astype(float)
    peers = [dsw.aggregate(answers, method=method) for method in ("majority", "dawid_skene")]
    return [
        *(error(each["label"], truth) for each in (*peers, result)),
        100 * (1 - result["probability"].mean()),
        workers.loc[~is_model, "n_annotations"].sum() / len(project.items()),
        100 * (workers["accuracy"] - real)[is_model].abs().mean(),
        100 * done.mean(),
        100 * right[done].mean(),
    ]


def run() -> str:
    header = ["Error: majority", "Error: Dawid-Skene", "Error: ds_widget", "Stated error"]
    header += ["People's labels an item", "Models rated off by", "Done", "Right"]
    real = {name: figures(*job) for name, *job in real_jobs()}
    real["**Mean**"] = np.mean(list(real.values()), axis=0).tolist()
    jobs = (simulated_job(*design) for design in SIMULATED)
    simulated = {name: figures(*job) for name, *job in jobs}
    tables = [
        table([first, *header], [[name, *row] for name, row in rows.items()]).replace("nan", "")
        for first, rows in (("Real set", real), ("Simulated team", simulated))
    ]
    return "\n\n".join(
        [
            "## Small teams beside LLMs",
            "The models answer every item. Then people answer what `suggest` gives them until it "
            "gives nothing, under the default policy and with no gold. The majority vote and "
            "plain Dawid-Skene get every answer of every person. Errors are in percent, and the "
            "stated error is one minus the mean probability. A model's rating is off by the "
            "points between its `accuracy` and its real one. The last two columns are the "
            "percentage of items that are `done`, and of those that are right. Each row is one "
            "run. Command: `python -m benchmarks.small_teams`.",
            "In the real sets the LLMs are real, and three of each item's crowd workers stand in "
            "for a team of three. The model's constants were chosen with these sets in view.",
            tables[0],
            f"A simulated job has {N_ITEMS:,} items of {N_CLASSES} classes. Its people err "
            f"independently, and its models repeat one shared source on {ECHO:.0%} of the items.",
            tables[1],
        ]
    )


if __name__ == "__main__":
    print(run())
