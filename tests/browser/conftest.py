import shutil

import pytest
from playwright.sync_api import Error, sync_playwright


@pytest.fixture(scope="module")
def browser():
    """Closed after each module: Django refuses queries while Playwright's event loop runs."""
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("No browser: install Chromium, or run `playwright install chromium`.")
        yield chromium
        chromium.close()
