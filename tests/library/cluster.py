"""A throwaway PostgreSQL server, reached through a socket in its own folder."""

import os
import shutil
import subprocess
from itertools import count
from pathlib import Path

import psycopg


def find_programs():
    """Debian keeps them off the PATH."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return initdb and Path(initdb).resolve().parent


class Cluster:
    def __init__(self, programs, folder):
        self.programs, self._folder, self._numbers = programs, folder, count()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--no-sync", "--username=humdex", "--auth=trust", "--encoding=UTF8", "--locale=C")

    def start(self):
        settings = f"-c listen_addresses='' -c unix_socket_directories={self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "-o", settings)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def new_database(self):
        name = f"library_{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} STRATEGY FILE_COPY")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://humdex@/{name}?host={self._folder}"

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL, check=True)
