"""Whose answers count, and who is the same as whom."""

from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.markup import Node, cut, div, pager, span
from ds_widget._jupyter.tab.form import action, changes_nothing, row
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._state.project_state import ProjectState
from ds_widget._work.setup import editing

_PAGE = 8


class WorkersSection(Section):
    title = "Workers"
    hint = "A worker joins with their first answer. The dashboard shows how reliable each is."

    def prepare(self) -> None:
        self._page = 0

    def parts(self) -> list[Node | None]:
        find = self.text("find", placeholder="Find a worker", aria_label="Find a worker")
        wanted = self.values["find"].strip().casefold()
        with self.session.reading() as state:
            workers = sorted(state.workers.ids, key=lambda name: str(name).casefold())
            found = [name for name in workers if wanted in str(name).casefold()]
            pages = max(len(found) - 1, 0) // _PAGE + 1
            self._page %= pages
            lines = [_line(state, name) for name in found[self._page * _PAGE :][:_PAGE]]
        if not workers:
            return [div("hint", "Nobody has answered yet.")]
        names = {None: "Choose…"} | {name: name for name in workers}
        pair = row(
            self.field("pair.first", "This worker", self.select("pair.first", names)),
            self.field("pair.second", "and this one", self.select("pair.second", names)),
            action("Are one person", "merge"),
            action("Share their errors", "group", title="As two prompts of one LLM do"),
        )
        many = len(workers) > _PAGE
        return [
            div("inline spread", find, pager(self._page, pages, "workers")) if many else None,
            div("lines worker-lines", *lines) if lines else div("hint", "No name has that in it."),
            div("apart", pair) if len(workers) > 1 else None,
        ]

    @changes_nothing
    def on_page(self, step: int) -> None:
        self._page += step

    def on_exclude(self, worker: Id) -> None:
        editing.exclude_worker(self.session, worker)
        self.done(f"The answers of {worker} are kept, and no longer count.")

    def on_restore(self, worker: Id) -> None:
        editing.restore_worker(self.session, worker)
        self.done(f"The answers of {worker} count again.")

    def on_model(self, worker: Id) -> None:
        editing.mark_as_model(self.session, worker)
        self.done(f"{worker} is a model: its answers count as far as people and gold confirm them.")

    def on_person(self, worker: Id) -> None:
        editing.mark_as_person(self.session, worker)
        self.done(f"{worker} is a person, and their answers count as a person's.")

    def on_ungroup(self, worker: Id) -> None:
        editing.ungroup_worker(self.session, worker)
        self.done(f"{worker} has a vote of their own again.")

    def on_group(self) -> None:
        if pair := self._pair():
            with self.session.reading() as state:
                groups = {state.groups.get(state.workers.code(name)) for name in pair}
                mates = [
                    state.workers.ids[w] for w, group in state.groups.items() if group in groups
                ]
            editing.group_workers(self.session, [*pair, *mates])
            self.forget("pair.")
            self.done(f"{pair[0]} and {pair[1]} count as one voice.")

    def on_merge(self, *sure: Id) -> None:
        if sure:
            editing.merge_workers(self.session, *sure)
            self.forget("pair.")
            self.done(f"{sure[0]} is merged into {sure[1]}.")
        elif pair := self._pair():
            question = f"Give all the answers of {pair[0]} to {pair[1]}? That cannot be undone."
            self.confirm(question, "Merge", "merge", *pair)

    def _pair(self) -> tuple[Id, Id] | None:
        first, second = self.values["pair.first"], self.values["pair.second"]
        if first is None or second is None or first == second:
            self.errors["pair.second"] = "Choose two that differ."
            return None
        return first, second


def _line(state: ProjectState, name: Id) -> Node:
    code = state.workers.codes[name]
    n = sum(len(question.answers.current[code]) for question in state.questions)
    marks = {"model": state.models, "excluded": state.excluded, "grouped": state.groups}
    badges = [span("badge", mark) for mark, codes in marks.items() if code in codes]
    toggle = "restore" if code in state.excluded else "exclude"
    other = "person" if code in state.models else "model"
    buttons = [
        action("Ungroup", "ungroup", name, aria_label=f"Ungroup {name}")
        if code in state.groups
        else None,
        action(f"Is a {other}", other, name, aria_label=f"Mark {name} as a {other}"),
        action(toggle.capitalize(), toggle, name, aria_label=f"{toggle.capitalize()} {name}"),
    ]
    who = div("inline", cut(name, "value"), *badges)
    return div("line", who, div("hint", count(n, "answer")), div("inline end", *buttons))
