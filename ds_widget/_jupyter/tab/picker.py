"""A list of the files and folders below one folder, to choose from."""

import os
from pathlib import Path
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._jupyter.panels.markup import Node, button, cut, div, span
from ds_widget._jupyter.tab.form import Form, action, changes_nothing
from ds_widget._state.media import mime_of

_TABLES = {".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".json", ".jsonl", ".ndjson"}
_TABLES |= {".parquet", ".zip", ".gz"}
_MOST = 200  # entries on show


class Picking(Form):
    """A form that starts by choosing its `source`."""

    takes_folders = True

    def start_picking(self, root: Path, source: Path | None = None) -> None:
        self.root = self._place = root
        self.source = source

    @changes_nothing
    def on_enter(self, name: str) -> None:
        self._place = self._below(name)
        self.forget("find")

    @changes_nothing
    def on_choose(self, name: str) -> None:
        self.source = self._below(name)
        self.forget("read.")

    @changes_nothing
    def on_change_source(self) -> None:
        self.source = None

    def chosen_source(self, summary: str = "") -> Node:
        """Return the source's name, with the way back to the list."""
        name = self.relative(self.source or self.root)
        name = self.root.name if name == "." else name
        change = action("Choose another", "change_source", data_place="source", data_then="source")
        return div("inline", cut(name, "value"), span("hint grow", summary), change)

    def picker(self) -> Node:
        try:
            visible = [e for e in os.scandir(self._place) if not e.name.startswith((".", "__"))]
        except OSError as error:
            visible, self.faults["source"] = [], f"This folder cannot be read: {error.strerror}."
        found = [e for e in visible if e.is_dir() or Path(e.name).suffix.lower() in _TABLES]
        wanted = self.value("find", "").casefold()
        entries = [entry for entry in found if wanted in entry.name.casefold()]
        entries.sort(key=lambda entry: (entry.is_dir(), entry.name.casefold()))
        lines = [self._line(Path(entry.path)) for entry in entries[:_MOST]]
        n_items = sum(bool(mime_of(e.name)) or e.name.endswith((".txt", ".md")) for e in visible)
        here = self.relative(self._place)
        whole = self.takes_folders and (n_items > 1 or self._place != self.root)
        # The focus goes to the first entry, or else to the last control above the list.
        use = {"data_then": "source"} | ({} if lines else {"data_place": "source"})
        find: dict[str, Any] = {} if lines or whole else {"data_place": "source"}
        top = div(
            "inline",
            self._trail(),
            self.text("find", placeholder="Find", aria_label="Find a file", **find),
            action("Use this folder", "choose", here, kinds="primary", **use) if whole else None,
        )
        empty = "No table lies here. To bring one, drag it into Jupyter's file browser."
        rest = f"{len(entries) - _MOST:,} more. Type a part of the name." * (len(entries) > _MOST)
        listed = div("files", *lines, div("hint", rest if entries else empty))
        return div("picker", top, listed, self.error("source"))

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def _trail(self) -> Node:
        places = [
            p for p in (*reversed(self._place.parents), self._place) if p.is_relative_to(self.root)
        ]
        steps = [button("chip", ("enter", self.relative(p)), cut(f"{p.name}/")) for p in places]
        return div("wrap grow", *steps)

    def _line(self, path: Path) -> Node:
        verb, end, kind = ("enter", "/", "Folder") if path.is_dir() else ("choose", "", "Table")
        pick, shown = (verb, self.relative(path)), (cut(path.name + end), span("hint", kind))
        return button("file", pick, *shown, data_place="source", data_then="source")

    def _below(self, name: str) -> Path:
        path = Path(os.path.normpath(self.root / name))
        if not path.is_relative_to(self.root):
            raise InputError(f"{name} lies outside this folder.")
        return path
