"""PostgreSQL and Redis on loopback, with ports and folders of their own.

`python -m tests.stack COMMAND...` runs a command whose tests use them.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.processes import wait_for

POSTGRESQL = "STUDIO_TEST_POSTGRESQL"  # The server's URL, without a database.
REDIS = "STUDIO_TEST_REDIS"


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders)) or sys.exit(
        f"{name} is missing. On Debian: apt-get install postgresql redis-server"
    )


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Redis:
    """It saves nothing, so a restart loses every message."""

    def __init__(self):
        self.port = _free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self):
        self._folder = TemporaryDirectory(prefix="studio-redis-")
        log = Path(self._folder.name, "log")
        log.touch()
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--logfile", log]
        self.process = subprocess.Popen([program("redis-server"), *options], cwd=log.parent)
        wait_for(lambda: "Ready to accept" in log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._folder.cleanup()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()


@contextmanager
def postgresql(durable=False):
    with TemporaryDirectory(prefix="studio-postgresql-") as name:
        folder, port, password = Path(name), _free_port(), secrets.token_hex()
        (folder / "password").write_text(password)
        how = {"cwd": folder}
        if os.geteuid() == 0:  # It refuses to run as root.
            shutil.chown(folder, "postgres")
            how["user"] = "postgres"
        options = "-D data -U studio -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        subprocess.run(
            [program("initdb"), *options.split()], check=True, stdout=subprocess.DEVNULL, **how
        )
        command = [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        log = folder / "log"
        with log.open("w") as out:
            server = subprocess.Popen([*command, *([] if durable else ["-F"])], stderr=out, **how)
        try:
            wait_for(lambda: "ready to accept" in log.read_text() or server.poll() is not None)
            assert server.poll() is None, log.read_text()
            yield f"postgres://studio:{password}@127.0.0.1:{port}"
        finally:
            server.send_signal(signal.SIGINT)
            server.wait()


if __name__ == "__main__":
    with postgresql() as url, Redis() as redis:
        sys.exit(
            subprocess.call(sys.argv[1:], env={**os.environ, POSTGRESQL: url, REDIS: redis.url})
        )
