"""A real `trinity-studio up`, with its worker, for tests."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

PORTS = range(8100, 8200)


def wait_for(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, f"Waited {seconds} s in vain."
        time.sleep(0.05)
    return result


def free_ports():
    for port in PORTS:
        with suppress(OSError):
            socket.create_server(("127.0.0.1", port)).close()
            yield port


def up_command(port):
    return [sys.executable, "-m", "studio.cli", "up", "--port", str(port)]


class Server:
    """Has `url` (no trailing slash), `first_account_link` (None once used), `data` and `output`."""

    def __init__(self, folder):
        self.data = folder / "data"
        self._log = folder / "server.log"

    @property
    def output(self):
        return self._log.read_text()

    def __enter__(self):
        for self.port in free_ports():
            self._start()
            if "is in use" not in self.output:  # Another test run may have been quicker.
                break
        assert self.process.poll() is None, self.output
        self.url = re.search(r"is at (\S+)/", self.output)[1]
        link = re.search(r"\S+/first-account/\S+", self.output)
        self.first_account_link = link and link[0]
        return self

    def _start(self):
        environment = {**os.environ, "STUDIO_DATA": str(self.data)}
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                up_command(self.port), env=environment, stdout=log, stderr=log
            )
        wait_for(lambda: "Ctrl-C" in self.output or self.process.poll() is not None)

    def __exit__(self, *exception):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)
