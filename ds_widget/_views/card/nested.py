"""Chats, lists and mappings as HTML. Every piece of a user's text is escaped or sanitised."""

from html import escape
from typing import Any

from ds_widget._base.chats import Block, Turn, plain_text, turns_of
from ds_widget._views.card.markup import from_chat, from_html, from_markdown

_DEEPEST = 6  # levels, below which a value is plain text
_SHORT = 30  # characters, up to which a list's entries share a line
_KNOWN_ROLES = ("system", "user", "assistant", "tool")


def nested_html(value: Any, markup: str, depth: int = 0) -> str:
    """Return a chat as turns, a mapping as a list of terms, and a list of like rows as a table."""
    if turns := turns_of(value):
        return f'<div class="dswc-chat">{"".join(map(_turn, turns))}</div>'
    if not isinstance(value, list | dict) or depth >= _DEEPEST:
        return _leaf(value, markup)
    if not value:
        return '<span class="dswc-muted">(empty)</span>'

    def inner(own: Any) -> str:
        return nested_html(own, markup, depth + 1)

    if isinstance(value, dict):
        pairs = (f"<dt>{_leaf(key)}</dt><dd>{inner(own)}</dd>" for key, own in value.items())
        return f'<dl class="dswc-mapping">{"".join(pairs)}</dl>'
    if _is_table(value):
        head = "".join(f'<th scope="col">{_leaf(key)}</th>' for key in value[0])
        rows = ("".join(f"<td>{inner(row[key])}</td>" for key in value[0]) for row in value)
        return f"<table><tr>{head}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    entries = "".join(f"<li>{inner(own)}</li>" for own in value)
    if all(not isinstance(own, list | dict) and len(str(own)) <= _SHORT for own in value):
        return f'<ul class="dswc-words">{entries}</ul>'
    return f"<ol>{entries}</ol>"


def _is_table(rows: list[Any]) -> bool:
    return len(rows) > 1 and all(
        isinstance(row, dict)
        and row
        and row.keys() == rows[0].keys()
        and not any(isinstance(cell, list | dict) for cell in row.values())
        for row in rows
    )


def _leaf(value: Any, markup: str = "text") -> str:
    if markup != "text" and isinstance(value, str):
        return (from_markdown if markup == "markdown" else from_html)(value)
    return f'<bdi class="dswc-value">{escape(plain_text(value))}</bdi>'


def _turn(turn: Turn) -> str:
    role = turn.role if turn.role in _KNOWN_ROLES else "other"
    speaker = escape(" · ".join(filter(None, [turn.role, turn.name])))
    said = "".join(map(_block, turn.blocks)) or '<p class="dswc-muted">(empty)</p>'
    return (
        f'<div class="dswc-turn" data-role="{role}"><div class="dswc-speaker">{speaker}</div>'
        f'<div class="dswc-message" dir="auto">{said}</div></div>'
    )


def _block(block: Block) -> str:
    if block.type == "text":
        return from_chat(block.text)
    if block.type == "reasoning":
        return f"<details><summary>Reasoning</summary>{from_chat(block.text)}</details>"
    if block.type == "picture":
        return from_html(f'<p><img alt="A picture in the chat" src="{escape(block.text)}"></p>')
    called = f'<p class="dswc-call">Calls <code>{escape(block.name or "a tool")}</code></p>'
    return f'{called * (block.type == "call")}<pre dir="ltr">{escape(block.text)}</pre>'
