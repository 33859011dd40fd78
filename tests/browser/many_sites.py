"""The journey from a ZIP of many shops to one table, as a person makes it."""

import csv
import io
import re

from playwright.sync_api import expect


class Journey:
    """`actions` names each click, each text that is typed and each drop. Looking is free."""

    def __init__(self, tab):
        self.tab, self.actions = tab, []
        self.grid = tab.get_by_role("table", name="Sites and fields")

    def click(self, role, name, within=None):
        self.actions.append(f"click {getattr(name, 'pattern', name)}")
        (within or self.tab).get_by_role(role, name=name, exact=True).click()

    def start(self, archive, count):
        """Ends when each of `count` sites has its proposals."""
        tab = self.tab
        tab.goto("/")
        self.click("button", "New project")
        self.actions.append("type the name")
        tab.keyboard.type("Shops")
        self.click("radio", re.compile("^product"))
        self.click("button", "Create")
        expect(tab.get_by_text("Drop files or a folder here")).to_be_visible()
        self.drop(archive)
        self.click("button", re.compile(r"Add \d+ pages"))
        self.wait_for("Proposed", count)
        self.path = f"projects/{tab.url.split('/')[-2]}/sites/"

    def drop(self, path):
        self.actions.append("drop the ZIP")
        devtools = self.tab.context.new_cdp_session(self.tab)
        files = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            event = {"type": kind, "x": 600, "y": 300, "data": files}
            devtools.send("Input.dispatchDragEvent", event)

    def wait_for(self, state, count):
        expect(self.grid.get_by_role("link", name=state, exact=True)).to_have_count(count)
        expect(self.grid.locator("[aria-busy=true]")).to_have_count(0)

    def cell(self, site, field):
        row = self.grid.get_by_role("row").filter(has=self.tab.get_by_title(site, exact=True))
        return row.locator(f'td:has(> a[href$="field={field}"])')

    def take(self, site, field, reading):
        cell = self.cell(site, field)
        cell.hover()
        self.click("button", reading, cell)
        expect(self.tab.get_by_text(f"Corrected {field} on {site}.")).to_be_visible()
        self.tab.mouse.move(0, 0)

    def finish(self, count):
        """The rows of the CSV."""
        self.click("button", "Accept all")
        self.wait_for("Not published", count)
        self.click("button", "Publish all")
        self.wait_for("To run", count)
        self.click("button", "Run all")
        self.wait_for(re.compile("^today, "), count)
        self.click("button", "Download the table")
        dialog = self.tab.get_by_role("dialog")
        expect(dialog).to_contain_text(f"The records of {count} runs")
        with self.tab.expect_download() as started:
            self.click("button", re.compile("^Download"), dialog)
        return list(csv.DictReader(io.StringIO(started.value.path().read_text("utf-8-sig"))))
