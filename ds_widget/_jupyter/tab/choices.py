"""The choices that both the set-up screen and the settings offer, in the same words."""

from ds_widget._base.display import Markup

MARKUPS: dict[Markup, str] = {"text": "Plain text", "markdown": "Markdown", "html": "HTML"}
TEAMS = {
    False: ("I work alone", "One answer finishes an item"),
    True: ("A team", "More answers where they would help"),
}
GUIDELINES_HINT = "Workers can open these on the card. Markdown works."
LEARNING_HINT = (
    "A classifier learns as labels arrive. It brings doubtful items sooner, and finds likely "
    "mistakes."
)
