"""From one pasted address to a table that keeps itself up to date, through a redesign."""

import csv
import io
import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.browser.mouse import click_span, name_the_pick
from tests.browser.workspace import call_api, press, sign_up, switch_to, visit
from tests.processes import wait_for
from tests.schedules.mailbox import Mailbox
from tests.server_process import Server
from tests.shop import Answer, Shop

COLUMNS = ("name", "price", "maker", "weight")
DOUBTED = "SELECT _key FROM goods WHERE _doubts IS NOT NULL"
REPRICED = "SELECT _key FROM goods WHERE price = 9.99"


def sql(path, statement):
    with closing(sqlite3.connect(path, timeout=20)) as database, database:
        return database.execute(statement).fetchall()


def label_and_publish(tab, page_set, values):
    path = f"page-sets/{page_set['id']}"
    wait_for(lambda: call_api(tab, "GET", f"{path}/")["has_draft"])
    page = call_api(tab, "GET", f"{path}/pages/")["results"][0]
    source = call_api(tab, "GET", f"pages/{page['id']}/source/")["source"]
    visit(tab, page_set, "label")
    for field, text in values.items():
        start = source.index(f">{text}<") + 1
        click_span(tab, (start, start + len(text)))
        name_the_pick(tab, field)
        expect(tab.get_by_role("columnheader", name=field)).to_be_visible()
    switch_to(tab, "Versions")
    press(tab, "Publish the draft")
    press(tab, "Publish")
    expect(tab.get_by_text("The draft is the same as version 1.")).to_be_visible()


def make_the_table(tab, shop):
    press(tab, "Paste an address")
    tab.get_by_label("Addresses").fill(shop.url)
    tab.keyboard.press("Enter")
    tab.get_by_role("table", name="Links").get_by_role("button", name="Follow").first.click()
    press(tab, "Follow and fetch")
    expect(tab.get_by_text("Fetched 15 pages")).to_be_visible()

    project = re.search(r"/projects/\d+", tab.url)[0]
    lists, details = call_api(tab, "GET", f"{project[1:]}/page-sets/")["results"]
    item = shop.items["KP-4100"]
    label_and_publish(tab, lists, {"name": item.name, "sku": item.sku, "price": f"${item.price}"})
    label_and_publish(tab, details, {"maker": item.maker, "weight": item.weight})
    tab.goto(f"{project}/delivery/")
    press(tab, "Update now")
    expect(tab.get_by_text("No key, so only")).to_be_visible()
    tab.goto(f"{project}/table/")
    press(tab, "Use sku as the key")
    expect(tab.get_by_role("status").filter(has_text="12 records")).to_contain_text("12 new")
    expect(tab.get_by_role("row", name=item.sku)).to_contain_text(item.maker)
    return f"{project}/delivery/"


def add(tab, what, kind, **inputs):
    press(tab, f"Add {what}")
    if kind:
        press(tab.get_by_role("dialog"), kind)
    for label, text in inputs.items():
        tab.get_by_role("dialog").get_by_label(label, exact=True).fill(text)
    press(tab, "Save")
    expect(tab.get_by_role("dialog")).to_have_count(0)


def repair(tab):
    press(tab, "Propose a repair")
    press(tab, "Approve")
    press(tab, "Publish")
    expect(tab.get_by_text("Version 2 on")).to_be_visible()


def test_a_shop_is_followed_through_changes_and_a_redesign(new_tab, tmp_path, check_accessibility):
    warehouse = tmp_path / "warehouse.db"
    with Shop() as shop, Shop() as receiver, Mailbox() as mailbox:
        receiver.answers["/hook"] = Answer(204)
        allowed = {"STUDIO_DELIVER_TO_WAREHOUSE": f"sqlite:///{warehouse}"}
        server = Server(tmp_path, sqlite=True, STUDIO_MAIL_URL=mailbox.url, **allowed)

        def delivered():
            """What the webhook has been sent since it was last asked."""
            sent, receiver.requests = receiver.requests, []
            messages = (Webhook(secret).verify(each.body, dict(each.headers)) for each in sent)
            return sorted((c["change"], c["key"]) for each in messages for c in each["changes"])

        def settled(state):
            def is_done():
                [site] = call_api(tab, "GET", delivery[1:])["sites"]
                places = call_api(tab, "GET", delivery[1:].replace("delivery", "destinations"))
                sent = (each["delivery"] for each in places["results"])
                return site["latest"]["state"] == state and all(
                    each["sent_at"] for each in sent if each
                )

            wait_for(is_done)

        def next_morning(state):
            studio = server.data / "studio.db"
            sql(studio, "UPDATE schedules_schedule SET next_at = datetime('now')")
            due = "SELECT 1 FROM schedules_schedule WHERE next_at <= datetime('now')"
            wait_for(lambda: not sql(studio, due))
            settled(state)

        def stored():
            """The table as the database has it, which the stable address must agree with."""
            living = f"SELECT _key, {', '.join(COLUMNS)} FROM goods WHERE _gone_at IS NULL"
            rows = {key: values for key, *values in sql(warehouse, living)}
            text = stranger.request.get(address).body().decode("utf-8-sig")
            assert {
                row["_key"]: [
                    row["name"],
                    float(row["price"].split()[0]),
                    row["maker"],
                    row["weight"],
                ]
                for row in csv.DictReader(io.StringIO(text))
            } == rows
            return rows

        def on_sale():
            return {i.sku: [i.name, float(i.price), i.maker, i.weight] for i in shop.items.values()}

        with server:
            tab, stranger = new_tab(server), new_tab(server)
            sign_up(tab, server)
            delivery = make_the_table(tab, shop)
            tab.goto(delivery)
            add(tab, "a schedule", None, When="every morning")
            add(tab, "a destination", "Stable address")
            address = tab.get_by_role("textbox", name="Stable address").input_value()
            add(tab, "a destination", "Webhook", Address=f"{receiver.origin}/hook")
            secret = tab.get_by_role("textbox", name="Signing secret").input_value()
            # Else the first delivery may come after the table's own, and find it up to date.
            wait_for(lambda: receiver.requests)
            add(tab, "a destination", "Database table", Table="goods")
            add(tab, "an alert", "Mail", Recipients="team@example.com")
            expect(tab.get_by_text("Wrote 12 rows to goods.")).to_be_visible()
            settled("delivered")
            assert delivered() == [("new", sku) for sku in shop.items]
            assert stored() == on_sale()

            dearer = ["KP-4101", "KP-4106", "KP-4111"]
            for sku in dearer:
                shop.items[sku].price = f"1{shop.items[sku].price}"
            added, dropped = shop.add("Otter Lantern"), shop.drop("KP-4102")
            next_morning("delivered")
            five = [
                *(("changed", sku) for sku in dearer),
                ("gone", dropped.sku),
                ("new", added.sku),
            ]
            assert delivered() == five
            expect(tab.get_by_text("Wrote 5 rows to goods.")).to_be_visible()
            assert (before := stored()) == on_sale()
            assert mailbox.mails == []

            shop.redesign()
            shop.items["KP-4104"].price = "9.99"
            next_morning("held")
            assert (delivered(), stored()) == ([], before)
            expect(tab.get_by_text("Held back", exact=True)).to_be_visible()
            check_accessibility(tab)
            [mail] = mailbox.mails
            links = re.findall(r"Repair it: (\S+)", mail.get_content())
            assert len(links) == 2  # The list's, and the detail pages'.

            for link in links:
                tab.goto(link)
                repair(tab)
            # The first repair's update may be delivered before the second's has begun.
            wait_for(lambda: not sql(warehouse, DOUBTED) and sql(warehouse, REPRICED))
            settled("delivered")
            # Between the two repairs, the detail pages' fields may have been marked as doubted.
            assert [each for each in delivered() if each[0] != "marked"] == [("changed", "KP-4104")]
            assert sql(warehouse, DOUBTED) == []
            assert stored() == on_sale()
            assert mailbox.mails == [mail]
    assert "Traceback" not in server.output
