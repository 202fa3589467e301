"""Rewrites PostgreSQL's tables after an erasure, and checks that the old rows were left behind.

A rewrite keeps every deleted row that an older transaction could still see. Afterwards the table's
`relfrozenxid` is the oldest transaction that it allowed for, which shows whether that happened.
"""

import time
from typing import Any

import psycopg

from ds_widget._base.errors import StoreError
from ds_widget._base.progress import Progress
from ds_widget._state.store import log
from ds_widget._state.store.postgres_link import Link, rows_of

# Everybody queues behind a rewrite that waits for its lock, but autovacuum yields only after 1 s.
_LOCK_SECONDS = 1.5
_PAUSE_SECONDS = 0.3
_TABLES = "('dsw_events'::regclass, 'dsw_blobs'::regclass)"
# The age of the project's last erasure, in transactions. It turns negative after two billion.
_ERASURE = f"""(
    SELECT age(dsw_events.xmin) FROM dsw_events JOIN dsw_projects ON id = project
    WHERE name = %s AND kind = '{log.ERASURE}' ORDER BY seq DESC LIMIT 1)"""
# A transaction in another database counts only once it has written.
_OLDER = f"""SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND {_ERASURE}
    BETWEEN 0 AND greatest(age(backend_xid), CASE WHEN datname = current_database()
        AND backend_type IS DISTINCT FROM 'autovacuum worker' THEN age(backend_xmin) END)"""
_HOLDERS = f"""SELECT DISTINCT pid FROM pg_locks WHERE relation IN {_TABLES} AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND pid <> pg_backend_pid()"""
_KEYS = f"""SELECT indrelid::regclass::text, indexrelid::regclass::text,
    pg_has_role(relowner, 'USAGE') FROM pg_index JOIN pg_class ON oid = indrelid
    WHERE indisprimary AND indrelid IN {_TABLES}"""
_KEPT_ROWS = f"""SELECT 1 FROM pg_class
    WHERE oid IN {_TABLES} AND {_ERASURE} BETWEEN 0 AND age(relfrozenxid)"""


def scrub(link: Link, name: str) -> None:
    """Leave nothing in the tables' files that the project `name` has erased, or raise."""
    keys = link.query(_KEYS)
    if not all(owned for *_, owned in keys):
        raise StoreError("Only the owner of the tables can rewrite them, so connect as that user.")
    deadline = time.monotonic() + log.WAIT_SECONDS
    with Progress("Waiting for other transactions", unit="tries") as progress:
        while (obstacle := _try_rewrite(link, name, keys)) and time.monotonic() < deadline:
            progress.update()
            time.sleep(_PAUSE_SECONDS)
    if obstacle:
        raise StoreError(obstacle)
    if link.query(_KEPT_ROWS, name):
        raise StoreError(
            "PostgreSQL keeps the old rows for something that is older than the erasure, such as a "
            "standby, a replication slot or a prepared transaction. Let that catch up or end."
        )


def _try_rewrite(link: Link, name: str, keys: list[Any]) -> str | None:
    """Rewrite the tables, or return what is in the way."""
    if older := link.query(_OLDER, name):
        return (
            f"PostgreSQL keeps the old rows for a transaction that is older than the erasure "
            f"({_processes(older)}). Let it end."
        )
    patience = round(1000 * min(_LOCK_SECONDS, log.WAIT_SECONDS))
    for table, index, _ in keys:  # one at a time, so that no writer can deadlock with this
        with link.transaction() as db, link.unhurried():
            db.execute(f"SET LOCAL lock_timeout = {patience}")
            db.execute("SET LOCAL statement_timeout = 0")
            try:
                # This is VACUUM FULL in a form that runs in a transaction, where the limit on
                # waiting holds also behind a pooler. ANALYZE renews any samples of the content.
                db.execute(f"CLUSTER {table} USING {index}; ANALYZE {table}")
            except psycopg.errors.LockNotAvailable:
                db.rollback()
                return (
                    "Another program, such as pg_dump, is using the tables "
                    f"({_processes(rows_of(db, _HOLDERS))}). Let it finish."
                )
            db.commit()
    return None


def _processes(rows: list[Any]) -> str:
    return f"server process {', '.join(str(pid) for (pid,) in rows) or 'unknown'}"
