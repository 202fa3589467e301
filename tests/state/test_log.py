"""What the log does on every back end."""

import itertools
import time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._state.store import Entry
from ds_widget._state.store import log as log_module
from ds_widget._state.store.log import columns_of
from tests.state.helpers import add, items_of

AWKWARD = [
    *(7, "7", "007", 7.0, -0.0, 0.1, 1e300, True, False, 1, 0),
    *(2**53 + 1, 2**63 - 1, 2**63, -(2**63), 2**70),
    *("null", "true", "[1]", '"', "a,b", "\\N", "%s", "'; --", "a\nb\t", "é日本😀"),
    *("a\0b", "\ud800", "\udc00x", "\ud83d" + "\ude00"),
]
ANY_TEXT = st.text(st.characters(codec=None, exclude_categories=()))
IDS = ANY_TEXT | st.integers() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False)


def test_ids_keep_their_type_and_value(log):
    numbers = itertools.count(1)

    @settings(max_examples=20)
    @given(st.lists(IDS, min_size=1))
    @example(AWKWARD)
    def check(ids):
        events = [Entry(next(numbers), time.time(), "label", id, id, id) for id in ids]
        with log.writing():
            log.append(columns_of(events))
            log.claim("card", ids[0], ids, 60)
        assert ascii(list(log.read(events[0].seq - 1))) == ascii(events)
        assert sorted(map(ascii, log.claims())) == sorted(ascii((id, ids[0])) for id in ids)

    check()


def test_details_come_back_exactly(log):
    detail = {"ids": AWKWARD[:-1], "row": {"\0": None, "far": float("inf")}}
    events = [Entry(1, 1.0, "item", detail=detail), Entry(2, 2.0, "x", detail={}), Entry(3, 3, "y")]
    with log.writing():
        log.append(columns_of(events))
    assert ascii([event.detail for event in log.read(0)]) == ascii([detail, {}, None])


def test_long_details_come_back_in_their_places(log):
    texts = ["short", "é" * 200_000, None, "x" * 200_000]
    events = [Entry(n, 0.5, "item", n, detail=t and {"value": t}) for n, t in enumerate(texts, 1)]
    with log.writing():
        log.append(columns_of(events))
    assert list(log.read(0)) == events
    assert list(log.read(2)) == events[2:]


def test_reading_starts_after_the_given_event_across_chunks(log, monkeypatch):
    monkeypatch.setattr(log_module, "CHUNK", 7)
    events = add(log, *range(300))
    for after in (0, 1, 7, 299, 300):
        assert list(log.read(after)) == events[after:]


@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_undoes_everything(log, failure):
    add(log, "kept")
    with pytest.raises(failure), log.writing():
        log.append(columns_of([Entry(2, 0.0, "item", "lost")]))
        log.put_blobs({"digest": b"bytes"})
        log.claim("card", "ann", [1], 60)
        assert items_of(log) == ["kept", "lost"]
        raise failure
    assert (items_of(log), log.digests(), log.claims()) == (["kept"], [], [])
    add(log, "next")
    assert items_of(log) == ["kept", "next"]


@pytest.mark.parametrize("numbers", [[1], [3], [2, 2], [2, 4]])
def test_a_gap_or_a_repeat_is_refused(log, numbers):
    add(log, "kept")
    with pytest.raises(dsw.StoreError, match="must be number 2"), log.writing():
        log.append(columns_of([Entry(seq, 0.0, "item") for seq in numbers]))
    assert items_of(log) == ["kept"]


def test_nothing_changes_outside_a_transaction(log):
    for change in (
        lambda: log.append(columns_of([Entry(1, 0.0, "item")])),
        lambda: log.put_blobs({"digest": b""}),
        lambda: log.claim("card", "ann", [1], 60),
    ):
        with pytest.raises(RuntimeError, match="writing"):
            change()


def test_a_known_blob_is_left_alone(log):
    data = bytes(range(256)) * 4000
    with log.writing():
        log.put_blobs({"b": data, "a": b""})
        log.put_blobs({"b": b"other"})
    assert log.digests() == ["a", "b"]
    assert [log.blob(digest) for digest in "abc"] == [b"", data, None]


def test_claims_replace_the_holders_own_and_expire(log):
    with log.writing():
        log.claim("first", "ann", [1, 2], 60)
        log.claim("second", "bob", [2], 60)
        log.claim("first", "ann", iter([3]), 60)
        log.claim("late", "cy", [4], -1)
    assert sorted(log.claims()) == [(2, "bob"), (3, "ann")]
    with log.writing():
        log.claim("second", "bob", [], 0)
    assert log.claims() == [(3, "ann")]


def test_a_closed_log_says_so(log):
    log.close()
    log.close()
    for use in (lambda: items_of(log), lambda: add(log, 1), log.claims, log.digests):
        with pytest.raises(dsw.StoreError, match="closed"):
            use()
