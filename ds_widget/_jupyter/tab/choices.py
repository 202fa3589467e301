"""The choices that both the set-up screen and the settings offer, in the same words."""

from ds_widget._base.display import Markup
from ds_widget._base.policy import Policy

MARKUPS: dict[Markup, str] = {"text": "Plain text", "markdown": "Markdown", "html": "HTML"}
TEAMS = {
    "alone": ("I work alone", "One answer an item"),
    "twice": ("Twice, then review", "You settle disputes"),
    "team": ("A team", "More where in doubt"),
}
POLICIES = {"alone": Policy.solo(), "twice": Policy.twice(), "team": Policy()}
GUIDELINES_HINT = "Workers can open these on the card. Markdown works."
LEARNING_HINT = (
    "A classifier learns as labels arrive. It brings doubtful items sooner, and finds likely "
    "mistakes."
)
