"""The consensus of spans beside a majority, and the time that saving an answer takes."""

import statistics
import tempfile
import time
from pathlib import Path

import ds_widget as dsw
from benchmarks._common import DATA, table
from tests.kinds.spans import markers
from tests.kinds.spans.markers import CAREFUL, FORGETFUL, GUESSER, SLOPPY, Crowd, characters, f1

TEAMS = {
    "2 careful": [CAREFUL] * 2,
    "3 forgetful": [FORGETFUL] * 3,
    "1 careful, 2 forgetful, 1 sloppy, 1 guesser": [CAREFUL, FORGETFUL, FORGETFUL, SLOPPY, GUESSER],
}
N_ITEMS, N_TIMED = 5000, 100


def scores(crowd: Crowd) -> list[float]:
    """Return the F1 scores of a majority and of the consensus, by whole spans and by characters."""
    project = dsw.Project.in_memory(items=crowd.texts, classes=dsw.Spans(crowd.classes))
    project.record_many(crowd.answers)
    ours, figures = project.consensus()["label"], []
    for units in (set, characters):
        truth = {item: units(label) for item, label in crowd.truth.items()}
        figures += [f1(markers.majority(crowd.answers, units), truth), f1(ours, crowd.truth, units)]
    return [100 * figure for figure in figures]


def saving() -> float:
    """Return the processor's milliseconds to save an answer to a file and rank the items again."""
    crowd = markers.simulated({"ann": CAREFUL, "bob": FORGETFUL}, N_ITEMS, 50)
    label, seconds = [(60 * n, 60 * n + 11, "mark") for n in range(40)], []
    with (
        tempfile.TemporaryDirectory() as folder,
        dsw.Project(
            Path(folder, "p.dsw"), items=crowd.texts, classes=dsw.Spans(["mark"])
        ) as project,
    ):
        project.record_many(crowd.answers)
        item = project.suggest(1, worker="cy")["item_id"][0]
        for n in range(N_TIMED):
            start = time.process_time()
            project.record(item, worker="cy", label=[*label, (2500 + n, 2700, "mark")])
            item = project.suggest(1, worker="cy")["item_id"][0]
            seconds.append(time.process_time() - start)
    return 1000 * statistics.median(seconds)


def run() -> str:
    rows: list[list[object]] = []
    for folder in sorted((DATA / "spans").iterdir()):
        rows.append([folder.name, *scores(markers.real_crowd(folder))])
    for name, team in TEAMS.items():
        for longest in (3, 30):
            crowd = markers.simulated(dict(enumerate(team)), 300, longest)
            rows.append([f"Simulated, up to {longest} words: {name}", *scores(crowd)])
    header = ["Workers", "Whole spans: majority", "ds_widget", "Characters: majority", "ds_widget"]
    method = (
        "F1 scores in percent, of spans with exactly the right ends and class, and of the "
        "characters that they cover. The majority keeps what more than half of an item's workers "
        "gave. A simulated team answers all of 300 items. Careful people find 90% of the spans and "
        "forgetful ones 50%; sloppy ones find 75%, and move each end by about three words. The "
        "constants were chosen on the real set and on simulated long spans, so expect somewhat "
        "worse figures on other data."
    )
    speed = (
        f"In a project of {N_ITEMS:,} texts of 500 words with two answers each, saving an answer "
        f"of 41 spans and choosing the next item takes {saving():.0f} ms of processor time, "
        f"without the wait for the disk (the median of {N_TIMED})."
    )
    return "\n\n".join(["## Spans", method, table(header, rows), speed])


if __name__ == "__main__":
    print(run())
