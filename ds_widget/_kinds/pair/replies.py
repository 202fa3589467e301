"""Asks a judge which of two candidates is better."""

from typing import Any

from ds_widget._base.questions import Label
from ds_widget._kinds.classes.replies import ClassReplies
from ds_widget._kinds.replies import as_json


class PairReplies(ClassReplies):
    lead_ins = ("winner", "preference", "choice", "better")
    has_common_names = True

    def instruction(self, key: str) -> str:
        lines = [
            "Compare the item's two candidates. Neither their order nor their length should sway "
            f"you. Choose exactly one of these, as {as_json(key)}:",
            *(
                f'- "{side}": {as_json(self.kind.settings[side])} is better'
                for side in ("left", "right")
            ),
        ]
        return "\n".join(lines + ['- "tie": neither is better'] * self.kind.settings["tie"])

    def reconciled(self, plain: Any, mirrored: Any) -> Label | None:
        """A judge whose choice turns with the order prefers neither."""
        return plain if plain == mirrored else self.cells.find("tie")
