"""What a saved notebook shows in the place of a widget whose kernel has gone.

JupyterLab then says "Loading widget..." or "model not found", and ignores any other form of the
same output. So the text is an output of its own, which hides while the widget is on the page, and
which hides JupyterLab's words in the output before it.
"""

from html import escape

import ipywidgets
from IPython.display import display

# The delay keeps the text from flashing up while a live widget loads. A variable carries the news,
# since with a selector like `body:has(...) p` Chromium restyles the whole page at every key.
_HTML = """<style>
:is(.jp-OutputArea, body:not([data-jp-theme-name])):has(.dsw-live-{key}) {{
  --dsw-saved-{key}: none;
}}
.dsw-saved-{key}, .jp-OutputArea-child:has(.dsw-saved-{key}) {{
  display: var(--dsw-saved-{key}, flex);
}}
.jp-OutputArea-child:has(+ * .dsw-saved-{key}) > .jp-OutputArea-output:not(:has(> *)) {{
  display: none;
}}
@keyframes dsw-wait {{ from, to {{ visibility: hidden; }} }}
.dsw-saved-{key} {{ animation: dsw-wait 2s; }}
</style><p class="dsw-saved-{key}">{text}</p>"""


def display_with_placeholder(widget: ipywidgets.DOMWidget, text: str) -> None:
    """Display `widget`, and `text` for whoever opens the notebook without its kernel."""
    if widget.comm is None:
        display({"text/plain": text}, raw=True)
        return
    widget.add_class(f"dsw-live-{widget.model_id}")
    bundle = widget._repr_mimebundle_()  # an anywidget gives its metadata too
    display(bundle[0] if isinstance(bundle, tuple) else bundle, raw=True)
    html = _HTML.format(key=widget.model_id, text=escape(text))
    display({"text/html": html, "text/plain": text}, raw=True)
