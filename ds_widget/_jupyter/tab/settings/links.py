"""The links with which colleagues label in their own browsers."""

import shlex
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._jupyter.panels.markup import Node, cut, div, span, tag
from ds_widget._jupyter.tab.columns import reasons
from ds_widget._jupyter.tab.form import action, row
from ds_widget._jupyter.tab.hosting import Hosting
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._work.labelling import inviting

_LIFETIMES = {0: "When revoked", 1: "After a day", 7: "After a week", 30: "After 30 days"}
_SHARING = (
    "Any computer on your network will reach the server, though only a link opens the project. "
    "Nothing is encrypted, so whoever can watch the network can read the items and copy a link. "
    "Do this only on a network that you trust."
)


class LinksSection(Section):
    title = "Colleagues"
    hint = "A colleague needs only a link and a browser. Whoever has the link labels as them."

    def prepare(self) -> None:
        self._made: tuple[str, str] | None = None  # a name and its link
        self._hosting = Hosting(self.session, self.path, self.redraw_soon)

    def close(self) -> None:
        if hasattr(self, "_hosting"):
            self._hosting.stop()
        super().close()

    def parts(self) -> list[Node | None]:
        usual = self._hosting.url or "The server's own"
        url = self.text("url", placeholder=usual, enter="invite")
        new = row(
            self.field("name", "Their name", self.text("name", enter="invite")),
            div("double", self.field("url", "Address, if behind a proxy", url)),
            self.field("days", "It ends", self.select("days", _LIFETIMES)),
            action("Make a link", "invite", kinds="primary"),
        )
        here = self._hosting.workers()
        table = inviting.invitations(self.session)
        rows = zip(table.index.tolist(), table.itertuples(index=False), strict=True)
        lines = [_line(worker, links, worker in here) for worker, links in rows]
        command = f"ds-widget serve {shlex.quote(str(self.path))}"
        serving = div("hint", "The server stops when this tab closes. To go on without it, run:")
        return [
            self._server(),
            new,
            self._seen(),
            self._link(),
            div("lines worker-lines", *lines) if lines else None,
            div("apart part", serving, _copyable(command, "the command")),
        ]

    def _server(self) -> Node:
        hosting = self._hosting
        if (url := hosting.url) is None:
            status, reach = "The server is stopped", "Links work while it runs."
            buttons = [action("Start the server", "start")]
        else:
            status = f"The server runs at {url}"
            reach = (
                "The network can reach it."
                if hosting.on_network
                else "Only this computer can reach it."
            )
            reach += f" Connected: {', '.join(map(str, hosting.workers())) or 'nobody'}."
            other = (
                ("Only this computer", "start")
                if hosting.on_network
                else ("Open to the network", "share")
            )
            buttons = [action(*other), action("Stop the server", "stop")]
        told = div("grow", div("value", status), div("hint", reach), role="status")
        return div("inline boxed", told, *buttons)

    def on_start(self) -> None:
        self._hosting.start(on_network=False)

    def on_share(self, sure: bool = False) -> None:
        if not sure:
            self.confirm(_SHARING, "Open it", "share", True)
            return
        self._hosting.start(on_network=True)
        self._made = None
        self.done("Make new links for other computers, since the old ones name this one alone.")

    def on_stop(self) -> None:
        self._hosting.stop()

    def _seen(self) -> Node | None:
        with self.session.reading() as state:
            shown, verdicts = state.shown_columns, dict(state.column_verdicts)
            secret = [name for own in state.questions for name in own.kind.secret_columns]
        if shown is None:
            return None
        told = {*shown, *secret}
        hidden = {name: verdict for name, verdict in verdicts.items() if name not in told}
        rest = f" It hides {reasons(hidden)}." if hidden else ""
        seen = listing(shown, 30) or "no column"
        never = f" It never shows {listing(secret)}." if secret else ""
        return div("hint", f"A link shows {seen}.{rest} You can change that under Display.{never}")

    def _link(self) -> Node | None:
        if self._made is None:
            return None
        name, link = self._made
        once = div("", f"Send this to {name}. The project does not keep it, so copy it now.")
        is_local = urlsplit(link).hostname == inviting.HOST
        local = "It works only on this computer. For another, first open the server to the network."
        hint = div("hint", local) if is_local else None
        return div("part boxed", once, _copyable(link, "the link"), hint, role="status")

    def on_invite(self) -> None:
        name = " ".join(self.values["name"].split())
        with self.checking("url"):
            url = self.values["url"].strip() and inviting.base_of(self.values["url"])
        with self.checking("name"):
            if not name:
                raise InputError("Give the name that their answers are saved under.")
            if not self.errors:
                if not url and self._hosting.url is None:
                    self.on_start()
                url, lifetime = url or self._hosting.url, timedelta(self.values["days"]) or None
                self._made = name, inviting.invite(self.session, name, url, expires=lifetime)
                self.forget("name")

    def on_revoke(self, worker: Id, sure: bool = False) -> None:
        if sure:
            n, self._made = inviting.revoke(self.session, worker), None
            self.done(f"Revoked {count(n, 'link')} of {worker}.")
        else:
            question = f"End every link of {worker}? Their answers stay."
            self.confirm(question, "Revoke", "revoke", worker, True)


def _line(worker: Id, links: tuple[Any, ...], is_here: bool) -> Node:
    who = div("inline", cut(worker, "value"), span("badge", "connected") if is_here else None)
    n, made, end = links
    told = f"{count(n, 'link')}, the latest of {made:%d %b %Y}"
    told += "" if pd.isna(end) else f", until {end:%d %b %Y, %H:%M} UTC"
    revoke = action("Revoke", "revoke", worker, aria_label=f"Revoke {worker}")
    return div("line", who, div("hint", told), revoke)


def _copyable(text: str, what: str) -> Node:
    copy = action("Copy", "nothing", data_copy=text, aria_label=f"Copy {what}")
    return div("inline", tag("code", "grow copyable", text), copy)
