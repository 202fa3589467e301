"""What a run tells its user."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from ds_widget._base.ids import Id


def failure_table(rows: Iterable[tuple[Id, str]] = ()) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=["item_id", "problem"], dtype=object)


@dataclass(frozen=True, repr=False)
class ModelRun:
    """What `label_with` did. `failures` has the columns `item_id` and `problem`."""

    labelled: int = 0
    failures: pd.DataFrame = field(default_factory=failure_table)
    stopped: bool = False  # early, as after a long run of failures
    input_tokens: int = 0  # as the server of an `LLM` counted them
    output_tokens: int = 0
    _why: str = ""  # it stopped, or asked about nothing

    def __repr__(self) -> str:
        parts = [f"{self.labelled:,} items labelled, {len(self.failures):,} failed"]
        parts[0] += " (see .failures)" * bool(len(self.failures))
        if self.input_tokens:
            parts.append(f"It took {self.input_tokens:,} tokens in and {self.output_tokens:,} out")
        if self._why:
            parts.append(self._why)
        text = ". ".join(parts)
        if len(self.failures):
            item, problem = self.failures.iloc[-1 if self.stopped else 0]
            if problem not in self._why:
                which = "last" if self.stopped else "first"
                text = f"{text.removesuffix('.')}. The {which}, {item!r}: {problem:.500}"
        return printable(text)


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey. An error may quote any item."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
