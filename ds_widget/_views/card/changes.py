"""Saves a page's answers, skips, notes and undos: each once, and only for what was on screen."""

import time

from msgspec.structs import replace

from ds_widget._base.errors import InputError
from ds_widget._views.card import protocol
from ds_widget._views.card.editions import still_holds
from ds_widget._views.card.ordering import CommandOrder, Pages
from ds_widget._views.card.state_sync import SchemaVersion
from ds_widget._work.labelling.card_backend import CardBackend, Outdated, Receipt
from ds_widget._work.labelling.moments import Request, decided_within
from ds_widget._work.labelling.schema import Choice

_DECIDED = "It has been decided since you pressed that key, and that decision stands."
_EDITED = "The item was edited after you saw it. It will come again if it needs your answer."


class Changes:
    """A change goes by the page and the number that it was first sent with, whoever sends it."""

    def __init__(self, pages: Pages) -> None:
        self._pages = pages

    def save(
        self,
        command: protocol.Change | protocol.Undo,
        address: protocol.Address,
        version: SchemaVersion,
    ) -> Receipt:
        """Return what was saved or, for an undo, what was taken back."""
        backend, (view, number) = version.backend, _first_sent_as(address)
        page, now = self._pages.named(view), time.time()
        if number in page.receipts:
            return replace(page.receipts[number], annotation=None)
        with backend.session.reading() as state:
            seen, pressed = address.given or (state.seq, now)
            if address.origin and page.resumed_at is None:
                page.resumed_at = state.seq
        request = Request(
            backend.sign("request", view, number), seen, min(pressed, now - address.waited)
        )
        with backend.handling(request):
            if isinstance(command, protocol.Undo):
                receipt = _undo(backend, page, address, command.target)
            elif address.origin and _was_decided(backend, command.key, seen, page):
                receipt = Outdated(command.key, 0, notice=_DECIDED)
            else:
                receipt = _change(command, version, request)
        page.receipts[number] = receipt
        return receipt


def _change(command: protocol.Change, version: SchemaVersion, request: Request) -> Receipt:
    backend, key, note = version.backend, command.key, command.note.strip()
    match command:
        case protocol.Answer(choices=choices, seconds=seconds):
            new = not backend.receipt_of(request.name) and not backend.is_removed(key)
            if new and not still_holds(backend, key, command.edition):
                raise InputError(_EDITED)
            return backend.answer(key, Choice(version.schema, choices), note, seconds)
        case protocol.Skip():
            return backend.skip(key, note)
        case protocol.Settle():
            return backend.settle(key)
        case _:
            return backend.set_note(key, note)


def _undo(
    backend: CardBackend, page: CommandOrder, address: protocol.Address, target: int | None
) -> Receipt:
    view, number = _first_sent_as(address)
    repeated = backend.receipt_of(backend.sign("request", view, number))
    if target is not None:
        receipt = page.receipts.get(target) or backend.receipt_of(
            backend.sign("request", view, target)
        )
    elif address.origin and backend.worker is None:
        receipt = None  # nothing tells whether review or an audit has carried it out
    else:
        # Decided once: after a failure, "the latest" might be the one before.
        receipt = page.undoing[number] = page.undoing.get(number) or repeated or backend.latest()
    if receipt is None:
        raise InputError("There is nothing to undo: this card did not save that.")
    if not repeated and not isinstance(receipt, Outdated):
        backend.undo(receipt)
    page.undoing.pop(number, None)
    return receipt


def _first_sent_as(address: protocol.Address) -> tuple[str, int]:
    assert address.seq is not None
    return address.origin or (address.view, address.seq)


def _was_decided(backend: CardBackend, key: int, seen: int, page: CommandOrder) -> bool:
    """Gold and audit answers do not name their request, so any that came meanwhile stands."""
    since = range(seen + 1, (page.resumed_at or 0) + 1)
    return (backend.is_review or backend.is_audit) and decided_within(backend.session, key, since)
