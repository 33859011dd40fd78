import shutil
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.workspace import (
    AXE,
    PASSWORD,
    PATIENCE_MS,
    USERNAME,
    call_api,
    finish_job,
    serious_findings,
)

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    """Closed after each module: Django refuses queries while Playwright's event loop runs."""
    with sync_playwright() as playwright:
        # The same engine without the browser's own windows, for a third of the processor time.
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        try:
            chromium = playwright.chromium.launch(executable_path=program)
        except Error:
            pytest.skip("No browser: install Chromium, or run `playwright install chromium`.")
        yield chromium
        chromium.close()


@pytest.fixture
def new_tab(browser):
    """Opens a tab with cookies of its own. An uncaught error in any tab fails the test."""
    contexts, errors = [], []

    def open_tab(server):
        context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: errors.append(event.error))
        contexts.append(context)
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="session")
def session_cookies(studio_server):
    """Creates the shared server's first account. A test that signs out must sign in by itself."""
    jar = CookieJar()
    client = build_opener(HTTPCookieProcessor(jar))
    client.open(studio_server.first_account_link).close()
    [token] = [cookie.value for cookie in jar if cookie.name == "csrftoken"]
    form = {"username": USERNAME, "password1": PASSWORD, "password2": PASSWORD}
    body = urlencode({**form, "csrfmiddlewaretoken": token}).encode()
    client.open(studio_server.first_account_link, body).close()
    return [{"name": each.name, "value": each.value, "url": studio_server.url} for each in jar]


@pytest.fixture
def tab(new_tab, studio_server, session_cookies):
    """A tab that is signed in to the shared server."""
    tab = new_tab(studio_server)
    tab.context.add_cookies(session_cookies)
    return tab


@pytest.fixture
def sample_set(tab):
    """The page set, as the API gives it, of a new sample project: annotated and learnt."""
    return finish_job(tab, call_api(tab, "POST", "projects/sample/"))


@pytest.fixture
def check_accessibility():
    """Fails on a serious or critical axe-core finding in a tab, in the light or the dark theme."""
    if not AXE.exists():
        pytest.skip("The accessibility checks need Node: run `npm ci` in frontend/.")

    def check(tab):
        for theme in ("dark", "light"):
            tab.emulate_media(color_scheme=theme)
            findings = serious_findings(tab)
            assert not findings, f"In the {theme} theme:\n" + "\n".join(findings)

    return check
