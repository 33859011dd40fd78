"""A moment without network keeps the screen and the unsaved edit."""

from playwright.sync_api import expect

from tests.browser.workspace import call_api, new_page_set, press

AWAY = "No connection to the studio."


def begin_a_page_set(tab):
    project = new_page_set(tab)["project"]
    tab.goto(f"/projects/{project}/")
    press(tab, "New page set")
    tab.get_by_role("textbox", name="Name").fill("Typed before")
    return lambda: [
        each["name"] for each in call_api(tab, "GET", f"projects/{project}/page-sets/")["results"]
    ]


def test_a_change_waits_for_the_network(tab, check_accessibility):
    names = begin_a_page_set(tab)
    tab.context.set_offline(True)
    tab.keyboard.press("Enter")
    expect(tab.get_by_text(AWAY)).to_be_visible()
    expect(tab.get_by_role("textbox", name="Name")).to_have_value("Typed before")
    check_accessibility(tab)

    tab.context.set_offline(False)
    expect(tab.get_by_role("link", name="Typed before")).to_be_visible()
    expect(tab.get_by_text(AWAY)).to_be_hidden()
    assert names().count("Typed before") == 1


def test_a_change_whose_answer_was_lost_is_made_once(tab):
    names = begin_a_page_set(tab)
    made = []

    def lose_the_answer(route):
        made.append(route.fetch().status)
        route.abort()

    tab.route("**/page-sets/", lose_the_answer, times=1)
    # The list may show the set before the request is repeated, so wait for the repeat's answer.
    with tab.expect_response(lambda response: response.request.method == "POST") as repeat:
        tab.keyboard.press("Enter")
    expect(tab.get_by_role("link", name="Typed before")).to_be_visible()
    assert (made, repeat.value.status, names().count("Typed before")) == ([201], 201, 1)
