"""Inviting a teammate, and giving a script a token."""

from playwright.sync_api import expect

from tests.browser.workspace import call_api, create_account, press, visit


def test_an_invited_viewer_sees_the_records_and_cannot_label(
    tab, new_tab, studio_server, sample_set, check_accessibility
):
    tab.goto(f"/projects/{sample_set['project']}/members/")
    press(tab, "Invite someone")
    tab.get_by_role("radio", name="Viewer").check()
    press(tab, "Make link")
    link = tab.get_by_role("textbox", name="Invitation link").input_value()
    check_accessibility(tab)

    guest = new_tab(studio_server)
    guest.goto(link)
    create_account(guest, "invited-viewer", "Create account and join")
    visit(guest, sample_set, "label")
    expect(guest.get_by_role("table", name="Records")).to_contain_text("Treasure Island")
    expect(guest.get_by_label("Field for group")).to_have_count(0)
    expect(guest.get_by_role("button", name="Remove title from group")).to_have_count(0)

    queued = call_api(tab, "GET", f"page-sets/{sample_set['id']}/")
    queued["latest_job"] |= {"state": "queued", "finished_at": None}
    guest.route(f"**/page-sets/{sample_set['id']}/", lambda route: route.fulfill(json=queued))
    guest.reload()
    expect(guest.get_by_role("progressbar", name=queued["latest_job"]["title"])).to_be_visible()
    expect(guest.get_by_role("button", name="Cancel")).to_have_count(0)
    guest.get_by_role("link", name="Sample bookshop").click()
    tabs = guest.get_by_role("navigation", name="Project").get_by_role("link")
    expect(tabs).to_have_text(["Sites", "Table", "Health", "Delivery", "Members", "Activity"])

    tab.get_by_role("link", name="Activity").click()
    expect(tab.get_by_text("Joined as viewer")).to_be_visible()


def test_a_token_opens_the_api_that_the_reference_describes(
    tab, new_tab, studio_server, check_accessibility
):
    tab.goto("/account/")
    press(tab, "New token")
    tab.get_by_role("textbox", name="Name").fill("nightly")
    press(tab, "Create")
    token = tab.get_by_role("textbox", name="Your new token").input_value()
    script = new_tab(studio_server).request
    assert script.get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"}).ok

    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto("/api-docs/")
    tab.get_by_text("page-sets/{id}/draft/picks/").click()
    expect(tab.get_by_text("A value that belongs to the field.")).to_be_visible()
    assert all(url.startswith(studio_server.url) for url in asked)
    check_accessibility(tab)
