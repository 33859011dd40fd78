"""Loading Django for a command. Models can be imported only afterwards."""

import os
from importlib.util import find_spec

from studio.engine.errors import StudioError

DRIVERS = {"DATABASE_URL": ("postgres", "psycopg"), "BROKER_URL": ("redis", "redis")}


def load_django() -> None:
    for variable, (scheme, driver) in DRIVERS.items():
        if os.environ.get(variable, "").startswith(scheme) and not find_spec(driver):
            raise StudioError(
                f"{variable} needs the package {driver}. Install the studio with its `servers` "
                "extra: `pip install '.[servers]'` in a checkout."
            )
    os.environ["DJANGO_SETTINGS_MODULE"] = "studio.settings"
    import django  # Not sooner: `trinity-studio --help` loads every command.

    django.setup()
