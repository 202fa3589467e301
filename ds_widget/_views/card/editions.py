"""Names what a card shows of an item, so that an answer counts only for what was on screen."""

from ds_widget._state.content import Content
from ds_widget._views.card.content import cells_of
from ds_widget._views.card.options import CardOptions
from ds_widget._work.labelling.card_backend import CardBackend


def edition_of(backend: CardBackend, key: int, content: Content, options: CardOptions) -> str:
    """Return the markup, and a signature of each cell that is shown."""
    columns = None if options.render else options.columns
    return ".".join([options.markup, *_signatures(backend, key, content, columns)])


def still_holds(backend: CardBackend, key: int, edition: str) -> bool:
    """Whether an item has every cell of an edition. Hiding or adding a column edits none."""
    [content] = backend.contents([key])
    return set(edition.split(".")[1:]) <= set(_signatures(backend, key, content, None))


def _signatures(
    backend: CardBackend, key: int, content: Content, columns: list[str] | None
) -> list[str]:
    return [backend.sign("cell", key, *cell)[:8] for cell in cells_of(content, columns)]
