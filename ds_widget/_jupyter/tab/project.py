"""A project in a tab: the same widgets as in a notebook, and its settings."""

from pathlib import Path

import ipywidgets
import traitlets

from ds_widget._base.advice import TAB
from ds_widget._base.display import Display
from ds_widget._base.errors import Error
from ds_widget._jupyter.annotator import Annotator
from ds_widget._jupyter.card import CardWidget
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab import identity
from ds_widget._jupyter.tab.form import Form, action, heading
from ds_widget._jupyter.tab.switcher import Bar, Switcher, TabView, css_of
from ds_widget._jupyter.tab.wording import without_code
from ds_widget._state.session import Session
from ds_widget._views.card.options import read_options
from ds_widget._work.review.backend import open_review


class ProjectScreen(Switcher):
    """Owns the session, and closes it with itself. A view's code loads when it is first shown."""

    def __init__(self, session: Session, path: Path) -> None:
        self.path = path
        views = {
            "Label": TabView(LabelView, self._display),
            "Items": TabView(_items, lambda: (self._display(), identity.worker_in(session))),
            "Dashboard": TabView(_dashboard),
            "Review": TabView(_review, self._display),
            "Settings": TabView(self._settings),
        }
        super().__init__(session.hosted(TAB), views, ProjectBar("dsw-top"), "dsw-screen")

    def close(self) -> None:
        super().close()
        self._session.close()

    def _display(self) -> Display:
        with self._session.reading() as state:
            return state.display

    def _settings(self, session: Session) -> ipywidgets.Widget:
        from ds_widget._jupyter.tab.settings import settings_view

        return settings_view(session, self.path)


class ProjectBar(Bar):
    """Once a view is on screen, the browser gives its card the keys, and picks `painted`."""

    def draw(self) -> list[Node | None]:
        notebook = action("Open in a notebook", "notebook", title="Use the labels from Python")
        view = self.switcher.current
        card = f".{css_of(view)} .dsw-card" if view in ("Label", "Review") else ""
        return [div("bar", self.buttons(), notebook, data_card=card), self.outcome()]

    def on_notebook(self) -> None:
        self.tell_page(request={"op": "notebook"})

    def on_go_to(self, place: str) -> None:
        """Follow a button of a card that has ended, to the "audit" or the "export"."""
        self.switcher.show("Settings" if place == "export" else "Dashboard")
        if isinstance(view := self.switcher.view(self.switcher.current), Switcher):
            view.show("Export")
            view.bar.redraw()

    def on_painted(self) -> None:
        if isinstance(view := self.switcher.view(self.switcher.current), LabelView):
            view.add_panels()


class LabelView(Annotator):
    """The card comes first, and the charts when it is on screen. It remembers who is at it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, None, read_options(session), panels=False)
        self.layout.display = None
        self.card.worker = identity.worker_in(session)
        self.card.observe(self._remember, "worker")

    def add_panels(self) -> None:
        if not self.panels:
            self._add_panels()

    def _remember(self, change: traitlets.Bunch) -> None:
        identity.remember(self._context.session, change.new)


class RefusalScreen(Form):
    """Says why a file cannot be opened."""

    def __init__(self, path: Path, error: Error) -> None:
        super().__init__("dsw-screen", "dsw-refusal")
        self._title, self._cause = f"{path.name} cannot be opened", without_code(error)
        self.redraw()

    def draw(self) -> list[Node | None]:
        unchanged = div("hint", "The file has not been changed.")
        return [div("message", heading(self._title), div("", self._cause), unchanged, role="alert")]


def _items(session: Session) -> ipywidgets.Widget:
    from ds_widget._jupyter.item_table import ItemTable

    return ItemTable(session, identity.worker_in(session), None)


def _dashboard(session: Session) -> ipywidgets.Widget:
    from ds_widget._jupyter.dashboard import Dashboard

    return Dashboard(session, lambda: identity.worker_in(session))


def _review(session: Session) -> ipywidgets.Widget:
    return CardWidget(open_review(session), read_options(session, show_answers=True))
