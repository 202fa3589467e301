"""A project's methods that change its items, classes, workers and rules."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id, check_class_count
from ds_widget._base.policy import Policy
from ds_widget._operations.declaring import check_policy
from ds_widget._operations.items import prepare_items
from ds_widget._operations.recording import worker_name
from ds_widget._state.codebook import Codebook
from ds_widget._state.media import MediaFolders
from ds_widget._state.session import Session


class Changes:
    """Each change is an event that open cards follow. Repeating one changes nothing."""

    _session: Session
    _folders: MediaFolders

    def add_items(self, items: Any) -> int:
        """Add items and count the new ones. A list is numbered on from the last position."""
        prepared = prepare_items(items, self._folders)
        with self._session.writing() as batch:
            return prepared.continuing(batch.state).stage(batch)

    def set_policy(self, policy: Policy) -> None:
        """Change when items are done. Every item's status follows at once."""
        with self._session.writing() as batch:
            if check_policy(policy) != batch.state.policy:
                batch.add("policy", detail={"policy": asdict(policy)})

    def set_guidelines(self, text: str) -> None:
        """Keep instructions for the workers, in Markdown. The card shows them."""
        if not isinstance(text, str):
            raise InputError(f"The guidelines are a {type(text).__name__}. Give text.")
        with self._session.writing() as batch:
            if text != batch.state.guidelines:
                batch.add("guidelines", detail={"text": text})

    def add_class(self, name: Id, description: str | None = None) -> None:
        """Add a class, or give one that exists a new description."""
        name = as_id(name, "class")
        with self._session.writing() as batch:
            state = batch.state
            if name not in state.classes.codes:
                check_class_count(len(state.classes) + 1)
                batch.add("add_class", label=name)
            if description is not None and description != state.descriptions.get(name):
                batch.add("describe_class", label=name, detail={"text": str(description)})

    def rename_class(self, old: Id, new: Id) -> None:
        """Give a class another name. Its answers and gold follow."""
        new = as_id(new, "class")
        with self._session.writing() as batch:
            classes = batch.state.classes
            if _already_one(classes, old, new):
                return
            old = classes.ids[classes.code(old)]
            if new in classes.codes:
                raise InputError(f"There is a class {new!r} already. To join them: merge_classes.")
            batch.add("rename_class", label=old, detail={"to": new})

    def merge_classes(self, source: Id, *, into: Id) -> None:
        """Count every answer and gold of `source` as `into`, and drop `source`."""
        with self._session.writing() as batch:
            classes = batch.state.classes
            if _already_one(classes, source, into):
                return
            source, into = (classes.ids[classes.code(name)] for name in (source, into))
            if len(classes) == 2:
                raise InputError("Merging would leave one class, and a project needs two.")
            batch.add("merge_classes", label=source, detail={"into": into})

    def merge_workers(self, source: Id, *, into: Id) -> None:
        """Join two spellings of one worker. Where both answered an item, the later one counts."""
        with self._session.writing() as batch:
            workers = batch.state.workers
            if not _already_one(workers, source, into):
                source, into = (workers.ids[workers.code(name)] for name in (source, into))
                batch.add("merge_workers", worker=source, detail={"into": into})

    def exclude_worker(self, worker: Id) -> None:
        """Stop counting a worker's answers. They stay in the log, and are still assessed."""
        self._set_excluded(worker, True)

    def restore_worker(self, worker: Id) -> None:
        """Count an excluded worker's answers again."""
        self._set_excluded(worker, False)

    def group_workers(self, workers: Iterable[Id]) -> None:
        """Count workers who share their errors, such as two prompts of one LLM, as one voice."""
        if isinstance(workers, str) or not isinstance(workers, Iterable):
            workers = [workers]
        with self._session.writing() as batch:
            state = batch.state
            names = list(dict.fromkeys(worker_name(state, worker) for worker in workers))
            if len(names) < 2:
                raise InputError(f"A group needs a list of two workers or more, and got {names}.")
            groups = {state.groups.get(state.workers.codes.get(name, -1)) for name in names}
            if len(groups) > 1 or None in groups:
                batch.add("group", detail={"workers": names})

    def ungroup_worker(self, worker: Id) -> None:
        """Give a worker their own voice again."""
        with self._session.writing() as batch:
            code = batch.state.workers.code(worker)
            if code in batch.state.groups:
                batch.add("ungroup", worker=batch.state.workers.ids[code])

    def _set_excluded(self, worker: Id, excluded: bool) -> None:
        with self._session.writing() as batch:
            state = batch.state
            code = state.workers.code(worker)
            if (code in state.excluded) != excluded:
                batch.add("exclude" if excluded else "restore", worker=state.workers.ids[code])


def _already_one(names: Codebook, first: Id, second: Id) -> bool:
    """Whether `first` is, or has become, the present name `second`."""
    code = names.codes.get(as_id(second, names.what))
    return code is not None and names.find(as_id(first, names.what)) == code
