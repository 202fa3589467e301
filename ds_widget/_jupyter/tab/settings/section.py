"""What every section of the settings has."""

from pathlib import Path

from ds_widget._base.throttle import Throttle
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.form import Form, heading
from ds_widget._state.session import Session


class Section(Form):
    """A form that follows the project. A subclass sets `title` and `hint`, and writes `parts`."""

    title = hint = ""

    def __init__(self, session: Session, path: Path) -> None:
        super().__init__("dsw-section")
        self.session, self.path = session, path
        self._throttle = Throttle(self.redraw, least=1.0, factor=8.0)
        self.prepare()
        self.redraw()
        self._unwatch = session.watcher.watch(self.redraw_soon)

    def redraw_soon(self) -> None:
        """Have the section drawn again. Any thread may call this, and none waits."""
        self._throttle.request()

    def prepare(self) -> None:
        """Set what the first drawing needs."""

    def parts(self) -> list[Node | None]:
        raise NotImplementedError

    def draw(self) -> list[Node | None]:
        return [heading(self.title, self.hint), *self.parts(), self.outcome()]

    def question_field(self, *, or_all: bool = False) -> Node | None:
        """Return the choice of a question, where there are several. `asked` then follows it."""
        names = list(self.session.questions())
        options = ({None: "All questions"} if or_all else {}) | {name: name for name in names}
        field = self.field("question", "Question", self.select("question", options))
        return div("fields", field) if len(names) > 1 else None

    @property
    def asked(self) -> Session:
        """The session of the question that is chosen, or of them all."""
        return self.session.questions().get(self.values["question"], self.session)

    def close(self) -> None:
        if self.comm is not None and hasattr(self, "_unwatch"):
            self._throttle.stop()
            self._unwatch()
        super().close()
