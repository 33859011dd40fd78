"""A real studio for tests: on SQLite, or under tests.stack on PostgreSQL and Redis."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from itertools import chain

from tests import databases, stack
from tests.processes import PATIENCE_SECONDS, wait_for

PORTS = range(8100, 8200)
STUDIO = (sys.executable, "-m", "studio.cli")
# The same, but it hashes a password in no time. The real hash takes a third of a second.
QUICK_STUDIO = (
    sys.executable,
    "-c",
    "from django.contrib.auth.hashers import PBKDF2PasswordHasher as Hasher;"
    "Hasher.iterations = 1; import studio.cli.__main__",
)


def free_ports():
    for port in PORTS:
        with suppress(OSError):
            socket.create_server(("127.0.0.1", port)).close()
            yield port


def up_command(port):
    return [*STUDIO, "up", "--port", str(port)]


class Server:
    """Has `url` (no trailing slash), `first_account_link` (None once used), `data` and `output`.

    `command` is `up` or `web`, and `variables` join its environment. It may be entered again, and
    then has the same data. With `sqlite`, it stays off PostgreSQL and Redis even under tests.stack.
    Without `migrated`, its database is empty, as at a first start.
    """

    def __init__(
        self,
        folder,
        command="up",
        *,
        sqlite=False,
        migrated=True,
        program=QUICK_STUDIO,
        **variables,
    ):
        folder.mkdir(exist_ok=True)
        self.folder, self.data, self.port = folder, folder / "data", None
        self._command, self._program = command, program
        self._log = folder / "server.log"
        self._workers = 0
        self.redis = None
        self.variables = {"STUDIO_DATA": str(self.data), "DATABASE_URL": "", "BROKER_URL": ""}
        if stack.POSTGRESQL in os.environ and not sqlite:
            self.redis = stack.Redis()
            self.variables["DATABASE_URL"] = databases.new_postgresql(migrated=migrated)
            self.variables["BROKER_URL"] = self.redis.url
        elif migrated:
            databases.copy_migrated_sqlite(self.data)
        self.variables.update(variables)

    @property
    def output(self):
        return self._log.read_text()

    def __enter__(self):
        with ExitStack() as self._running:
            if self.redis:
                self._running.enter_context(self.redis)
            self.start()
            self._running = self._running.pop_all()
        return self

    def __exit__(self, *exception):
        self._running.close()

    def start(self):
        """Also starts a server again that was killed, on its old port if that is still free."""
        for port in chain([self.port] if self.port else [], free_ports()):
            self.port = port
            self.process = self._spawn([self._command, "--port", str(self.port)], self._log)
            if "is in use" not in self.output:  # Another test run may have been quicker.
                break
        assert self.process.poll() is None, self.output
        self.url = f"http://127.0.0.1:{self.port}"
        link = re.search(r"\S+/first-account/\S+", self.output)
        self.first_account_link = link and link[0]

    def start_worker(self, **variables):
        """A `trinity-studio worker`, with a data folder of its own where the stack allows."""
        self._workers += 1
        log = self.folder / f"worker-{self._workers}.log"
        if self.redis:
            variables["STUDIO_DATA"] = str(log.with_suffix(""))
        process = self._spawn(["worker"], log, **variables)
        assert process.poll() is None, log.read_text()
        return process

    def restore(self, backup):
        databases.restore(backup, self.data, self.variables["DATABASE_URL"])

    def run(self, *arguments):
        """Another command, on this studio's data."""
        return subprocess.run(
            [*self._program, *map(str, arguments)],
            env={**os.environ, **self.variables},
            capture_output=True,
            text=True,
        )

    def _spawn(self, arguments, log, **variables):
        environment = {**os.environ, **self.variables, **variables}
        with log.open("w") as out:
            process = subprocess.Popen(
                [*self._program, *arguments], env=environment, stdout=out, stderr=out
            )
        self._running.callback(_stop, process)
        wait_for(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
        return process


def _stop(process):
    process.send_signal(signal.SIGINT)
    process.wait(PATIENCE_SECONDS)
