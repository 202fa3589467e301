"""The links with which colleagues label in their own browsers."""

import shlex

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.markup import Node, cut, div, tag
from ds_widget._jupyter.tab.columns import reasons
from ds_widget._jupyter.tab.form import action, row
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._operations import inviting


class LinksSection(Section):
    title = "Colleagues"
    hint = "A colleague needs only a link and a browser. Whoever has the link labels as them."

    def prepare(self) -> None:
        self._made: tuple[str, str] | None = None  # a name and its link

    def parts(self) -> list[Node | None]:
        url = self.text("url", inviting.DEFAULT_URL, enter="invite")
        new = row(
            self.field("name", "Their name", self.text("name", enter="invite")),
            div("double", self.field("url", "Where they reach the server", url)),
            action("Make a link", "invite", kinds="primary"),
        )
        table = inviting.invitations(self.session)
        lines = [
            div(
                "line",
                cut(worker, "value"),
                div("hint", f"{count(n, 'link')}, the latest of {time:%d %b %Y}"),
                action("Revoke", "revoke", worker, aria_label=f"Revoke {worker}"),
            )
            for worker, n, time in zip(
                table.index.tolist(), *(table[c] for c in table), strict=True
            )
        ]
        command = f"ds-widget serve {shlex.quote(str(self.path))}"
        serving = div("hint", "Links work while this runs in a terminal:")
        return [
            new,
            self._seen(),
            self._link(),
            div("lines worker-lines", *lines) if lines else None,
            div("apart part", serving, _copyable(command, "the command")),
        ]

    def _seen(self) -> Node | None:
        with self.session.reading() as state:
            shown, verdicts = state.shown_columns, dict(state.column_verdicts)
        if shown is None:
            return None
        hidden = {name: verdict for name, verdict in verdicts.items() if name not in shown}
        rest = f" It hides {reasons(hidden)}." if hidden else ""
        seen = listing(shown, 30) or "no column"
        return div("hint", f"A link shows {seen}.{rest} You can change that under Display.")

    def _link(self) -> Node | None:
        if self._made is None:
            return None
        name, link = self._made
        once = div("", f"Send this to {name}. The project does not keep it, so copy it now.")
        return div("part boxed", once, _copyable(link, "the link"), role="status")

    def on_invite(self) -> None:
        name = " ".join(self.values["name"].split())
        with self.checking("url"):
            inviting.base_of(self.values["url"])
        with self.checking("name"):
            if not name:
                raise InputError("Give the name that their answers are saved under.")
            if not self.errors:
                self._made = name, inviting.invite(self.session, name, self.values["url"])
                self.forget("name")

    def on_revoke(self, worker: Id, sure: bool = False) -> None:
        if sure:
            n, self._made = inviting.revoke(self.session, worker), None
            self.done(f"Revoked {count(n, 'link')} of {worker}.")
        else:
            question = f"End every link of {worker}? Their answers stay."
            self.confirm(question, "Revoke", "revoke", worker, True)


def _copyable(text: str, what: str) -> Node:
    copy = action("Copy", "nothing", data_copy=text, aria_label=f"Copy {what}")
    return div("inline", tag("code", "grow copyable", text), copy)
