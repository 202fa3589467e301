"""Serves what a row only announces: its thumbnail, the whole item, and that item's media."""

from msgspec.structs import replace

from ds_widget._state.content import first_picture, unpack
from ds_widget._state.session import Session
from ds_widget._views.card.content import cells_of, parts_of
from ds_widget._views.card.media import MediaServer, thumbnail_of
from ds_widget._views.card.options import CardOptions
from ds_widget._views.card.protocol import Item, Media
from ds_widget._views.table import protocol
from ds_widget._work.items.cell_editing import editable_cells
from ds_widget._work.labelling.card_backend import accuracies_of, answers_on

_THUMBNAIL = 224  # pixels, for a tile of the grid


def read_item(
    session: Session,
    options: CardOptions,
    request: protocol.ThumbnailRequest | protocol.DetailRequest | protocol.FieldsRequest | Media,
) -> tuple[object, list[bytes]]:
    """Return a read's result, and the bytes that go with it."""
    with session.reading() as state:
        stored = state.contents[request.key]
    if isinstance(request, protocol.FieldsRequest):
        cells = editable_cells(stored, options.columns)
        return [{"column": column, "text": text} for column, text in cells.items()], []
    content = unpack(stored)
    if isinstance(request, Media):
        return MediaServer(session, options, None).serve(request, content)
    if isinstance(request, protocol.ThumbnailRequest):
        picture = first_picture(cell for _, cell in cells_of(content, options.columns))
        return picture and thumbnail_of(session, picture, _THUMBNAIL), []
    answers = []
    with session.reading():
        questions = session.question_states()
        for question in questions:
            known = accuracies_of(question.workers.ids, session.live(question).reliability())
            name = question.name if questions[1:] else None
            answers += [replace(a, question=name) for a in answers_on(question, request.key, known)]
    return Item(request.key, parts_of(content, options), answers=answers), []
