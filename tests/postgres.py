"""A real, throwaway PostgreSQL server, which listens only on a Unix socket."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

PASSWORD = "fictional-password-7391"


def _binaries():
    """conda-forge puts them on PATH, and Debian does not."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if initdb := shutil.which("initdb") or next(reversed(debian), None):
        return Path(initdb).resolve().parent
    pytest.skip("PostgreSQL is not installed")


class Postgres:
    """Started at once. Its databases belong to a role that has a password and is no superuser."""

    def __init__(self, *settings):
        self._bin, self._numbers = _binaries(), itertools.count()
        self._settings = [f"--{setting}" for setting in ("listen_addresses=", "shared_buffers=64MB", *settings)]
        # Not under pytest's folder: that is closed to other users, and too long for a socket's path.
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self.data = self.folder / "data"
        self._as_user = []
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
            # Popen's own `user` would make it fork, which can crash while other threads are in gRPC.
            self._as_user = ["setpriv", "--reuid=nobody", "--clear-groups"]
        initdb = [self._bin / "initdb", self.data, "--username=postgres", "--no-sync", "--locale=C", "--encoding=UTF8"]
        subprocess.run([*self._as_user, *initdb], check=True, capture_output=True, cwd=self.folder)
        (self.data / "pg_hba.conf").write_text("local all postgres trust\nlocal all all scram-sha-256\n")
        self.start()
        self.administer(f"CREATE ROLE crisiswire LOGIN PASSWORD '{PASSWORD}'")

    def new_database(self):
        name = f"test{next(self._numbers)}"
        self.administer(f"CREATE DATABASE {name} OWNER crisiswire")
        return f"postgresql://crisiswire:{PASSWORD}@{quote(str(self.folder), safe='')}/{name}"

    def administer(self, sql):
        with psycopg.connect(host=str(self.folder), user="postgres", autocommit=True) as connection:
            connection.execute(sql)

    def start(self):
        command = [self._bin / "postgres", "-D", self.data, "-k", self.folder, *self._settings]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen([*self._as_user, *command], stdout=log, stderr=log, cwd=self.folder)
        while True:
            try:
                return self.administer("SELECT 1")
            except psycopg.OperationalError:
                assert self.process.poll() is None, (self.folder / "log").read_text()
                time.sleep(0.05)

    def stop(self):
        """An immediate shutdown, which writes no checkpoint: the next start recovers as it would from a crash."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(60)

    def restart(self):
        self.stop()
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
