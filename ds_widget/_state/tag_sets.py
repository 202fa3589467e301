"""The sets of tags that a question's answers and gold have used, and their integer codes."""

from collections.abc import Iterable

import numpy as np

from ds_widget._model.answers import NONE, Mask

TagSet = tuple[int, ...]  # the tags' codes, ascending


class TagSets:
    """Gives each distinct set a code, so that an answer is one number whatever the question."""

    def __init__(self) -> None:
        self.sets: list[TagSet] = []
        self.codes: dict[TagSet, int] = {}
        self.added: dict[int, int] = {}  # tag -> the event that added it, if it came later

    def enter(self, tags: Iterable[int]) -> int:
        """Return a set's code, giving a new set the next one."""
        key = tuple(sorted(set(tags)))
        if key not in self.codes:
            self.codes[key] = len(self.sets)
            self.sets.append(key)
        return self.codes[key]

    def recode(self, new_code: list[int]) -> list[int]:
        """Renumber the tags, and return each set's new code. A tag that is NONE drops out."""
        since: dict[int, int] = {}
        for tag, new in enumerate(new_code):  # merged tags are as old as the older one
            since[new] = min(since.get(new, seq := self.added.get(tag, 0)), seq)
        self.added = {tag: seq for tag, seq in since.items() if seq and tag != NONE}
        old, self.sets, self.codes = self.sets, [], {}
        return [self.enter({new_code[tag] for tag in tags} - {NONE}) for tags in old]

    def matrix(self, n_tags: int) -> Mask:
        """Return whether each set holds each tag: (sets, tags)."""
        holds = np.zeros((len(self.sets), n_tags), bool)
        rows = np.repeat(np.arange(len(self.sets)), [len(tags) for tags in self.sets])
        holds[rows, [tag for tags in self.sets for tag in tags]] = True
        return holds
