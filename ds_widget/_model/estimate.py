"""What the rest of the package may read of a question's model, whatever its kind."""

from collections.abc import Sequence
from typing import Protocol

from ds_widget._base.policy import Policy
from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.content_prior import ContentPrior
from ds_widget._model.index import AnswerIndex
from ds_widget._model.status import VoteCounts
from ds_widget._model.team import Team
from ds_widget._model.workers.ratings import History, Reliability


class Estimate(Protocol):
    """The consensus and the workers' ratings, kept level with the answers.

    Items, workers and labels go by their codes. Arrays are (items,) unless they say otherwise, and
    may be views: do not write to them. Nothing here is by class, so a label may be anything.
    """

    policy: Policy

    @property
    def index(self) -> AnswerIndex:
        """The current answers, those of excluded workers too."""

    @property
    def team(self) -> Team: ...

    @property
    def gold(self) -> Codes: ...

    @property
    def votes(self) -> VoteCounts: ...

    @property
    def n_labels(self) -> Codes:
        """Each item's answers, but for those of excluded workers."""

    @property
    def status(self) -> Codes:
        """Each item's `Status` under the policy."""

    @property
    def sureness(self) -> Floats:
        """How surely further answers would keep each label. It must reach the policy's target."""

    @property
    def confidence(self) -> Floats:
        """The probability that `consensus()` states."""

    @property
    def content(self) -> ContentPrior | None:
        """What has been learnt from the items' content, if the kind can and the project asks."""

    def chance_right(self) -> Floats:
        """Return the probability that each label is right in every part."""

    # Routing

    def doubt(self) -> Floats:
        """Return how much there is to win on each item, from 0 to below 1."""

    def gain(self, worker: int | None) -> Floats:
        """Return the part of that which this worker's answer would win, or anybody's."""

    def far_apart(self, items: Codes) -> Mask:
        """Return whether some items' answers differ widely, where labels have a distance."""

    def answers_to_finish(self, items: Codes, least: Codes, most: Codes) -> Codes:
        """Forecast the further answers that each of some items takes, within these bounds."""

    # The workers

    def reliability(self) -> Reliability:
        """Return every worker as they are rated now."""

    def history(self, workers: Sequence[int] | None = None) -> History:
        """Return the ratings over time of some workers, or of all."""

    def overlap(self, workers: Mask | int) -> tuple[int, int]:
        """Count some workers' answers, and those of them that a person or gold can check."""

    def is_suspect(self, worker: int) -> bool:
        """Whether a worker may have begun to drift, which more checks would show."""

    def partners(self, worker: int) -> Codes:
        """Return the others in a worker's group, or in their copying pair."""

    # Changes

    @property
    def behind(self) -> bool:
        """Whether a full fit of the present answers could say something else."""

    @property
    def fit_is_due(self) -> bool:
        """Whether enough has changed to repay a fit."""

    def answer(self, item: int, worker: int, label: int) -> None:
        """Take a new or changed answer. The label NONE removes it."""

    def set_gold(self, item: int, label: int, *, reviewed: bool = False) -> None:
        """Pin an item to a label. NONE frees it."""

    def grow(self, n_items: int, team: Team) -> None:
        """Add items, and the newcomers of a team that is otherwise as it was."""

    def set_policy(self, policy: Policy) -> None:
        """Judge every item by another policy."""
