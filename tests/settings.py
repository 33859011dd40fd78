"""The studio's settings, with its data in a scratch folder."""

import os
from tempfile import TemporaryDirectory

_scratch = TemporaryDirectory(prefix="studio-tests-")
os.environ["STUDIO_DATA"] = _scratch.name

from studio.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
