"""The paper's estimator: one item an iteration, from a frame or from an endless stream."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from ds_widget._aggregate.base import Estimator, worker_code
from ds_widget._aggregate.schedules import Online1, Online2
from ds_widget._aggregate.tables.coding import Coded, encode, encode_as_given
from ds_widget._aggregate.tables.estimates import confusion_table
from ds_widget._aggregate.tables.items import probability_table
from ds_widget._base.checks import check_count, check_seed
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id, check_class_count, id_index, is_missing, sort_order
from ds_widget._model.answers import Answers, Codes, Floats
from ds_widget._model.published.online import OnlineScheme, check_size

ItemAnswers = Mapping[Any, Any]  # worker to label


class OnlineDawidSkene(Estimator):
    """The online Dawid-Skene scheme of Zhu, Xu and Yan, "Online Crowdsourcing".

    `fit` starts from a majority vote and draws `n_epochs` times as many items as there are,
    uniformly. `learn_one` and `partial_fit` go on from where the model is, even from nothing,
    and keep no item. The schedule is `Online1()` unless given.

    `n_steps_` counts the iterations so far, and `n_resets_` the resets by the projection.

    Args:
        schedule: The sizes of the steps: `Online1` or `Online2`.
        n_epochs: How many times `fit` draws as many items as there are.
        seed: Decides those draws.

    >>> model = OnlineDawidSkene()
    >>> model.learn_one({"ann": "cat", "bob": "cat", "cy": "dog"})
    >>> model.learn_one({"ann": "dog", "bob": "dog", "cy": "cat"})
    >>> belief = model.predict_proba_one({"ann": "cat", "cy": "dog"})
    >>> max(belief, key=belief.get)
    'cat'
    """

    def __init__(
        self, *, schedule: Online1 | Online2 | None = None, n_epochs: int = 10, seed: int | None = 0
    ) -> None:
        if not isinstance(schedule, Online1 | Online2 | None):
            raise InputError(f"The schedule is {schedule!r}. Give Online1(a, b) or Online2(a, b).")
        check_count("n_epochs", n_epochs, 0)
        check_seed(seed)
        self.schedule = schedule or Online1()
        self.n_epochs = n_epochs
        self.seed = seed
        self._scheme = self._new_scheme(0)
        self._workers: dict[Id, int] = {}  # codes, in order of arrival
        self._classes: dict[Id, int] = {}

    def __repr__(self) -> str:
        settings = f"schedule={self.schedule}, n_epochs={self.n_epochs}, seed={self.seed}"
        return f"{type(self).__name__}({settings})"

    @property
    def n_steps_(self) -> int:
        """The number of iterations so far."""
        return self._scheme.n_steps

    @property
    def n_resets_(self) -> int:
        """How often the projection (equation 10) has pulled the statistics off the boundary."""
        return self._scheme.n_resets

    def learn_one(self, answers: ItemAnswers) -> None:
        """Run one iteration on one item's `answers`, a mapping from worker to label.

        Workers and classes may be new.
        """
        if votes := _votes(answers):
            workers, classes = self._meet(votes, votes.values())
            self._scheme.grow(n_workers=len(self._workers), n_classes=len(self._classes))
            self._scheme.step(workers, classes)

    def partial_fit(self, annotations: Any) -> Self:
        """Do `learn_one` on each item of `annotations`, in order of first appearance.

        For a stream, pass chunks that hold whole items. Where they are cut makes no difference.
        """
        coded = encode_as_given(annotations)
        self._scheme.stream(_recoded(coded, *self._meet(coded.workers, coded.classes)))
        return self

    def predict_proba_one(self, answers: ItemAnswers) -> dict[Id, float]:
        """Return each class's probability given one item's `answers`, and learn nothing."""
        votes = _votes(answers)
        workers, _ = _codes(votes, self._workers)
        labels, new = _codes(votes.values(), self._classes)
        posterior = self._knowing(new).posterior(workers, labels).tolist()
        classes = [*self._classes, *new]
        return {classes[code]: posterior[code] for code in sort_order(classes)}

    def predict_proba(self, annotations: Any) -> pd.DataFrame:
        """Return a row for each item of `annotations` and a column a class. It learns nothing."""
        coded = encode(annotations)
        probabilities, _, classes = self._evaluate(coded)
        order = sort_order(classes)
        columns = id_index([classes[code] for code in order])
        return probability_table(coded.items, columns, probabilities[:, order])

    def log_likelihood(self, annotations: Any) -> float:
        """Return the marginal log-likelihood of `annotations` (equation 2)."""
        return self._evaluate(encode(annotations))[1]

    def staged_fit_predict(self, annotations: Any) -> Iterator[pd.Series]:
        """Fit to `annotations` afresh, and yield the labels at the start and after each epoch."""
        coded = encode(annotations)
        for scheme in self._epochs(coded):
            self._keep(coded, scheme.evaluate(coded.answers)[0])
            yield self.labels_

    def confusion_matrix(self, worker: Id) -> pd.DataFrame:
        """Return P(answer | true class) for one `worker`, with the true class in rows."""
        (confusion,) = self._scheme.confusion(np.array([worker_code(worker, self._workers)]))
        classes = list(self._classes)
        order = sort_order(classes)
        names = id_index([classes[code] for code in order])
        return confusion_table(names, confusion[np.ix_(order, order)])

    def _new_scheme(self, n_classes: int) -> OnlineScheme:
        return OnlineScheme(self.schedule, n_classes)

    def _fit(self, coded: Coded) -> Floats:
        *_, scheme = self._epochs(coded)
        return scheme.evaluate(coded.answers)[0]

    def _epochs(self, coded: Coded) -> Iterator[OnlineScheme]:
        self._scheme = scheme = OnlineScheme.from_majority(self.schedule, coded.answers)
        self._workers = {worker: code for code, worker in enumerate(coded.workers)}
        self._classes = {name: code for code, name in enumerate(coded.classes)}
        yield scheme
        rng, items = np.random.default_rng(self.seed), np.flatnonzero(coded.answers.per_item())
        for _ in range(self.n_epochs):
            scheme.run(coded.answers, rng.choice(items, len(items)))
            yield scheme

    def _meet(self, workers: Iterable[Id], classes: Iterable[Id]) -> tuple[Codes, Codes]:
        """Return the codes of workers and classes, and remember the new ones if they fit."""
        worker_codes, new_workers = _codes(workers, self._workers)
        class_codes, new_classes = _codes(classes, self._classes)
        n_classes = len(self._classes) + len(new_classes)
        check_class_count(n_classes)
        check_size(len(self._workers) + len(new_workers), n_classes)
        self._workers |= new_workers
        self._classes |= new_classes
        return worker_codes, class_codes

    def _knowing(self, new_classes: Mapping[Id, int]) -> OnlineScheme:
        """Return the scheme, or a copy that has room for classes which it has not learnt."""
        n_classes = len(self._classes) + len(new_classes)
        if n_classes == self._scheme.n_classes:
            return self._scheme
        check_class_count(n_classes)
        scheme = copy.deepcopy(self._scheme)
        scheme.grow(n_workers=scheme.n_workers, n_classes=n_classes)
        return scheme

    def _evaluate(self, coded: Coded) -> tuple[Floats, float, list[Id]]:
        workers, _ = _codes(coded.workers, self._workers)
        labels, new = _codes(coded.classes, self._classes)
        scheme = self._knowing(new)
        answers = _recoded(coded, workers, labels, scheme.n_classes)
        return *scheme.evaluate(answers), [*self._classes, *new]


def _votes(answers: ItemAnswers) -> dict[Id, Id]:
    """Check one item's answers. A missing label is no vote."""
    if not isinstance(answers, Mapping | pd.Series):
        raise InputError(
            f"Expected one item's answers as {{worker: label}}, and got a {type(answers).__name__}."
        )
    return {
        as_id(worker, "worker"): as_id(label, "class")
        for worker, label in answers.items()
        if not is_missing(label)
    }


def _codes(ids: Iterable[Id], known: Mapping[Id, int]) -> tuple[Codes, dict[Id, int]]:
    """Return each id's code, and the ids that had to be given the next free ones."""
    new: dict[Id, int] = {}
    codes = [known[i] if i in known else new.setdefault(i, len(known) + len(new)) for i in ids]
    return np.array(codes, dtype=np.intp), new


def _recoded(coded: Coded, workers: Codes, classes: Codes, n_classes: int = 0) -> Answers:
    """Return the answers under the model's own codes."""
    old = coded.answers
    sizes = int(workers.max(initial=-1)) + 1, max(int(classes.max(initial=-1)) + 1, n_classes)
    return Answers(old.item, workers[old.worker], classes[old.label], old.n_items, *sizes)
