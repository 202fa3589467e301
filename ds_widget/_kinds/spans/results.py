"""The results of spans. Each has a probability, and mistakes are counted span by span."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ds_widget._base.policy import Policy
from ds_widget._base.records import STATUS_NAMES
from ds_widget._base.wording import sureness
from ds_widget._kinds.modelling import Consensus
from ds_widget._kinds.precision import PrecisionResults
from ds_widget._kinds.results import OUTCOMES, Objection
from ds_widget._kinds.spans.estimate import among
from ds_widget._kinds.spans.text import text_of, to_bio
from ds_widget._model.answers import NONE, Codes, Floats

_NAMED = 3  # spans in one sentence
_FOUND, _MISSED, _ADDED, _LEFT_OFF = range(len(OUTCOMES))


class SpanResults(PrecisionResults):
    """`model` is a `SpanEstimate`."""

    figures_mean = PrecisionResults.figures_mean + " Both go by characters."
    exports: ClassVar = {"bio": ("BIO tags", "Each text's words, their tags and the offsets")}

    def named(self, found: Consensus) -> Any:
        labels = (None if c == NONE else self.kind.named(found.labels[c]) for c in found.codes)
        return np.fromiter(labels, object, len(found.codes))

    def consensus_table(self, model: Any, items: Codes, index: pd.Index) -> pd.DataFrame:
        found = self.consensus(model, items)
        labelled = found.codes != NONE
        each = np.fromiter(model.span_probabilities(items), object, len(items))
        columns = {
            "label": self.named(found),
            "probability": np.where(labelled, model.confidence[items], np.nan),
            "n_annotations": model.n_labels[items],
            "status": pd.Index(STATUS_NAMES).take(model.status[items]),
            "tie": False,
            "span_probabilities": np.where(labelled, each, np.array(None)),
        }
        return pd.DataFrame(columns, index)

    def probabilities(self, model: Any, items: Codes) -> Floats:
        """That of each class's likeliest span."""
        found = np.zeros((len(items), len(self.classes)))
        pairs = zip(model.labels(items), model.span_probabilities(items), strict=True)
        for row, (spans, chances) in zip(found, pairs, strict=True):
            np.maximum.at(row, np.array([name for _, _, name in spans], np.intp), chances)
        return found

    def export_table(self, name: str, contents: Sequence[Any], labels: pd.Series) -> pd.DataFrame:
        """The columns are named as in Hugging Face's token classification."""
        texts = [text_of(content, self.kind.settings.get("column")) for content in contents]
        cells = []
        for text, spans in zip(texts, labels, strict=True):
            # Arrow has no list that mixes numbers and text, so each span is an object.
            objects = [dict(zip(("start", "end", "label"), span, strict=True)) for span in spans]
            cells.append((text, objects, *to_bio(text, spans)))
        return pd.DataFrame(cells, labels.index, ["text", "spans", "tokens", "ner_tags"], object)

    def without_gold(self, model: Any) -> tuple[Codes, Consensus, Floats]:
        pinned, scores = model.fit.without_gold
        answered = scores.vote_counts().n_labels > 0
        found = among(scores.labels(), self.labels, answered)
        return pinned, found, np.where(answered, scores.certainty()[1], np.nan)

    def objections(self, model: Any, gold: Codes, least: float) -> dict[int, Objection]:
        """One span that the workers surely mark, and the gold lacks, is enough."""
        pinned, scores = model.fit.without_gold
        found = {}
        for item, spans, chances in zip(
            pinned, scores.labels(), scores.probabilities(), strict=True
        ):
            theirs: Any = self.labels[gold[item]] if gold[item] != NONE else spans
            lacking = [
                (p, span) for span, p in zip(spans, chances, strict=True) if span not in theirs
            ]
            if lacking and (surest := max(lacking))[0] >= least:
                found[int(item)] = Objection(surest[0], f"mark {self._words(surest[1])}")
        return found

    def mistake_cells(self, true: Consensus, given: Codes) -> tuple[Codes, Codes, Codes]:
        """A span with another end is missed and added. A class that neither has is left off."""
        cells = []
        for answer, codes in enumerate(zip(true.codes.tolist(), given.tolist(), strict=True)):
            right: set[Any] = set(true.labels[codes[0]] if codes[0] != NONE else ())
            own: set[Any] = set(self.labels[codes[1]])
            outcomes = {_FOUND: right & own, _MISSED: right - own, _ADDED: own - right}
            cells += [(answer, s[2], outcome) for outcome, spans in outcomes.items() for s in spans]
            unused = {*range(len(self.classes))} - {span[2] for span in right | own}
            cells += [(answer, name, _LEFT_OFF) for name in unused]
        answers, rows, columns = np.array(cells, np.intp).reshape(-1, 3).T
        return answers, rows, columns

    def odds(self, model: Any, item: int, content: Any = None) -> str:
        """Name the spans on which the workers differ most."""
        index = model.index
        rows = index.by_item.of(item)
        given: list[Any] = [self.labels[code] for code in index.label[rows].tolist()]
        counts = Counter(span for spans in given for span in spans)
        disputed = sorted((s for s, n in counts.items() if n < len(rows)), key=lambda s: -counts[s])
        if not disputed:
            return f"the same spans from all, {sureness(model.confidence[item])}"
        named = [
            f"{self._words(s, content)} by {counts[s]} of {len(rows)}" for s in disputed[:_NAMED]
        ]
        return ", ".join(named) + f" and {len(disputed) - _NAMED} more" * (len(disputed) > _NAMED)

    def quoted(self, coded: Any, content: Any = None) -> str:
        """The words of each span have their own quotes."""
        return self.kind.describe(self.kind.named(coded), content)

    @classmethod
    def target_of(cls, policy: Policy) -> str:
        return "each of its spans"

    def _words(self, span: Any, content: Any = None) -> str:
        return self.quoted((span,), content)
