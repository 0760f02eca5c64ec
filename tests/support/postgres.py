"""A PostgreSQL cluster of our own, on loopback, in a temporary folder."""

import os
import random
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg

_EPHEMERAL_FROM = 32_768


def find_programs():
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), *map(Path, os.get_exec_path())]
    return next((folder for folder in folders if (folder / "initdb").exists() and (folder / "pg_ctl").exists()), None)


def free_port():
    """For a server that is restarted. The system hands out only higher ones, so none takes it meanwhile."""
    while True:
        port = random.SystemRandom().randrange(20_000, _EPHEMERAL_FROM)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Postgres:
    def __init__(self, durable=False):
        self._fsync = "on" if durable else "off"

    def __enter__(self):
        self._programs, self._folder, self.port = find_programs(), tempfile.mkdtemp(), free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--username=minutka", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -k {self._folder} -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--wait", "-o", options, "--log", f"{self._folder}/log")

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        """In place of the last one, whose files are far quicker to delete before they have reached the disk."""
        server = f"postgresql://minutka@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute("DROP DATABASE IF EXISTS minutka WITH (FORCE)")
            connection.execute("CREATE DATABASE minutka")
        return f"{server}/minutka"

    @property
    def pid(self):
        return int(Path(self._folder, "data/postmaster.pid").read_text().split()[0])

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
