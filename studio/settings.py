"""Settings, from the environment. docs/deployment.md lists the variables."""

import math
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import django_stubs_ext
import environ

from studio.engine import StudioError
from studio.engine.limits import UPLOAD_PAGES, Limit
from studio.server.data import data_folder, database_file, secret_key

django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
RESOURCES = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_FOLDER = data_folder()

SECRET_KEY = env.str("STUDIO_SECRET_KEY", "") or secret_key(DATA_FOLDER)
DEBUG = env.bool("STUDIO_DEBUG", False)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("STUDIO_ALLOWED_HOSTS", default=[])]

# The address that people use, when a proxy stands in front of the studio.
PUBLIC_URL = env.str("STUDIO_URL", "").rstrip("/")
PROXY = env.str("STUDIO_PROXY", "127.0.0.1")
if PUBLIC_URL:
    url = urlsplit(PUBLIC_URL)
    if url.scheme not in ("http", "https") or not url.hostname or url.path:
        raise StudioError("STUDIO_URL must be like https://studio.example.com, with no path.")
    ALLOWED_HOSTS.append(url.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    if url.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_SSL_HOST = url.netloc
        SECURE_REDIRECT_EXEMPT = ["^healthz$"]
        SECURE_HSTS_SECONDS = 30 * 24 * 3600
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Each has a urls.py, and may have models and a tasks.py.
STUDIO_APPS = [
    "studio.accounts",
    "studio.projects",
    "studio.activity",
    "studio.jobs",
    "studio.pagesets",
    "studio.annotations",
    "studio.extractors",
    "studio.review",
    "studio.runs",
    "studio.changes",
    "studio.repair",
    "studio.exports",
    "studio.sources",
    "studio.sites",
    "studio.schedules",
    "studio.team",
    "studio.transfer",
]
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "rest_framework",
    "drf_spectacular",
    *STUDIO_APPS,
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "studio.server.middleware.content_security_policy",
    "studio.server.repeats.answer_repeats",
    "studio.extractors.desk.lend_desk",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "studio.urls"
WSGI_APPLICATION = "studio.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [RESOURCES / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = RESOURCES / "static"
WHITENOISE_MAX_AGE = 0  # Browsers revalidate, so an upgrade never runs an old bundle.
USE_I18N = False
TIME_ZONE = "UTC"

database: dict[str, Any] = (
    env.db()
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": database_file(DATA_FOLDER / "studio.db")}
)
if database["ENGINE"].endswith("sqlite3"):
    # Writers queue for the lock when a transaction begins, so none fails halfway through.
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL",
    }
DATABASES = {"default": {**database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "workspace"
LOGOUT_REDIRECT_URL = "sign-in"
SESSION_COOKIE_NAME = "studio_session"  # Cookies ignore ports, and loopback hosts other sites.
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

FILE_UPLOAD_HANDLERS = ["studio.api.uploads.ParkingHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = int(UPLOAD_PAGES.value)
DATA_UPLOAD_MAX_NUMBER_FIELDS = DATA_UPLOAD_MAX_NUMBER_FILES + 1000  # A path for each file.
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024 * 1024

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "studio.api.authentication.SessionAuthentication",
        "studio.accounts.tokens.TokenAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "studio.api.responses.OneFormatNegotiation",
    "DEFAULT_PAGINATION_CLASS": "studio.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "studio.api.schema.Schema",
    "EXCEPTION_HANDLER": "studio.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Trinity Studio",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    # Choices stay inline. Named enums would need one list of their names, for all the apps.
    "POSTPROCESSING_HOOKS": [],
}

# Silence after which a worker counts as lost. Longer than a wait for SQLite's write lock.
WORKER_SILENCE = timedelta(seconds=Limit("STUDIO_WORKER_SILENCE_SECONDS", 30, "s").value)

CELERY_BROKER_URL = env.str("BROKER_URL", "") or (
    "embedded+sqlite:///" + quote(bytes(database_file(DATA_FOLDER / "broker.db")))
)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Redis delivers a message again after its visibility time-out, an hour, even to a job that still
# runs. That is left alone: a spare message claims nothing, and lost work is found by heartbeats.
if CELERY_BROKER_URL.startswith("redis"):
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        # Another application's Celery may use the same Redis, and the same name for its queue.
        "global_keyprefix": "trinity-studio:",
        # A request that starts a job must not wait long for a broker that is away.
        "socket_connect_timeout": 2,
        "socket_timeout": 10,
    }
# With a multiplier of 1, late acknowledgement keeps a busy worker from reserving more work.
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CONCURRENCY = math.ceil(Limit("STUDIO_WORKERS", 2, "processes").value)
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 400 * 1024  # In KiB. A larger process is replaced when idle.
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

MAIL_URL = env.str("STUDIO_MAIL_URL", "")
if MAIL_URL:
    if not MAIL_URL.startswith(("smtp://", "smtp+tls://", "smtp+ssl://")):
        raise StudioError("STUDIO_MAIL_URL must be like smtp+tls://USER:PASSWORD@HOST:587.")
    vars().update(env.email_url_config(MAIL_URL))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("STUDIO_MAIL_FROM", "") or "Trinity Studio <studio@localhost>"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A 404, or a request that waits for a thread, is no news to whoever runs the studio.
    "loggers": {"django": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
