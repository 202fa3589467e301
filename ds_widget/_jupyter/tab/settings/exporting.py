"""Any table, or the report, as a file beside the project or as a download."""

import io
import os
from importlib.util import find_spec

from ds_widget._base.errors import InputError
from ds_widget._base.extras import EXTRAS
from ds_widget._base.files import atomic_write
from ds_widget._io.writers import WRITERS
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.tab.form import action, row
from ds_widget._jupyter.tab.settings.section import Section
from ds_widget._jupyter.tab.wording import nearby
from ds_widget._views.report import render
from ds_widget._work.results.exporting import TABLES, own_tables, table_of
from ds_widget._work.results.overwriting import check_target
from ds_widget._work.setup.new_project import plain_name

_REPORT = "report"
_CONTENTS = {
    "consensus": ("Consensus", "A label and its probability"),
    "items": ("Items with labels", "Content beside the consensus"),
    _REPORT: ("Report", "One web page of quality figures"),
    "annotations": ("Annotations", "A row for each answer"),
    "wide": ("Wide", "A column for each worker"),
    "probabilities": ("Probabilities", "A column for each class"),
    "votes": ("Vote shares", "The plain share of each class"),
    "workers": ("Workers", "Each one's accuracy"),
    "quality": ("Quality", "What the audit has shown"),
    "crowdkit": ("Crowd-Kit", "The answers, as it takes them"),
    "cleanlab": ("Cleanlab", "The answers, as it takes them"),
}
_FORMATS = {
    "csv": "CSV",
    "xlsx": "Excel",
    "tsv": "TSV",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "parquet": "Parquet",
}
_NEEDS = {"xlsx": ("openpyxl", "excel"), "parquet": ("pyarrow", "parquet")}  # a module, its extra


class ExportSection(Section):
    title, hint = "Export", "Save a file beside the project, or download it."

    def parts(self) -> list[Node | None]:
        question = self.question_field(or_all=True)
        others = {name: (name.capitalize(), "") for name in TABLES if name not in _CONTENTS}
        tables = self.radios("table", _CONTENTS | others | own_tables(self.session))
        lacking = {end: extra for end, (module, extra) in _NEEDS.items() if not find_spec(module)}
        offered = {end: name for end, name in _FORMATS.items() if end not in lacking}
        table, formats = self.values["table"], self.select("format", offered)
        self._ending = "html" if table == _REPORT else self.values["format"]
        name = self.text("name", f"{self.path.stem}-{table}.{self._ending}", enter="save")
        return [
            question,
            tables,
            row(
                None if table == _REPORT else self.field("format", "Format", formats),
                div("double", self.field("name", "File name", name)),
            ),
            div(
                "inline",
                action("Save", "save", kinds="primary"),
                action("Download", "download"),
            ),
            div("hint", _how_to_get(lacking)) if lacking and table != _REPORT else None,
        ]

    def on_save(self, replace: bool = False) -> None:
        with self.checking("name"):
            path = self.path.with_name(self._name())
            check_target(self.session, nearby(path))
        if self.errors:
            return
        if os.path.lexists(path) and not replace:
            self.confirm(f"There is a file {path.name} already.", "Replace it", "save", True)
            return
        data = self._bytes()
        with atomic_write(path) as file:
            file.write(data)
        self.done(f"Saved {path.name} beside the project.")

    def on_download(self) -> None:
        with self.checking("name"):
            name = self._name()
        if not self.errors:
            self.tell_page(self._bytes(), file=name)

    def _name(self) -> str:
        name = plain_name(self.values["name"].strip())
        stem, _, ending = name.rpartition(".")
        if ending.lower() == self._ending and stem:
            return name
        if stem and ending.lower() in (*WRITERS, "html", "dsw"):
            raise InputError(f"This file will be {self._ending}. End its name in .{self._ending}.")
        return f"{name}.{self._ending}"

    def _bytes(self) -> bytes:
        if self.values["table"] == _REPORT:
            return render(self.asked)
        WRITERS[self._ending](table_of(self.asked, self.values["table"]), file := io.BytesIO())
        return file.getvalue()


def _how_to_get(lacking: dict[str, str]) -> str:
    libraries = " ".join(f'"{EXTRAS[extra]}"' for extra in lacking.values())
    return f"For {' and '.join(map(_FORMATS.__getitem__, lacking))}, run: pip install {libraries}"
