"""The tables, as the steps that lead from an empty database to the current format."""

from typing import NamedTuple

from ds_widget._base.errors import StoreError

APPLICATION_ID = int.from_bytes(b"dswg")


class Migration(NamedTuple):
    """The statements that raise the format by one, for each back end."""

    sqlite: tuple[str, ...]
    postgres: tuple[str, ...]


_FORMAT_1 = Migration(
    sqlite=(
        f"PRAGMA application_id = {APPLICATION_ID}",
        "CREATE TABLE migrations (format INTEGER PRIMARY KEY, time REAL NOT NULL)",
        # Ids have no declared type, so SQLite converts nothing: 7 and '7' stay apart.
        """CREATE TABLE events (
            seq INTEGER PRIMARY KEY, time REAL NOT NULL, kind TEXT NOT NULL,
            item, worker, label, detail TEXT)""",
        "CREATE TABLE blobs (digest TEXT PRIMARY KEY, data BLOB NOT NULL)",
        "CREATE TABLE claims (holder TEXT NOT NULL, worker, item, expires REAL NOT NULL)",
        *(
            f"""CREATE TRIGGER no_{verb} BEFORE {verb} ON events
            BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"""
            for verb in ("update", "delete")
        ),
        # REPLACE deletes a row without firing the trigger for deletes.
        """CREATE TRIGGER no_replace BEFORE INSERT ON events
        WHEN NEW.seq <= (SELECT max(seq) FROM events)
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
    ),
    postgres=(
        "CREATE TABLE dsw_migrations (format integer PRIMARY KEY, time float8 NOT NULL)",
        """CREATE TABLE dsw_projects (
            id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL UNIQUE)""",
        # No foreign key: checking it for each row would triple the time of a large import.
        """CREATE TABLE dsw_events (
            project integer, seq bigint, time float8 NOT NULL, kind text NOT NULL,
            item text, worker text, label text, detail text, PRIMARY KEY (project, seq))""",
        """CREATE TABLE dsw_blobs (
            project integer, digest text, data bytea NOT NULL, PRIMARY KEY (project, digest))""",
        """CREATE TABLE dsw_claims (
            project integer NOT NULL, holder text NOT NULL, worker text, item text,
            expires timestamptz NOT NULL)""",
        """CREATE FUNCTION dsw_refuse() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE EXCEPTION 'the log is append-only'; END $$""",
        """CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON dsw_events
        EXECUTE FUNCTION dsw_refuse()""",
    ),
)

_REFUSE = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"

# Events may name a question and hold tags. And the log's one exception: while its last event is
# an erasure, details may be overwritten.
_FORMAT_2 = Migration(
    sqlite=(
        "DROP TRIGGER no_update",
        f"""CREATE TRIGGER no_update BEFORE UPDATE OF seq, time, kind, item, worker, label ON events
        {_REFUSE}""",
        f"""CREATE TRIGGER only_erasure BEFORE UPDATE ON events
        WHEN (SELECT kind FROM events ORDER BY seq DESC LIMIT 1) IS NOT 'erase' {_REFUSE}""",
    ),
    postgres=(
        "DROP TRIGGER append_only ON dsw_events",
        """CREATE TRIGGER append_only
        BEFORE UPDATE OF project, seq, time, kind, item, worker, label OR DELETE OR TRUNCATE
        ON dsw_events EXECUTE FUNCTION dsw_refuse()""",
        """CREATE FUNCTION dsw_only_erasure() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF (SELECT kind FROM dsw_events WHERE project = OLD.project ORDER BY seq DESC LIMIT 1)
                <> 'erase' THEN RAISE EXCEPTION 'the log is append-only';
            END IF;
            RETURN NEW;
        END $$""",
        """CREATE TRIGGER only_erasure BEFORE UPDATE ON dsw_events
        FOR EACH ROW EXECUTE FUNCTION dsw_only_erasure()""",
    ),
)

# There are events and fields that earlier releases would misread. And PostgreSQL's planner takes
# no more samples of content, which an erasure cannot reach. Stating the type again drops those that
# it has; where a user's view forbids that, an erasure has them taken anew.
_FORMAT_3 = Migration(
    sqlite=(),
    postgres=tuple(
        f"""DO $$ BEGIN
            ALTER TABLE {table} ALTER {column} TYPE {type}, ALTER {column} SET STATISTICS 0;
        EXCEPTION WHEN feature_not_supported THEN NULL; END $$"""
        for table, column, type in [
            ("dsw_events", "detail", "text"),
            ("dsw_blobs", "data", "bytea"),
        ]
    ),
)

# Format n is the first n steps. A released step never changes.
MIGRATIONS = [_FORMAT_1, _FORMAT_2, _FORMAT_3]


def check_format(found: int, location: str) -> None:
    """Refuse a newer format, or none. An older one can be read as it is."""
    if found > len(MIGRATIONS):
        raise StoreError(
            f"{location} is in format {found}, which is newer than the format {len(MIGRATIONS)} "
            "that this ds_widget knows. Upgrade it: in its clone, run git pull && pip install ."
        )
    if not found:
        raise StoreError(
            f"{location} was emptied or replaced while it was open. "
            "Put it back, or open the project again."
        )
