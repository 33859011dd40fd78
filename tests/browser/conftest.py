import os
import shutil
from datetime import UTC, datetime

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.workspace import (
    AXE,
    PATIENCE_MS,
    call_api,
    finish_job,
    serious_findings,
)

expect.set_options(timeout=PATIENCE_MS)

# It is about noon there, so no test meets midnight, or a schedule's morning.
ZONE = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
# Holds up each request, each answer and each of Preact's effects by a random time, so that a test
# which does not wait, or a screen that trusts the order of its answers, fails on a quick machine.
LAG = """(most => {
  const [send, later] = [fetch, setTimeout];
  const pause = () => new Promise((resume) => later(resume, Math.random() ** 2 * most));
  window.fetch = async (...request) => (await pause(), send(...request).finally(pause));
  window.setTimeout = (act, ms, ...rest) => later(act, ms ?? Math.random() * most / 2, ...rest);
})(%d)"""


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
        size = {"width": 1440, "height": 900}
        context = browser.new_context(base_url=server.url, viewport=size, timezone_id=ZONE)
        if most := os.environ.get("STUDIO_TEST_LAG_MS"):
            context.add_init_script(LAG % int(most))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: errors.append(event.error))
        contexts.append(context)
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="session")
def session_cookies(ada):
    return [
        {"name": c.name, "value": c.value, "url": ada.server.url} for c in ada.cookies.cookiejar
    ]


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
            findings = serious_findings(tab, colours_only=theme == "dark")  # No more differs.
            assert not findings, f"In the {theme} theme:\n" + "\n".join(findings)

    return check
