"""The sentences that tell a user what to do next, which depends on where the widget is shown."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Advice:
    """One host's sentences. Some have a gap in braces, for `str.format`."""

    add_items: str
    review: str  # follows "3 items are"
    go_solo: str
    widen_tolerance: str
    no_guidelines: str
    allow_media: str  # after a file outside the folders that may be read
    moved_media: str
    escape: str  # what the key does on a card
    backend: str  # what a card waits for, as in "waiting for the kernel"
    resume: str  # after the backend has stopped
    finished: str  # what comes after labelling and review
    onward: tuple[tuple[str, str], ...] = ()  # the places for that, each with its button's text


NOTEBOOK = Advice(
    add_items="project.add_items adds some, and they will show here.",
    review="ready to be settled in project.review().",
    go_solo="To finish alone, let one answer finish an item: "
    "project.set_policy(dsw.Policy.solo()).",
    widen_tolerance="To finish, let a range count as done with Policy(tolerance={steps}), or "
    "settle them in review.",
    no_guidelines="This project has no guidelines yet. project.set_guidelines(text) adds them.",
    allow_media="To allow a folder, open the project with media=.",
    moved_media="If it has moved, name it with media=.",
    escape="Close; then give the keys back to the notebook",
    backend="the kernel",
    resume="Run the cell again to resume.",
    finished="project.audit(goal=0.95) checks labels until 95% are shown to be right, and "
    'project.export("labels.csv") saves them.',
)

TAB = replace(
    NOTEBOOK,
    add_items="Add some under Settings, and they will show here.",
    review="ready to be settled under Review.",
    go_solo="To finish alone, let one answer finish an item: see Policy under Settings.",
    widen_tolerance="To finish, raise the policy's tolerance to {steps} under Settings, or settle "
    "them under Review.",
    no_guidelines="This project has no guidelines yet. Write them under Settings.",
    allow_media="A tab shows only the files in and below the project's own folder.",
    moved_media="If the project has moved, move its files with it.",
    escape="Close; then give the keys back to Jupyter",
    resume="If this tab does not come back by itself, close it and open it again.",
    finished="An audit shows the accuracy that you need, and an export saves the labels.",
    onward=(("audit", "Audit the labels"), ("export", "Export")),
)

# A colleague's page has neither code nor settings.
PAGE = Advice(
    add_items="They will show here once the project's lead adds some.",
    review="left for the project's lead to settle.",
    go_solo="The project's lead can invite one, or let one answer finish an item.",
    widen_tolerance="The project's lead can settle them.",
    no_guidelines="This project has no guidelines yet.",
    allow_media="Skip the item, and tell the project's lead.",
    moved_media="Skip the item, and tell the project's lead.",
    escape="Close; then leave the card",
    backend="the server",
    resume="Reload the page to resume.",
    finished="The project's lead takes it from here.",
)
