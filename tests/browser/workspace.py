"""Steps that the tests of several screens take in the workspace."""

from itertools import count
from pathlib import Path

from playwright.sync_api import expect

from tests.processes import wait_for
from tests.visitor import PASSWORD

AXE = Path(__file__).parents[2] / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
USERNAME = "ada"
PATIENCE_MS = 90_000  # A worker yields the processor, also to the tests that run beside it.
NAMES = (f"grace-{number}" for number in count())


def call_api(tab, method, path, body=None):
    """Calls the REST API as the tab's user, to set a scene or to see what a screen saved."""
    [token] = [each["value"] for each in tab.context.cookies() if each["name"] == "csrftoken"]
    answer = tab.request.fetch(
        f"/api/v1/{path}", method=method, data=body, headers={"X-CSRFToken": token}
    )
    assert answer.ok, (answer.status, answer.text())
    return answer.json() if answer.body() else None


def finish_job(tab, page_set):
    """Waits for the page set's latest job to succeed, and gives the page set as it then is."""

    def finished():
        now = call_api(tab, "GET", f"page-sets/{page_set['id']}/")
        return now["latest_job"]["state"] not in ("queued", "running") and now

    page_set = wait_for(finished)
    assert page_set["latest_job"]["state"] == "succeeded", page_set["latest_job"]
    return page_set


def new_page_set(tab):
    """An empty page set in a new project."""
    project = call_api(tab, "POST", "projects/", {"name": "Books"})
    return call_api(tab, "POST", f"projects/{project['id']}/page-sets/", {"name": "Shop"})


def visit(tab, page_set, screen):
    tab.goto(f"/projects/{page_set['project']}/sets/{page_set['id']}/{screen}/")


def switch_to(tab, title):
    tab.get_by_role("navigation", name="Page set").get_by_role("link", name=title).click()


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def figure(tab, name):
    """A headline figure of the Quality tab."""
    return tab.locator(".figures > div", has=tab.get_by_text(name, exact=True)).locator("strong")


def sign_in(tab, username=USERNAME, password=PASSWORD):
    tab.get_by_label("Username").fill(username)
    tab.get_by_label("Password").fill(password)
    press(tab, "Sign in")


def sign_up(tab, server):
    """Creates a server's first account."""
    tab.goto(server.first_account_link)
    create_account(tab, USERNAME, "Create account")


def create_account(tab, name, button):
    tab.get_by_label("Username").fill(name)
    tab.get_by_label("Password", exact=True).fill(PASSWORD)
    tab.get_by_label("Password confirmation").fill(PASSWORD)
    press(tab, button)
    expect(tab.get_by_role("button", name=name, exact=True)).to_be_visible()


def invite(tab, other, project, role):
    """Makes the tab `other` that of a new member, and sets its `name`."""
    other.goto(call_api(tab, "POST", f"projects/{project}/invitations/", {"role": role})["link"])
    other.name = next(NAMES)
    create_account(other, other.name, "Create account and join")
    return other


def choose_files(tab, button, files):
    """Answers the file chooser that a button opens. `files` maps names to bytes."""
    with tab.expect_file_chooser() as chooser:
        tab.get_by_role("button", name=button).click()
    kind = "application/octet-stream"
    chooser.value.set_files(
        [{"name": name, "mimeType": kind, "buffer": raw} for name, raw in files.items()]
    )


def download(tab, item):
    """The bytes of an item of the Download menu."""
    press(tab, "Download")
    with tab.expect_download() as started:
        tab.get_by_role("link", name=item).click()
    return started.value.path().read_bytes()


def drag(tab, start, end):
    """Drags between two (x, y) points of the window."""
    # Playwright's own drag waits for a timer in each frame, which a sandbox never fires.
    devtools = tab.context.new_cdp_session(tab)
    for kind, (x, y) in [("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)]:
        event = {"type": kind, "button": "left", "clickCount": 1, "x": x, "y": y}
        devtools.send("Input.dispatchMouseEvent", event)


def serious_findings(tab, colours_only=False):
    """What axe-core finds in the studio's own screen. An uploaded page's faults are not ours."""
    expect(tab.get_by_text("Loading…")).to_have_count(0)
    tab.evaluate(f"() => {{ if (!window.axe) {{ {AXE.read_text()} }} }}")
    violations = tab.evaluate(
        """async (coloursOnly) => {
          for (const animation of document.getAnimations()) {
            if (animation instanceof CSSTransition) animation.finish();
          }
          const options = { iframes: false, preload: false, resultTypes: ["violations"] };
          if (coloursOnly) options.runOnly = ["color-contrast", "link-in-text-block"];
          return (await axe.run(options)).violations;
        }""",
        colours_only,
    )
    return [
        f"{violation['id']}: {node['html']} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
