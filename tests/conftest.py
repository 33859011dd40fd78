import gc
import os

import pytest
from django.conf import settings
from rest_framework.test import APIClient

from studio.projects.models import Membership, Role
from studio.projects.services import create_project
from studio.samples import sample_pages
from tests import databases
from tests.api_client import Api
from tests.furnishing import furnish
from tests.server_process import Server
from tests.visitor import Visitor

# Their tests take longest. Begun last, they would keep one process busy after all others had ended.
SLOW_FOLDERS = ("server", "browser", "limits", "api", "transfer")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.parent.name not in SLOW_FOLDERS)


def pytest_collection_finish():
    """The tests' libraries are many, and each full pass of the collector would walk them all."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skipping((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skipping((yield))


def _without_skipping(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip under CI. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    with databases.migrated_for_django(settings.DATABASES["default"]):
        yield


@pytest.fixture(scope="session")
def ada(tmp_path_factory):
    """The first account of the shared server. A test that signs out must sign in by itself."""
    with Server(tmp_path_factory.mktemp("studio")) as server:
        yield Visitor(server).create_account()


@pytest.fixture(scope="session")
def studio_server(ada):
    """A real `trinity-studio up`, for every test that need not stop it or change its settings."""
    return ada.server


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner", password="the owner's password")


@pytest.fixture
def project(owner):
    return create_project(owner, "Books")


@pytest.fixture
def page_set(project):
    return project.page_sets.create(name="Shop")


@pytest.fixture
def api(owner):
    """The API as the project's owner."""
    client = APIClient()
    client.force_login(owner)
    return Api(client)


@pytest.fixture
def api_as(django_user_model, project):
    """The API as a new user, who has the given role in the project, or none."""

    def sign_in(role, name=None):
        user = django_user_model.objects.create_user(name or f"a {role}")
        if role:
            Membership.objects.create(project=project, user=user, role=Role(role))
        client = APIClient()
        client.force_login(user)
        return Api(client)

    return sign_in


@pytest.fixture
def shop(api, page_set):
    """The address of a page set that holds the sample pages."""
    api.upload(page_set, dict(sample_pages()))
    return f"page-sets/{page_set.pk}"


@pytest.fixture
def learnt_shop(api, shop):
    assert api.run_job(f"{shop}/learn/")["state"] == "succeeded"
    return shop


@pytest.fixture
def furnished(api, api_as, project, page_set, shop):
    """The project, with some of everything in it."""
    furnish(api, page_set, api_as("annotator", "annie"))
    return project
