"""Who is at the browser, on JupyterHub.

`JUPYTERHUB_USER` names the server's owner, also to somebody with whom the server is shared. Only
their browser can ask Jupyter who they are, so a page tells the kernel.
"""

import os
import re

import traitlets

# Where a token or a password is all that Jupyter knows of somebody, it makes up such a name.
_ANONYMOUS = re.compile(r"[0-9a-f]{32}|anonymous")

_visitor: str | None = None


def server_owner() -> str | None:
    """Return the JupyterHub user whose server this is. Outside JupyterHub there is none."""
    return os.environ.get("JUPYTERHUB_USER") or None


def hub_user() -> str | None:
    """Return who is signed in at this kernel's page, or the server's owner until that is known."""
    return server_owner() and (_visitor or server_owner())


def sign_in(username: object) -> None:
    """Take the user name that Jupyter's identity API gave a page."""
    global _visitor
    if isinstance(username, str) and username.strip() and not _ANONYMOUS.fullmatch(username):
        _visitor = username


class AsksWho(traitlets.HasTraits):
    """A widget whose `worker` is the JupyterHub user who first shows it, unless one was given."""

    _asks_who = traitlets.Bool().tag(sync=True)
    _signed_in = traitlets.Unicode().tag(sync=True)
    _is_guess = False

    @traitlets.default("_asks_who")
    def _is_on_a_hub(self) -> bool:
        """This goes out with the widget's first state, since the page reads it only once."""
        return server_owner() is not None

    def ask_who(self) -> None:
        """Let the page's word replace `worker`. Call this once that holds the first guess."""
        self._is_guess = self._asks_who

    @traitlets.observe("_signed_in")
    def _take_name(self, change: traitlets.Bunch) -> None:
        # A second person who opens the same notebook must not take over the first one's card.
        if self._is_guess:
            self._is_guess = False
            sign_in(change.new)
            self.set_trait("worker", hub_user())

    @traitlets.observe("worker")
    def _keep_chosen_name(self, change: traitlets.Bunch) -> None:
        self._is_guess = False
