"""Tags: a yes-or-no decision for each, with a worker's skill shared among them.

An answer's label is the code of a set of tags, so votes, gold, the online step, ratings and flags
are those of `_model`, by item. An item's *states* are (2, tags), flattened: each tag is absent or
present.
"""

from ds_widget._questions.tags.evidence import TagEvidence
from ds_widget._questions.tags.fit import fit_tags
from ds_widget._questions.tags.model import OUTCOMES, TagsModel
from ds_widget._questions.tags.scoring import chosen, sureness_of

__all__ = ["OUTCOMES", "TagEvidence", "TagsModel", "chosen", "fit_tags", "sureness_of"]
