"""Loading Django for a command. Models can be imported only afterwards."""

import os
from importlib.util import find_spec

from studio.engine import StudioError
from studio.server.collector import collector_paused

# For each variable: its URL's scheme, the package that it needs, and the rest of an example.
SERVERS = {
    "DATABASE_URL": ("postgres", "psycopg", "USER:PASSWORD@HOST/NAME"),
    "BROKER_URL": ("redis", "redis", "HOST:6379/0"),
}


@collector_paused()
def load_django() -> None:
    for variable, (scheme, driver, example) in SERVERS.items():
        url = os.environ.get(variable)
        if url and not (url.startswith(scheme) and "://" in url):
            raise StudioError(f"{variable} must be like {scheme}://{example}, or be unset.")
        if url and not find_spec(driver):
            raise StudioError(
                f"{variable} needs the package {driver}. Install the studio with its `servers` "
                "extra: `pip install '.[servers]'` in a checkout."
            )
    os.environ["DJANGO_SETTINGS_MODULE"] = "studio.settings"
    import django  # Not sooner: `trinity-studio --help` loads every command.

    django.setup()
