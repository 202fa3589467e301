"""Answers the browser's requests for what an item's parts only announce."""

from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._jupyter.card.inbox import Message
from ds_widget._jupyter.card.options import Options
from ds_widget._jupyter.card.rendering import Renderer
from ds_widget._jupyter.content import data_url
from ds_widget._jupyter.media import read_media
from ds_widget._serving.backend import CardBackend

PIECE = 2_000_000  # bytes of media in a message


class Supplier:
    def __init__(self, station: CardBackend, options: Options) -> None:
        self._station = station
        self._renderer = Renderer(options.render, options.markup) if options.render else None

    def supply(self, request: Message) -> tuple[Message, list[bytes]]:
        """Return the result of a "media" or "render" request, and the bytes that go with it."""
        key = request["key"]
        if self._renderer:
            self._renderer.keep(set(request["keep"]) - {key})
            return self._renderer.show(key, self._station.plain_content(key)), []
        [content] = self._station.contents([key])
        media = content[request["column"]] if isinstance(content, dict) else content
        if not isinstance(media, Media):
            raise InputError("This part of the item is no image, sound or film.")
        piece = read_media(self._station.locate(media), media, request["start"], PIECE)
        if isinstance(piece, str):
            return {"url": piece}, []
        if piece.mime == "image/svg+xml":
            # Opened in a tab, a blob's scripts would run as Jupyter. A data URL's would not.
            return {"url": data_url(piece.mime, piece.data)}, []
        return {"size": piece.size, "mime": piece.mime}, [piece.data]

    def close(self) -> None:
        if self._renderer:
            self._renderer.keep(())
