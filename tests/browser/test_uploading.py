"""Pages in, through the screens."""

import random

from playwright.sync_api import expect

from tests.api_client import zipped
from tests.browser.workspace import call_api, choose_files, new_page_set, press, visit
from tests.pagesets.sites import MIXED, SHELL, SHOP, WEATHER, forecast
from tests.processes import wait_for

PARTS = "**/uploads/*/parts/"


def drop(tab, *paths):
    """Drops files and folders from the desktop, as the browser's own input does."""
    expect(tab.get_by_role("button", name="Choose files")).to_be_visible()
    devtools = tab.context.new_cdp_session(tab)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}

    def send(kind):
        devtools.send("Input.dispatchDragEvent", {"type": kind, "x": 700, "y": 20, "data": data})

    send("dragEnter")
    send("dragOver")
    expect(tab.locator(".drop-zone.over")).to_be_visible()
    send("drop")


def write(folder, files):
    for name, raw in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(raw)
    return folder


def listed(tab):
    return tab.get_by_role("table", name="Pages").get_by_role("link")


def pages_screen(tab):
    page_set = new_page_set(tab)
    visit(tab, page_set, "pages")
    return page_set


def test_a_dropped_folder_keeps_its_paths_and_leaves_out_junk(tab, tmp_path, check_accessibility):
    # A browser lists a folder a hundred entries at a time.
    pages = {f"all/{n}.html": forecast(f"Town {n}").encode() for n in range(120)}
    junk = {"all/0_files/frame.html": b"<p>Advert", ".DS_Store": b"\0", "broken.zip": b"PK\3\4"}
    pages_screen(tab)
    drop(tab, write(tmp_path / "saved", pages | junk))
    expect(tab.get_by_text("Added 120 pages.")).to_be_visible()
    expect(tab.get_by_text("1 file could not be read")).to_be_visible()
    expect(tab.get_by_text("2 files skipped")).to_be_visible()
    expect(listed(tab).first).to_have_text("all/0.html")
    expect(tab.get_by_role("region", name="Batches")).to_contain_text("saved")
    check_accessibility(tab)


def test_two_dropped_folders_and_a_file_with_one_name_all_survive(tab, tmp_path):
    write(tmp_path, dict(zip(["a/1.html", "b/1.html", "1.html"], WEATHER.values(), strict=False)))
    pages_screen(tab)
    drop(tab, tmp_path / "a", tmp_path / "b", tmp_path / "1.html")
    expect(listed(tab)).to_have_text(["1.html", "a/1.html", "b/1.html"])


def test_a_large_upload_goes_on_from_the_part_that_failed(tab, tmp_path, check_accessibility):
    filler = {"photo.jpg": random.Random(1).randbytes(9 * 2**20)}
    write(tmp_path, {"shop.zip": zipped(filler | SHOP)})
    pages_screen(tab)
    tries = []

    def lose_the_second_part(route):
        tries.append(route)
        route.abort() if 1 < len(tries) <= 5 else route.continue_()

    tab.route(PARTS, lose_the_second_part)
    drop(tab, tmp_path / "shop.zip")
    expect(tab.get_by_role("alert")).to_contain_text("Sending stopped.")
    check_accessibility(tab)
    press(tab, "Go on sending")
    expect(tab.get_by_text(f"Added {len(SHOP)} pages.")).to_be_visible()
    assert len(tries) == 6


def test_an_upload_can_be_cancelled_while_it_is_sent(tab):
    page_set = pages_screen(tab)
    held = []
    tab.route(PARTS, lambda route: held.append(route))
    choose_files(tab, "Choose files", {"shop.zip": zipped(SHOP)})
    wait_for(lambda: tab.wait_for_timeout(0) or held)  # Handlers run only within a call.
    press(tab, "Cancel")
    expect(tab.get_by_text("The upload was cancelled.")).to_be_visible()
    with tab.expect_response(lambda answer: answer.status == 409):
        held[0].continue_()
    assert call_api(tab, "GET", f"page-sets/{page_set['id']}/")["page_count"] == 0


def test_a_mixed_upload_waits_until_its_split_is_confirmed(tab, check_accessibility):
    project = call_api(tab, "POST", "projects/", {"name": "Mixed"})
    tab.goto(f"/projects/{project['id']}/")
    choose_files(tab, "Choose files", {"crawl.zip": zipped(MIXED)})
    expect(tab.get_by_text(f"crawl.zip: {len(MIXED)} pages for 2 page sets")).to_be_visible()
    tab.reload()

    weather = tab.get_by_role("group", name="Weather")
    expect(weather.get_by_role("listitem").first).to_contain_text("Zürich | Weather")
    press(weather, "Show the next page")
    expect(weather.frame_locator("iframe").get_by_role("heading")).to_have_text("Málaga")
    expect(tab.get_by_role("group", name="Script shells")).to_contain_text("drawn by scripts")
    check_accessibility(tab)
    tab.get_by_label("Name of the new page set").first.fill("Shop")
    strays = tab.get_by_role("group", name="Other pages")
    strays.get_by_label("Goes to").select_option("A new page set")
    strays.get_by_role("textbox").fill("weather")
    expect(tab.get_by_text("1 page left out")).to_be_visible()
    tab.keyboard.press("Enter")

    expect(tab.get_by_text(f"{len(SHOP)} pages to Shop")).to_be_visible()
    tab.get_by_role("status").get_by_role("link", name="Weather").click()
    expect(listed(tab)).to_have_text(["gone.html", *WEATHER])


def test_the_largest_pile_fills_the_empty_set_that_it_was_sent_to(tab):
    pages_screen(tab)
    choose_files(tab, "Choose files", {"crawl.zip": zipped(SHOP | WEATHER)})
    press(tab, f"Add {len(SHOP | WEATHER)} pages")
    expect(listed(tab)).to_have_text(list(SHOP))


def test_batches_narrow_the_list_and_shells_come_with_advice(tab, check_accessibility):
    pages_screen(tab)
    choose_files(tab, "Choose files", {"weather.zip": zipped(WEATHER | {"app.html": SHELL})})
    expect(tab.get_by_text("This set has 1 empty script shell.")).to_be_visible()
    choose_files(tab, "Choose files", {"rye.html": forecast("Rye").encode()})
    batches = tab.get_by_role("region", name="Batches")
    press(batches, "rye.html")
    expect(listed(tab)).to_have_text(["rye.html"])
    check_accessibility(tab)
    press(batches, "Delete the batch rye.html")
    expect(tab.get_by_role("dialog").get_by_role("listitem")).to_have_text(["1 page"])
    press(tab.get_by_role("dialog"), "Delete")
    expect(listed(tab)).to_have_text(["app.html", *WEATHER])

    press(tab, "List them")
    press(tab, "Delete 1 listed page")
    press(tab.get_by_role("dialog"), "Delete")
    expect(listed(tab)).to_have_text(list(WEATHER))
    expect(tab.get_by_text("empty script shell")).to_have_count(0)


def test_a_wrong_encoding_is_overridden_after_a_preview(tab, check_accessibility):
    files = {"1.html": forecast("Bern").encode(), "2.html": forecast("Омск").encode("cp1251")}
    page_set = pages_screen(tab)
    choose_files(tab, "Choose files", files)
    tab.get_by_label("Tick 2.html").check()
    press(tab, "Change the encoding")
    heading = tab.frame_locator("dialog iframe").get_by_role("heading")
    expect(heading).to_contain_text("�")
    tab.get_by_role("combobox", name="Encoding").select_option("windows-1251")
    expect(heading).to_have_text("Омск")
    check_accessibility(tab)
    press(tab, "Use this encoding")
    expect(tab.get_by_role("row", name="2.html")).to_contain_text("windows-1251")
    pages = call_api(tab, "GET", f"page-sets/{page_set['id']}/pages/")["results"]
    assert [page["encoding"] for page in pages] == ["", "windows-1251"]
