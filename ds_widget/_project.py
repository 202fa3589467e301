"""`Project` and the one-liners. Widgets are imported on first use, so scripts never load them."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn, Self

import pandas as pd

from ds_widget._aggregate.online import OnlineDawidSkene
from ds_widget._aggregate.tables.recording import read_recording
from ds_widget._base.display import Markup
from ds_widget._base.errors import InputError, Notice
from ds_widget._base.files import PathLike
from ds_widget._base.frames import Frame
from ds_widget._base.ids import Id, as_id
from ds_widget._base.policy import Policy
from ds_widget._base.questions import Given, Names
from ds_widget._base.records import Annotation, Counts
from ds_widget._io.options import ColumnName, LabelColumns, ReadOptions
from ds_widget._io.reading import read, tell
from ds_widget._state.session import Session
from ds_widget._state.store import copy_log
from ds_widget._views.card.keys import Keys
from ds_widget._views.card.options import read_options
from ds_widget._views.report import write_report
from ds_widget._work.audit.backend import open_audit
from ds_widget._work.audit.class_shares import class_shares
from ds_widget._work.audit.goal_auditing import audit_queue, start_goal_audit
from ds_widget._work.audit.operations import USUAL_SIZE, end_audit, record_audit, start_audit
from ds_widget._work.audit.quality import quality
from ds_widget._work.content import learning, predicting
from ds_widget._work.importing.report import ImportReport
from ds_widget._work.importing.staging import for_project, import_readings
from ds_widget._work.items import bulk_actions, erasing
from ds_widget._work.items.adding import add_items
from ds_widget._work.items.display import set_display
from ds_widget._work.items.editing import edit_items
from ds_widget._work.items.preparing import ItemIds, ItemSource, on_items
from ds_widget._work.labelling import recording
from ds_widget._work.labelling.choosing import suggest
from ds_widget._work.labelling.inviting import invitations, invite, revoke
from ds_widget._work.llms import ModelRun, Prompt, label_with, prompt_of, try_model
from ds_widget._work.llms.comparing_versions import compare_models, model_mistakes
from ds_widget._work.llms.prompt_history import prompt_history
from ds_widget._work.results import exporting
from ds_widget._work.results import tables as results
from ds_widget._work.results.estimate_tables import EstimateTables
from ds_widget._work.results.ranking import ranking
from ds_widget._work.results.training import training_data
from ds_widget._work.results.vote_shares import vote_shares
from ds_widget._work.review.backend import open_review
from ds_widget._work.setup import editing
from ds_widget._work.setup.declaring import open_session

if TYPE_CHECKING:
    from ds_widget._jupyter.annotator import Annotator
    from ds_widget._jupyter.card import CardWidget
    from ds_widget._jupyter.dashboard import Dashboard
    from ds_widget._jupyter.item_table import ItemTable
    from ds_widget._jupyter.replay import Replay


class Project:
    """Items, classes and everyone's answers, saved as they come.

    Each call that changes the project returns once the change is on disk, and open cards follow it.
    Ids, workers and classes are text, numbers or booleans, and keep their type.

    You can run the same call again, also after classes were changed or items were edited or
    removed. It takes in more items, new descriptions and a new policy. It raises, and changes
    nothing, on other content under a known id, on items of which none is known, and on other
    classes.

    The items' ids are:

    - for a mapping or a Series, its keys;
    - for a pandas DataFrame, its column `item_id`, or else its index. It is refused where the two
      could be mixed up, such as row numbers beside a column `id` of 1, 2, 3;
    - for a Polars or Arrow table, its column `item_id`, or else the positions;
    - for a list, the positions;
    - for a folder, the paths of its media, `.txt` and `.md` files. A notice counts the files that a
      browser cannot show, such as HEIC photos;
    - for a table file, those that `read_items` finds.

    Args:
        path: A file or a PostgreSQL URL.
        items: What is to be labelled, in one of the forms above.
        classes: A list, a mapping from class to description, or a kind of question such as `Scale`
            or `Tags`. Without it or `questions`, the project must exist.
        questions: To ask several questions about each item, a mapping from name to classes.
        policy: When an item has enough answers.
        model: Makes the paper's online scheme the live model. It is for plain classes alone.
        media: More folders that the items' files may be read from.

    >>> project = Project.in_memory(items={"t1": "It crashes"}, classes=["bug", "billing"])
    >>> project.record("t1", worker="ann", label="bug").label
    'bug'
    >>> project.consensus()[["label", "n_annotations", "status"]]
            label  n_annotations status
    item_id
    t1        bug              1   open
    """

    def __init__(
        self,
        path: PathLike,
        *,
        items: ItemSource | None = None,
        classes: Names | None = None,
        questions: Mapping[str, Names] | None = None,
        policy: Policy | None = None,
        model: OnlineDawidSkene | None = None,
        media: PathLike | Iterable[PathLike] = (),
    ) -> None:
        if path is None:
            raise InputError("The path is None. Give a file's path or a PostgreSQL URL.")
        self._session = open_session(path, items, classes, policy, model, media, questions)

    @classmethod
    def in_memory(
        cls,
        *,
        items: ItemSource,
        classes: Names | None = None,
        questions: Mapping[str, Names] | None = None,
        policy: Policy | None = None,
        model: OnlineDawidSkene | None = None,
        media: PathLike | Iterable[PathLike] = (),
    ) -> Self:
        """Return a project that is not saved. `backup` writes it out.

        `items`, `classes`, `questions`, `policy`, `model` and `media` are as for `Project`.
        """
        return cls._of(open_session(None, items, classes, policy, model, media, questions))

    @classmethod
    def _of(cls, session: Session) -> Self:
        project = cls.__new__(cls)
        project._session = session  # noqa: SLF001 (this module's own class)
        return project

    def close(self) -> None:
        """Let go of the file or the connection. Everything was saved already."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise InputError(
            "A project cannot be pickled or copied, since it holds a connection. Pass its path to "
            "the other process and open it there, or make a copy with backup()."
        )

    def __repr__(self) -> str:
        return f"<Project {self.location or 'in memory, not saved'}: {self._session.summary()}>"

    # What the project holds

    @property
    def location(self) -> str | None:
        """The file, or the URL without its password. None for a project in memory."""
        return self._session.location

    @property
    def questions(self) -> dict[str, Names]:
        """Each question's classes, by its name. With `classes=` there is one, called "label"."""
        return results.questions(self._session)

    def question(self, name: str) -> Self:
        """Return the same project, narrowed to the question `name`.

        Its tables, answers, gold, class changes and widgets are those of a project that has only
        this question. Items, workers and the policy stay shared.
        """
        with self._session.reading() as state:
            name = state.question(name).name
        return self._of(self._session.whole().questions()[name])

    @property
    def classes(self) -> list[Id]:
        """The classes, in the order of their keys on the card."""
        with self._session.reading_question() as question:
            return list(question.classes.ids)

    @property
    def descriptions(self) -> dict[Id, str]:
        """The description of each class that has one."""
        with self._session.reading_question() as question:
            return dict(question.descriptions)

    @property
    def policy(self) -> Policy:
        """When items are done. `set_policy` changes it."""
        with self._session.reading() as state:
            return state.policy

    @property
    def guidelines(self) -> str:
        """The instructions for workers. `set_guidelines` changes them."""
        with self._session.reading() as state:
            return state.guidelines

    @property
    def shown_columns(self) -> list[str]:
        """The items' columns that labellers, links and models see. `set_display` changes them."""
        with self._session.reading() as state:
            return list(state.shown_columns or ())

    def items(self) -> pd.DataFrame:
        """Return the items' content by `item_id`. Media shows as its path, URL or digest.

        The columns are a row's own, hidden ones too, or else `content`.
        """
        return results.items(self._session)

    def annotations(self, *, include_excluded: bool = False) -> pd.DataFrame:
        """Return the answers that count: `item_id, worker, label, id, time, seconds, note`.

        With `include_excluded`, excluded workers' answers are there too. `worker_kind` is there if
        a worker is a model, and `informed` and `in_view` if anybody saw others' answers.
        """
        return results.annotations(self._session, include_excluded=include_excluded)

    def events(self) -> pd.DataFrame:
        """Return the whole log, with each event's names as they were then.

        The columns are `id, time, kind, item_id, worker, label, detail`.
        """
        return results.events(self._session)

    # Widgets

    def annotate(
        self,
        worker: Id | None = None,
        *,
        panels: bool = True,
        columns: str | Iterable[str] | None = None,
        render: Callable[[Any], object] | None = None,
        markup: Markup | None = None,
        keys: Keys | None = None,
        show_answers: bool = False,
        only: ItemIds | None = None,
    ) -> "Annotator":
        """Return the card, which shows the item that most needs this worker's answer.

        Args:
            worker: Whose answers it saves. Without one it takes whoever is signed in to JupyterHub,
                or asks, and "Not you?" changes the name. A typed name that differs from a known one
                only in case or spacing is that worker.
            panels: Whether live charts stand beside the card.
            columns: Which columns of a row to show, in order. By default, `shown_columns`.
            render: A function from an item's content to anything that IPython can display. It gets
                a text, a dict for a row, and a `Path`, bytes or a URL for media, a few items ahead
                of the screen. Its HTML is not sanitised, so escape any text that you put in, and
                close any widgets that it makes. Since it may hide columns, the list of your answers
                then shows a row by its number alone.
            markup: Whether to read text as "text", "markdown" or "html". The last two lose their
                scripts, frames and positioning. By default, as `set_display` last said.
            keys: A mapping from class to key, or the keys in the order of the classes. A key is one
                character other than `?`, `/` and space. With several questions, a mapping from
                question to either.
            show_answers: Show others' answers and the model's guess. An answer given beside
                another person's is then kept but is no vote, and gold checks stand out.
            only: Serve just these items, each once and in this order, even if they are done.
        """
        from ds_widget._jupyter.annotator import Annotator

        options = read_options(self._session, columns, render, markup, keys, show_answers)
        annotator = Annotator(on_items(self._session, only), worker, options, panels=panels)
        annotator.project = annotator.card.project = self
        return annotator

    def review(
        self,
        *,
        columns: str | Iterable[str] | None = None,
        render: Callable[[Any], object] | None = None,
        markup: Markup | None = None,
        keys: Keys | None = None,
        only: ItemIds | None = None,
    ) -> "CardWidget":
        """Return a card that walks through contested items. A key sets each one's gold.

        `columns`, `render`, `markup` and `keys` are as for `annotate`. With `only`, it shows those
        items, whatever their status.
        """
        from ds_widget._jupyter.card import CardWidget

        options = read_options(self._session, columns, render, markup, keys, show_answers=True)
        review = CardWidget(open_review(on_items(self._session, only)), options)
        review.project = self
        return review

    def audit(
        self,
        worker: Id | None = None,
        *,
        goal: float | None = None,
        columns: str | Iterable[str] | None = None,
        render: Callable[[Any], object] | None = None,
        markup: Markup | None = None,
        keys: Keys | None = None,
    ) -> "CardWidget":
        """Return the blind card, which asks for the audit's answers and shows nobody else's.

        With a `goal`, such as 0.95, it goes on until that accuracy is shown. Without one it goes
        on with the latest audit, or else draws 100 items. The `worker` is kept in the log as the
        auditor, and `columns`, `render`, `markup` and `keys` are as for `annotate`.
        """
        from ds_widget._jupyter.card import CardWidget

        options = read_options(self._session, columns, render, markup, keys)
        card = CardWidget(open_audit(self._session, worker, goal), options)
        card.project = self
        return card

    def dashboard(self) -> "Dashboard":
        """Return the lead's view: progress, workers, and the items that need labels."""
        from ds_widget._jupyter.dashboard import Dashboard

        dashboard = Dashboard(self._session)
        dashboard.project = self
        return dashboard

    def browse(
        self, worker: Id | None = None, *, columns: str | Iterable[str] | None = None
    ) -> "ItemTable":
        """Return a table in which to search, filter and sort the items, and to act on many at once.

        Its trait `selection` holds the ids of the selected items, and can be set.

        Args:
            worker: Whose answers it saves. Without one it takes the JupyterHub user, or asks.
            columns: Which columns of a row to show, search and filter by. By default, those that
                the project shows.
        """
        from ds_widget._jupyter.item_table import ItemTable

        table = ItemTable(self._session, worker, columns)
        table.project = self
        return table

    # Answers and gold

    def record(
        self,
        item_id: Id,
        *,
        worker: Id,
        label: Given,
        note: str | None = None,
        seconds: float | None = None,
    ) -> Annotation:
        """Save one answer and update the live model.

        Args:
            item_id: The item. The answer replaces this worker's earlier one on it.
            worker: Who answered. A new name makes a new worker.
            label: One of the classes, or a list of tags. With several questions, a mapping from
                question to such an answer: these are saved together, and retracted together.
            note: A remark, which review shows.
            seconds: The time that the answer took.

        >>> project = Project.in_memory(items=["It crashes", "Refund"], classes=["bug", "billing"])
        >>> project.record(0, worker="ann", label="bug", note="On every start").label
        'bug'
        """
        return recording.record(self._session, item_id, worker, label, note, seconds)

    def record_many(self, frame: Frame) -> Counts:
        """Save a `frame` of `item_id, worker, label`, all or nothing.

        Its `time`, `seconds`, `note`, `worker_kind` and `in_view` are kept, and with several
        questions it needs a column `question`. A row that was loaded before is not loaded again, so
        repeating the call changes nothing, and undoes no correction made since.

        It returns the counts `added`, `changed`, `unchanged` and `missing`.

        >>> project = Project.in_memory(items=["It crashes", "Refund"], classes=["bug", "billing"])
        >>> frame = pd.DataFrame({"item_id": [0, 1], "worker": "ann", "label": ["bug", "billing"]})
        >>> project.record_many(frame).added
        2
        """
        return recording.record_many(self._session, frame)

    def skip(self, item_id: Id, *, worker: Id) -> int:
        """Never serve `item_id` to `worker` again, with no vote. Returns an id for `retract`."""
        return recording.skip(self._session, item_id, worker)

    def retract(self, annotation_id: int) -> None:
        """Withdraw the answer or skip `annotation_id`. The worker's earlier answer counts again."""
        recording.retract(self._session, annotation_id)

    def set_gold(self, item_id: Id, label: Given) -> None:
        """Pin `item_id` to its known `label`, as for `record`. Workers are measured against it."""
        recording.set_gold(self._session, item_id, label)

    def clear_gold(self, item_id: Id) -> None:
        """Let the workers' answers decide `item_id` again."""
        recording.clear_gold(self._session, item_id)

    def label_with(
        self,
        fn: Callable[[Any], object],
        *,
        worker: Id,
        limit: int | None = None,
        include_done: bool = False,
        only: ItemIds | None = None,
        concurrency: int = 1,
        batch_size: int | None = None,
        retries: int | None = None,
    ) -> ModelRun:
        """Let a function answer the suggested items. After an interrupt, the same call carries on.

        Args:
            fn: An `LLM`, or a function, async or not, from an item's shown content to a label, an
                `Answer`, a mapping from class to probability, or an LLM's reply or whole response.
                An exception, or a reply that is no answer, is reported and is no vote; the next
                call tries that item last. A function that keeps failing stops the run.
            worker: The name to save under. Its first answer marks it as a model. A person's name
                is refused.
            limit: The most items to ask about.
            include_done: Also ask about the items that are done.
            only: Ask about just these items, gold too, unless this worker has answered them.
            concurrency: How many calls may run at once, at most 1,000. An async function runs on a
                loop of its own, so it also works in a notebook. An interrupt drops these calls.
            batch_size: Give `fn` a list of up to so many items. It returns a list, and one of the
                wrong length is no vote for any of them.
            retries: How often to try a call again after an exception that may pass. By default a
                timeout, a lost connection, a rate limit or a server's fault is tried twice more.

        >>> project = Project.in_memory(items=["It crashes", "Refund"], classes=["bug", "billing"])
        >>> rule = lambda text: "billing" if "Refund" in text else "bug"
        >>> project.label_with(rule, worker="rule").labelled
        2
        """
        return label_with(
            self._session,
            fn,
            worker,
            limit=limit,
            include_done=include_done,
            only=only,
            concurrency=concurrency,
            batch_size=batch_size,
            retries=retries,
        )

    def try_model(
        self,
        fn: Callable[[Any], object],
        *,
        worker: Id,
        limit: int | None = None,
        concurrency: int = 1,
        batch_size: int | None = None,
        retries: int | None = None,
    ) -> pd.DataFrame:
        """Ask a version of a model about the gold items, cast no vote, and return `compare_models`.

        `label_with` under the same name puts it to work, and does not ask about these items again.

        Args:
            fn: As for `label_with`, as are `concurrency`, `batch_size` and `retries`.
            worker: A name for this version. A changed prompt needs a new one.
            limit: Use only so many of the gold items. They are the same for every version.

        >>> project = Project.in_memory(items=["Crash", "Refund"], classes=["bug", "billing"])
        >>> project.set_gold(0, "bug")
        >>> project.set_gold(1, "billing")
        >>> project.try_model(lambda text: "bug", worker="v1")["accuracy"].to_dict()
        {'v1': 0.5}
        """
        try_model(
            self._session,
            fn,
            worker,
            limit=limit,
            concurrency=concurrency,
            batch_size=batch_size,
            retries=retries,
        )
        return compare_models(self._session)

    def prompt(self) -> Prompt:
        """Return the classes and guidelines for an LLM: a prompt's `text`, and a JSON `schema`.

        Its `message(item)` writes an item as text. OpenAI allows 1,000 values and 120,000
        characters in a schema's enums. Past that, only the text lists the largest questions'
        classes.
        """
        return prompt_of(self._session)

    def suggest(
        self, n: int = 10, *, worker: Id | None = None, include_done: bool = False
    ) -> pd.DataFrame:
        """Return the items that most need a label, best first: `item_id, score, reason`.

        Args:
            n: The most items to return.
            worker: Rank for this worker, without the items that they answered or skipped.
            include_done: Rank every item that is not gold.
        """
        return suggest(self._session, n, worker, include_done)

    # The audit

    def start_audit(
        self,
        n: int = USUAL_SIZE,
        *,
        goal: float | None = None,
        seed: int | None = None,
        only: ItemIds | None = None,
    ) -> list[Id]:
        """Start an audit, of a sample or with a goal, and return the ids that it asks for first.

        A sample is uniform and in random order, so the first of its items are a sample too. A later
        one draws other items and adds to it. Repeating a call that has a seed, or whose audit is
        unfinished, returns the same sample.

        Args:
            n: How many items to draw. If there are fewer, it takes them all.
            goal: An accuracy from 0.5 to 1. `audit_queue` then gives items until the exported
                labels are shown to be that good. Another goal keeps the checks so far.
            seed: Makes the draw repeatable.
            only: Draw from these items alone. `quality` then speaks only for them.
        """
        if goal is None:
            return start_audit(self._session, n, seed, only)
        if n != USUAL_SIZE:
            raise InputError("Give n or goal, not both: an audit with a goal finds its own size.")
        return start_goal_audit(self._session, goal, seed, only)

    def audit_queue(self, n: int = 10) -> list[Id]:
        """Return up to `n` ids that the audit's card would serve next, for `record_audit`.

        It is empty once the goal is shown, the sample is answered, or the audit was ended.

        Args:
            n: The most to return. Near a goal there are fewer, so that none is checked in vain.

        Examples:
            >>> project = Project.in_memory(items=["hello"] * 200, classes=["spam", "fine"])
            >>> for item in range(200):
            ...     _ = project.record(item, worker="ann", label="fine")
            >>> _ = project.start_audit(goal=0.8, seed=0)
            >>> while items := project.audit_queue():
            ...     for item in items:
            ...         project.record_audit(item, label="fine")
            >>> project.quality()["at_least"] >= 0.8
            True
        """
        return audit_queue(self._session, n)

    def end_audit(self) -> None:
        """Ask for no more audit answers. Those so far still count."""
        end_audit(self._session)

    def record_audit(self, item_id: Id, *, label: Given, worker: Id | None = None) -> None:
        """Save the true `label` of the drawn item `item_id`, as for `record`, and pin it as gold.

        Args:
            item_id: An item that the audit has drawn. Answer them in the order given.
            label: Its true label, decided without looking at the answers.
            worker: The auditor, who is kept in the log and does not become a worker.
        """
        record_audit(self._session, item_id, label, worker)

    def quality(self) -> pd.Series:
        """Return the `accuracy` of the exported labels, and its `basis`: audit, agreement or none.

        `accuracy_low` and `accuracy_high` are its range, which with an audit is a 95% interval.
        An audit also gives `at_least`, a one-sided 95% bound, and may have a `goal`. It has
        `n_audited` answers and `n_pending` to go, and speaks for `n_items` items, but not for
        `n_outside`: those unlabelled, not in `only`, or added since a sample was drawn. On an
        audited scale, `within_one`, `within_one_low` and `within_one_high` are the share that is
        at most one step off.

        Several questions give their mean on the weakest basis, and the lowest `at_least`.
        """
        return quality(self._session)

    def class_shares(self, by: str | None = None) -> pd.DataFrame:
        """Return each class's true `share`, with its 95% interval `share_low, share_high`.

        Until an audit has answers, the `basis` is "workers": the exported labels are counted, with
        any bias that they have, and there is no interval. A scale also has `mean`, `mean_low` and
        `mean_high`, in which steps that are no numbers count as 1, 2, 3.

        Args:
            by: A column of the items. There is then a row for each of its values and each class.
        """
        return class_shares(self._session, by)

    # Estimates

    @property
    def live(self) -> EstimateTables:
        """`consensus`, `probabilities`, `workers`, `confusion_matrix` and `progress`, at once.

        These come from the live model. The project's own methods wait for a full fit, so that every
        colleague gets the same figures. The two are equal once a fit has caught up.
        """
        return EstimateTables(self._session, live=True)

    def consensus(self) -> pd.DataFrame:
        """Return each item's `label, probability, n_annotations, status, tie`, by `item_id`.

        With several questions, each one's label stands under its name, then the item's `status`,
        then columns such as `topic_probability`.

        An unlabelled item has a missing label. A tie goes to the first class in sorted order, with
        `tie` true. Without gold, content, groups, models, informed answers or unused classes, a
        labelled item's row is that of `aggregate(project.annotations())`.

        A scale adds `expected`, the expected value in the steps' own numbers, where words count as
        1, 2, 3. It also adds `low` and `high`, the narrowest run of steps that holds the label and
        the policy's `target` probability, or 95% under a solo policy. For tags, `probability` is
        that of the least sure tag.

        >>> project = Project.in_memory(items=["It crashes", "Refund"], classes=["bug", "billing"])
        >>> _ = project.record(0, worker="ann", label="bug")
        >>> project.consensus()["status"].tolist()
        ['open', 'unlabelled']
        """
        return EstimateTables(self._session).consensus()

    def probabilities(self) -> pd.DataFrame:
        """Return a row for each item and a column for each class.

        For tags, a row does not sum to 1. With several questions, the question is a first level of
        the columns.
        """
        return EstimateTables(self._session).probabilities()

    def vote_shares(self) -> pd.DataFrame:
        """Return the plain share of each item's answers that gave each class, with no model.

        Use it where disagreement is the point. An item without an answer has missing shares.
        """
        return vote_shares(self._session)

    def workers(self) -> pd.DataFrame:
        """Return each worker's accuracy and flags, by `worker`.

        The columns are `n_annotations, accuracy, accuracy_low, accuracy_high, flags, kind,
        excluded, group, seconds`. The accuracy has a 95% interval, and is missing until another
        worker or gold has checked one of the worker's answers. `seconds` is the median of their
        last 100 timed answers. Several questions add a column `question`.

        A scale adds `leniency`, the mean number of steps above the consensus, which is negative for
        a harsh worker, and `distance`, the mean number of steps away from it. Its `accuracy` gives
        partial credit: on five steps an exact answer earns 1, one step off earns a half, and two
        earn nothing.

        Tags add `precision`, the share of a worker's ticks that are right, and `recall`, the share
        of the tags that they find. Their `accuracy` is the F1 score of the two.
        """
        return EstimateTables(self._session).workers()

    def confusion_matrix(self, worker: Id, *, counts: bool = False) -> pd.DataFrame:
        """Return how `worker` answers (columns) for each true class (rows).

        Rows sum to 1. With `counts` they hold expected counts, which `aggregate` takes as a prior.
        For tags there is a row for each: `found` and `missed` are shares of the items that have the
        tag, and `added` and `left_off` of those that do not.
        """
        return EstimateTables(self._session).confusion_matrix(worker, counts=counts)

    def progress(self) -> pd.Series:
        """Return the items by status, the expected accuracy, and the labels still needed.

        It holds `items, unlabelled, open, done, contested, gold, annotations, expected_accuracy,
        labels_needed, done_by_models`. The last counts the items that are done although no person
        has answered them.

        `expected_accuracy` is over the items that have a label, and for tags it is the chance that
        all of an item's are right. It is missing while the answers do not confirm each other, as
        for a lone worker. To report an accuracy, use `quality`.

        With several questions, annotations and labels count once for each, and the expected
        accuracy is their mean.
        """
        return EstimateTables(self._session).progress()

    def predictions(self) -> pd.DataFrame:
        """Return a `label` and its `probability` for every item, labelled or not, by `item_id`.

        A labelled item has the label of the consensus, and any other the classifier's. It needs
        `learn_from_content`. With several questions, the columns are named as in `consensus`.
        """
        return predicting.predictions(self._session)

    def likely_mistakes(self, n: int = 20) -> pd.DataFrame:
        """Return the `n` answers of people that the content or the other answers doubt most.

        The columns are `item_id, worker, label, suggested, score`, where `score` is the
        probability that the answer is wrong. Gold items are left out.
        """
        return predicting.likely_mistakes(self._session, n)

    def gold(self) -> pd.DataFrame:
        """Return the gold items beside the workers' verdict, made without that item's gold.

        `agrees` is missing where nobody has answered. `source` is "given", "review" or "audit",
        and only the audit's gold is a random sample.

        The columns are `label, crowd_label, crowd_probability, agrees, source`, by `item_id`.
        """
        return results.gold(self._session)

    def agreement(self) -> pd.DataFrame:
        """Return how often each pair of workers agree, with Cohen's kappa, weighted on a scale.

        The columns are `worker_a, worker_b, n_shared, agreement, kappa`, and for a scale
        `weighted_kappa`.
        """
        return results.agreement(self._session)

    def ranking(self) -> pd.DataFrame:
        """Return the systems behind a `Pair`, by `system`, from the best down.

        `score` is Bradley-Terry log-odds with mean 0, between `score_low` and `score_high` (95%).
        `rank` could be anywhere from `rank_low` to `rank_high`. `n_comparisons` counts answered
        pairs. Systems are ranked only within their `group`, and `basis` says who has answered.
        """
        table, notes = ranking(self._session)
        tell(notes)
        return table

    def compare_models(self) -> pd.DataFrame:
        """Return a row for each model that is at work or was tried. Intervals are 95%.

        Beside people, on `n_compared` randomly served items:

        - `agreement`, `agreement_low`, `agreement_high`: its agreement with people. On a scale that
          is 1 less the distance as a share of the whole scale, and for tags it is F1.
        - `people_agreement`: a left-out person's agreement with the same people.
        - `verdict`, and about how many `more_answers` by people one would take.
        - `weak_classes`: those that it finds at least ten points less often than a second person
          does, beyond what chance explains.

        On the `n_gold` gold items that it has answered, without its own examples:

        - `accuracy`, `accuracy_low`, `accuracy_high`: the share that it has exactly right, with
          Wilson's interval. For tags it is the mean F1.
        - `difference`, `difference_low`, `difference_high`: its accuracy less the best model's, on
          the items that both have answered.
        - `fair_sample`: "yes" if an audit drew them at random, "no" if some were picked for being
          hard, as in review, and "unknown" for gold that was given.
        - `at_work`: whether its answers are votes.
        """
        return compare_models(self._session)

    def model_mistakes(self, worker: Id, other: Id | None = None) -> pd.DataFrame:
        """Return the gold items on which a model is wrong, with its reasons: `gold, label, note`.

        Args:
            worker: A model that is at work, or was tried.
            other: List instead the gold items on which it differs from this model, with that one's
                `other_label` and `other_note`.
        """
        return model_mistakes(self._session, worker, other)

    def prompt_history(self) -> pd.DataFrame:
        """Return each edition of the guidelines and of each `LLM`'s prompt, the oldest first.

        An answer was given under the latest whose `id` is below its own. The other columns are
        `time`, `text`, and for a prompt its `worker`, its `model` and the ids of its `examples`.
        """
        return prompt_history(self._session)

    def worker_history(self) -> pd.DataFrame:
        """Return each worker's accuracy as the live model estimated it over time.

        The columns are `worker, step, n_annotations, accuracy, accuracy_low, accuracy_high,
        recent_accuracy, flags`.
        """
        return results.worker_history(self._session)

    # Changes. Repeating one changes nothing.

    def add_items(self, items: ItemSource) -> int:
        """Add `items`, as for a new project, and count the new ones.

        Of a list or a file without ids, the known items are passed over and the rest numbered on.
        Files whose names another folder has taken come in under their own folder's name.
        """
        n_added = add_items(self._session, items)
        learning.embed_changes(self._session)
        return n_added

    def edit_items(self, items: ItemSource) -> int:
        """Give new content to some `items`, by id, and count those that change. Answers stay.

        A frame changes or adds only its own columns. An added column is hidden until `set_display`
        chooses it.

        A plain item that gains a column keeps its text in the column `content`.
        """
        n_changed = edit_items(self._session, items)
        learning.embed_changes(self._session)
        return n_changed

    def remove_items(self, ids: ItemIds, *, erase: bool = False) -> None:
        """Take the items `ids` out of the queues, the model and the tables.

        `restore_items` brings them back, unless `erase` destroyed their content and notes for good.
        """
        (erasing.erase if erase else bulk_actions.remove)(self._session, ids)

    def restore_items(self, ids: ItemIds) -> None:
        """Bring back the removed items `ids`, with their answers and gold."""
        bulk_actions.restore(self._session, ids)

    def prioritize(self, ids: ItemIds, *, first: bool = True) -> None:
        """Put the items `ids` first in every queue, in this order. `first=False` undoes that.

        They stay first for as long as they need answers. A later call goes before an earlier one.
        """
        bulk_actions.prioritize(self._session, ids, first)

    def assign(self, ids: ItemIds, *, workers: Id | Iterable[Id] | None) -> None:
        """Serve the items `ids` only to these `workers`, or with None to everybody again.

        The workers need not have started. A notice names any who has neither answered nor been
        invited, in case the name is misspelt. Items that are assigned to one person stay open,
        unless the policy is solo or you settle them in review.
        """
        if caveat := bulk_actions.assign(self._session, ids, workers).caveat:
            warnings.warn(caveat, Notice, stacklevel=2)

    def relabel(self, ids: ItemIds) -> None:
        """Serve the items `ids` afresh: their answers, skips, review and audit stop counting.

        Gold that you gave stays. On `project.question(name)`, only that question's answers go.
        """
        if caveat := bulk_actions.relabel(self._session, ids).caveat:
            warnings.warn(caveat, Notice, stacklevel=2)

    def set_policy(self, policy: Policy) -> None:
        """Let `policy` say when items are done. Every item's status follows at once."""
        editing.set_policy(self._session, policy)

    def set_guidelines(self, text: str) -> None:
        """Keep `text`, in Markdown, as the instructions that the card shows."""
        editing.set_guidelines(self._session, text)

    def set_display(
        self, *, columns: str | Iterable[str] | None = None, markup: Markup | None = None
    ) -> None:
        """Store how items are shown to labellers, links and models. What is not given stays.

        Until `columns` are chosen, all are shown but those that may give the answer away or hold
        personal data. Once they are, any other column is hidden, also one that comes later.

        Args:
            columns: Which columns of a row to show, in order.
            markup: Whether to read the items' text as "text", "markdown" or "html".
        """
        set_display(self._session, columns, markup)

    def learn_from_content(self, features: Any = None) -> None:
        """Let a classifier learn from the items as labels arrive, for everybody on the project.

        It counts only as far as it predicts the answers, and never overrules a person who works
        alone. Questions with tags are left as they are.

        Args:
            features: By default, the items' own text. Otherwise names of their columns; a Series
                of texts or a numeric frame, by item id; or a function from a list of contents to
                vectors. The project keeps what it is given. False turns learning off.
        """
        learning.learn_from_content(self._session, features)

    def add_class(self, name: Id, description: str | None = None) -> None:
        """Add the class `name`, or give one that exists a new `description`.

        On a scale of numbers, a new number takes its place by value, and a word comes last.
        """
        editing.add_class(self._session, name, description)

    def rename_class(self, old: Id, new: Id) -> None:
        """Give the class `old` the name `new`. Its answers and gold follow."""
        editing.rename_class(self._session, old, new)

    def merge_classes(self, source: Id, *, into: Id) -> None:
        """Count every answer and gold of the class `source` as `into`, and drop `source`.

        On a scale, only neighbours can be merged.
        """
        editing.merge_classes(self._session, source, into)

    def remove_class(self, name: Id, *, withdraw: bool = False) -> None:
        """Drop the class `name`. One that has answers or gold is refused, unless you `withdraw`.

        They are then withdrawn for good; a tag is only taken out of them.
        """
        editing.remove_class(self._session, name, withdraw=withdraw)

    def merge_workers(self, source: Id, *, into: Id) -> None:
        """Make `source` a spelling of `into`. Where both answered an item, the later one counts."""
        editing.merge_workers(self._session, source, into)

    def mark_as_model(self, worker: Id) -> None:
        """Say that `worker`, whose answers came by file or frame, is a model such as an LLM.

        Its answers then count as far as people and gold bear them out. `label_with` marks its own.
        """
        editing.mark_as_model(self._session, worker)

    def mark_as_person(self, worker: Id) -> None:
        """Say that `worker` is a person, though they were marked as a model or named like one."""
        editing.mark_as_person(self._session, worker)

    def exclude_worker(self, worker: Id) -> None:
        """Stop counting the answers of `worker`. They stay in the log, and are still assessed."""
        editing.exclude_worker(self._session, worker)

    def restore_worker(self, worker: Id) -> None:
        """Count the answers of an excluded `worker` again."""
        editing.restore_worker(self._session, worker)

    def group_workers(self, workers: Iterable[Id]) -> None:
        """Count `workers` who share their errors, such as two prompts of one LLM, as one."""
        editing.group_workers(self._session, workers)

    def ungroup_worker(self, worker: Id) -> None:
        """Take `worker` out of their group."""
        editing.ungroup_worker(self._session, worker)

    # Colleagues' links

    def invite(
        self, worker: Id, *, url: str | None = None, expires: timedelta | None = None
    ) -> str:
        """Return a new personal link to the page of `ds-widget serve`. It cannot be shown again.

        Args:
            worker: Whose answers the link saves. Their earlier links go on working.
            url: Where colleagues reach the server. By default, "http://127.0.0.1:8750/".
            expires: How long the link works, such as `timedelta(days=7)`. By default, until it is
                revoked.
        """
        return invite(self._session, worker, url, expires=expires)

    def invitations(self) -> pd.DataFrame:
        """Return who has a link that works, by `worker`.

        The columns are `n_links`, when they were last `invited`, and when their last link
        `expires`, which is NaT if it never does.
        """
        return invitations(self._session)

    def revoke(self, worker: Id) -> int:
        """End every link of `worker`, also on an open page, and count them. Their answers stay."""
        return revoke(self._session, worker)

    # Files

    def import_annotations(
        self,
        source: PathLike | IO[Any] | Frame,
        *,
        item: ColumnName | None = None,
        worker: ColumnName | Sequence[ColumnName] | None = None,
        label: LabelColumns | None = None,
        format: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        classes: Mapping[Any, Any] | None = None,
        workers: Mapping[Any, Any] | None = None,
        models: Iterable[Id] | Mapping[Id, bool] | None = None,
        add_classes: bool = False,
        replace: bool = False,
        dry_run: bool = False,
    ) -> ImportReport:
        """Bring in a file's items, answers, gold, times and skips, all or nothing.

        Importing again changes nothing, and undoes no later edit.

        Args:
            source, item, worker, label, format, sheet, encoding, classes, workers: What to read,
                and how, as for `read_annotations`.
            models: The workers who are models, besides those that the file or a name such as
                `gpt-4o` shows to be. `{"gemini": False}` says that one is a person.
            add_classes: Add the classes that the project lacks. Otherwise one of them raises.
            replace: Replace people's answers even where the file looks like another source's.
            dry_run: Return the report, and save nothing.

        >>> import io
        >>> project = Project.in_memory(items=["It crashes"], classes=["bug", "billing"])
        >>> project.import_annotations(io.StringIO("item,worker,label\\n0,ann,bug\\n")).added
        1
        """
        options = ReadOptions(item, worker, label, format, sheet, encoding, classes, workers)
        readings = read(source, for_project(self._session, options))
        report = import_readings(
            self._session,
            readings,
            add_classes=add_classes,
            dry_run=dry_run,
            source=source,
            models=models,
            replace=replace,
        )
        tell([] if dry_run else report.notes)
        return report

    def export(
        self, path: PathLike, table: str = "consensus", *, format: str | None = None
    ) -> Path:
        """Write a table, whole or not at all.

        Args:
            path: The file to write.
            table: "consensus", "items" (their content beside the consensus), "probabilities",
                "votes", "annotations", "wide", "workers", "quality", "crowdkit" or "cleanlab".
                Spans also have "bio", and pairs "preferences".
            format: "csv", "tsv", "parquet", "jsonl", "json" or "xlsx". By default, the ending's.
        """
        return exporting.export(self._session, path, table, format)

    def training_data(
        self, *, soft: bool = False, include_unfinished: bool | None = None
    ) -> pd.DataFrame:
        """Return the finished items, by `item_id`: their content, and their `label`.

        It refuses where a class has no finished item, and a notice names any class of which most
        items are unfinished. Once an audit has shown its goal for all the items, it returns all.

        The text is as you gave it. Pictures come as absolute paths, or as bytes if they were given
        so. With several questions, each has a column under its own name.

        Args:
            soft: Give each label as a list of probabilities, in the order of the classes.
            include_unfinished: True takes every item that has a label, however unsure. False takes
                the finished ones, even if a class is then missing.

        >>> project = Project.in_memory(items=["It crashes", "Refund"], classes=["bug", "billing"])
        >>> project.set_gold(0, "bug")
        >>> project.set_gold(1, "billing")
        >>> project.training_data()["label"].tolist()
        ['bug', 'billing']
        """
        return training_data(self._session, soft=soft, include_unfinished=include_unfinished)

    def report(self, path: PathLike) -> Path:
        """Write to `path` one self-contained HTML page with the quality figures and charts."""
        return write_report(self._session, path)

    def backup(self, path: PathLike) -> None:
        """Copy the whole project to `path`, a new file or a PostgreSQL URL. Labelling can go on."""
        with self._session.reading():
            copy_log(self._session.log, path)


def annotate(
    items: ItemSource,
    *,
    classes: Names | None = None,
    questions: Mapping[str, Names] | None = None,
    path: PathLike,
    worker: Id | None = None,
    panels: bool = True,
    columns: str | Iterable[str] | None = None,
    render: Callable[[Any], object] | None = None,
    markup: Markup | None = None,
    keys: Keys | None = None,
    show_answers: bool = False,
) -> "Annotator":
    """Create or resume a project, and return its card, which has `.project`.

    `items`, `classes`, `questions` and `path` are as for `Project`. `worker`, `panels`, `columns`,
    `render`, `markup`, `keys` and `show_answers` are as for `Project.annotate`.
    """
    worker = None if worker is None else as_id(worker, "worker")  # a mistake leaves no file
    return Project(path, items=items, classes=classes, questions=questions).annotate(
        worker,
        panels=panels,
        columns=columns,
        render=render,
        markup=markup,
        keys=keys,
        show_answers=show_answers,
    )


def replay(
    annotations: Frame,
    *,
    speed: float = 20,
    classes: Names | None = None,
    items: ItemSource | None = None,
    policy: Policy | None = None,
) -> "Replay":
    """Return a dashboard that plays recorded answers through the live model.

    The project that it plays into is not saved, and it starts paused.

    Args:
        annotations: A frame of `item_id, worker, label`, in the order to play.
        speed: Labels a second.
        classes: A `Scale` for ratings, or `Tags`. By default, the labels that occur.
        items: The items' content, as for a `Project`. By default, the frame's columns of text.
        policy: When an item has enough answers.
    """
    from ds_widget._jupyter.replay import Replay

    answers, contents, declared = read_recording(annotations, classes)

    def new_project() -> tuple[Project, Session]:
        given = contents if items is None else items
        project = Project.in_memory(items=given, classes=declared, policy=policy)
        return project, project._session  # noqa: SLF001 (this module's own class)

    return Replay(new_project, answers, speed)
