import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.workspace import press

ARCHIVE = Path(__file__).parents[1] / "transfer" / "format-1.trinity.zip"


def choose(tab, file):
    tab.goto("/")
    with tab.expect_file_chooser() as chooser:
        press(tab, "Import project")
    chooser.value.set_files(file)
    expect(tab.get_by_role("dialog")).to_contain_text("Its members keep their roles")
    tab.get_by_role("dialog").get_by_role("button", name="Import").click()


def test_a_project_is_imported_and_exported_again(tab, tmp_path, check_accessibility):
    choose(tab, {"name": "pages.zip", "mimeType": "application/zip", "buffer": b"No archive"})
    expect(tab.get_by_role("alert")).to_contain_text("not a ZIP file")

    choose(tab, ARCHIVE)
    expect(tab.get_by_role("dialog")).to_have_count(0)
    tab.reload()  # The import goes on, and its outcome is kept.
    outcome = tab.get_by_role("status").filter(has_text="Imported Books")
    expect(outcome).to_contain_text("New accounts")
    expect(tab.get_by_role("listitem").filter(has_text="Books").first).to_be_visible()
    check_accessibility(tab)
    outcome.get_by_role("link", name="Open").click()
    expect(tab.get_by_role("heading", name="Books", level=1)).to_be_visible()

    with tab.expect_download() as download:
        tab.get_by_role("link", name="Export project").click()
    # Another test may have left a project named Books on the shared server.
    assert re.fullmatch(r"books(-imported.*)?\.trinity\.zip", download.value.suggested_filename)
    download.value.save_as(tmp_path / "books.zip")
    choose(tab, tmp_path / "books.zip")
    expect(outcome).to_contain_text(re.compile(r"Imported Books \(imported.*Members again"))
    outcome.get_by_role("button", name="Dismiss").click()
    expect(outcome).to_have_count(0)
