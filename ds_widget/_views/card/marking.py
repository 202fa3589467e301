"""Shows a text that labels point into just as it is stored, so that their offsets hold."""

from ds_widget._base.errors import InputError
from ds_widget._state.content import Content
from ds_widget._views.card.content import parts_of, text_part
from ds_widget._views.card.options import CardOptions
from ds_widget._views.card.protocol import MarkedCell, Part
from ds_widget._work.labelling.card_backend import CardBackend

_HIDDEN = (
    "The text to be marked is in a column that is not shown. The project's lead chooses those."
)


def marked_parts(
    backend: CardBackend, content: Content, options: CardOptions
) -> tuple[list[Part], dict[str, MarkedCell]]:
    """Return an item's parts and, by question, the cell that its labels point into."""
    parts, marked = parts_of(content, options), {}
    for question in backend.session.question_states():
        try:
            cell = question.kind.marked_cell(content)
        except InputError:  # its message may name hidden columns
            parts.append({"kind": "problem", "text": "This item has no one text to be marked."})
            continue
        if cell is None:
            continue
        # Half of a surrogate pair becomes one "?", so the count of characters stays.
        column, text = cell[0], cell[1].encode(errors="replace").decode()
        raw = text_part(text, "text") | ({} if column is None else {"name": column})
        at = next((at for at, part in enumerate(parts) if part.get("name") == column), None)
        if options.render:
            parts += [raw] * (raw not in parts)
        elif at is None:
            parts.append({"kind": "problem", "text": _HIDDEN})
            continue
        else:
            parts[at] = raw
        marked[question.name] = MarkedCell(column, backend.sign("text", text)[:8])
    return parts, marked
