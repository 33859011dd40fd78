"""The studio's settings, with its data in a scratch folder or on the servers of tests.stack."""

import os
from tempfile import TemporaryDirectory

from tests.stack import POSTGRESQL, REDIS

_scratch = TemporaryDirectory(prefix="studio-tests-")
os.environ.update(STUDIO_DATA=_scratch.name, DATABASE_URL="", BROKER_URL="", STUDIO_URL="")
# Tests fetch only from servers of their own, on loopback.
os.environ.update(STUDIO_ALLOW_PRIVATE="127.0.0.1", STUDIO_FETCH_DELAY_SECONDS="0")
if POSTGRESQL in os.environ:
    _process = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
    os.environ["DATABASE_URL"] = f"{os.environ[POSTGRESQL]}/postgres"
    os.environ["BROKER_URL"] = f"{os.environ[REDIS]}/{_process}"

from studio.settings import *  # noqa: E402, F403

# Commands that a test starts must ask for a database of their own.
os.environ.update(DATABASE_URL="", BROKER_URL="")

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
