"""A throwaway PostgreSQL server on loopback, for tests and benchmarks."""

import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest


def find_binaries():
    """Return the folder of the server's programs: PATH's, or else Debian's newest."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in debian), key=lambda p: float(p.parent.name), default=None)


class Postgres:
    """A server whose data lives in `folder`. It asks for a password, as a real one would."""

    def __init__(self, binaries, folder, fsync):
        self._binaries, self._folder, self._fsync = binaries, folder, fsync
        self._identity = {}
        self.password = f"secret{secrets.token_hex(8)}"
        (folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            user = pwd.getpwnam("nobody")
            self._identity = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for path in (folder, folder / "password"):
                os.chown(path, user.pw_uid, user.pw_gid)
        self._run(
            "initdb", "--no-sync", "--username=dsw", "--pwfile=password", "--auth=scram-sha-256",
            "--encoding=UTF8", "--locale=C",
        )  # fmt: skip
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--wait", "--log=server.log", f"--options={options}")

    def stop(self, mode="immediate"):
        """Stop the server. "immediate" is a crash: the next start replays its journal."""
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def url(self, database="postgres"):
        return f"postgresql://dsw:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_project(self):
        """Return the URL of a project that does not exist yet, in a shared database."""
        return f"{self.url()}?project=p{secrets.token_hex(4)}"

    def new_database(self):
        """Return the URL of an empty database."""
        name = f"d{secrets.token_hex(4)}"
        sql(self.url(), f"CREATE DATABASE {name}")
        return self.url(name)

    @contextmanager
    def pooler(self, mode):
        """Put PgBouncer before the server, and yield the URL of a new project through it."""
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        if program is None:
            missing("PgBouncer is not installed: on Debian, apt-get install pgbouncer")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (self._folder / "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port} user=dsw password={self.password}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = any\npool_mode = {mode}\n"
        )
        options = {"cwd": self._folder, "stderr": subprocess.PIPE, "text": True, **self._identity}
        with subprocess.Popen([program, "pool.ini"], **options) as pool:
            try:
                assert any("process up" in line for line in pool.stderr)
                yield self.new_project().replace(f":{self.port}/", f":{port}/")
            finally:
                pool.kill()

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._binaries / program, *arguments, "--pgdata=data"],
            cwd=self._folder,
            env={"PATH": os.defpath, "LC_ALL": "C"},
            capture_output=True,
            text=True,
            **self._identity,
        )
        if done.returncode:
            log = self._folder / "server.log"
            raise RuntimeError(done.stderr + (log.read_text() if log.exists() else ""))


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def sql(url, statement):
    """Run a statement as any other client would, and return its rows."""
    with psycopg.connect(url.partition("?")[0], autocommit=True) as db:
        cursor = db.execute(statement)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def running(binaries, *, fsync=True):
    # Not pytest's temporary folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="dsw-postgres-") as folder:
        server = Postgres(binaries, Path(folder), fsync)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres():
    """This process's own server. A test that stops it starts it again."""
    binaries = find_binaries()
    if binaries is None:
        missing("PostgreSQL is not installed: on Debian, apt-get install postgresql")
    # Tests crash the server and never the machine, so what is written need not reach the disk.
    with running(binaries, fsync=False) as server:
        yield server
