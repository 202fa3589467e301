"""Shows whatever the user's `render` function returns."""

import io
import sys
from collections.abc import Callable, Collection
from typing import Any

import ipywidgets
from IPython.core.formatters import DisplayFormatter
from IPython.core.getipython import get_ipython
from IPython.display import display

from ds_widget._base.errors import InputError
from ds_widget._state.content import Content
from ds_widget._views.card.content import text_part
from ds_widget._views.card.media import data_url
from ds_widget._views.card.protocol import Message, Part, Render

_PICTURES = ("image/svg+xml", "image/png", "image/jpeg")


class WidgetRenderer:
    """Text, HTML and pictures go straight to the card. The rest goes through an `Output`."""

    def __init__(self, render: Callable[[Any], object], markup: str) -> None:
        self._render = render
        self._markup = markup
        self._outputs: dict[int, ipywidgets.Output] = {}

    def __call__(self, request: Render, content: Content) -> Message:
        self.keep(request.keep - {request.key})
        try:
            shown = self._render(content)
        except Exception as error:
            raise InputError(f"render raised {type(error).__name__}: {error}") from error
        if shown is None:
            raise InputError("render returned None. Have it return what to show.")
        if isinstance(shown, ipywidgets.DOMWidget):
            return {"widget": shown.model_id}
        if isinstance(shown, str):
            return {"part": text_part(shown, self._markup)}
        if part := _figure(shown) or _plain(shown):
            return {"part": part}
        self._outputs[request.key] = output = ipywidgets.Output()
        with output:
            display(shown)
        return {"widget": output.model_id}

    def keep(self, keys: Collection[int]) -> None:
        """Close the outputs of all other items."""
        for key in self._outputs.keys() - keys:
            output = self._outputs.pop(key)
            output.layout.close()
            output.close()


def _figure(shown: object) -> Part | None:
    """Draw a Matplotlib figure, or the figure of some axes, and let go of it."""
    module = sys.modules.get("matplotlib.figure")
    figure = getattr(shown, "figure", shown)
    if module is None or not isinstance(figure, module.Figure):
        return None
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", bbox_inches="tight")
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)
    return {"kind": "image", "url": data_url("image/png", buffer.getvalue())}


def _plain(shown: object) -> Part | None:
    """Return a part, if showing this needs no script and none of Jupyter's renderers."""
    if hasattr(shown, "_ipython_display_"):
        return None
    formatter = getattr(get_ipython(), "display_formatter", None) or DisplayFormatter()
    bundle, _ = formatter.format(shown)
    if not bundle.keys() <= {"text/plain", "text/html", *_PICTURES}:
        return None
    if html := bundle.get("text/html"):
        return None if "<script" in html.lower() else {"kind": "html", "html": html}
    for mime in _PICTURES:
        data = bundle.get(mime)
        if isinstance(data, str) and mime != "image/svg+xml":
            return {"kind": "image", "url": f"data:{mime};base64,{data}"}
        if data:
            raw = data.encode() if isinstance(data, str) else data
            return {"kind": "image", "url": data_url(mime, raw)}
    return text_part(bundle.get("text/plain", repr(shown)), "text")
