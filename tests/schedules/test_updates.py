from datetime import timedelta

import pytest
from django.utils import timezone

from studio.changes import joins
from studio.projects.models import Field
from studio.schedules import lifetimes, scheduling
from studio.schedules.models import Schedule, Update
from studio.team import deletion
from tests.shop import Answer, redirect

pytestmark = pytest.mark.stack


def kinds(messages):
    return sorted((c["change"], c["key"]) for message in messages for c in message["changes"])


def test_missed_times_make_one_update(api, home, page_set, project):
    other = project.page_sets.create(name="Other")
    body = {"when": "hourly", "time_zone": "Asia/Kolkata", "page_sets": [page_set.pk]}
    made = api.post(f"{home}/schedules/", expect=201, **body)
    assert made["next_at"].endswith(":30:00Z")
    scheduling.start_due()
    assert not Update.objects.exists()

    Schedule.objects.update(next_at=timezone.now() - timedelta(days=3))
    scheduling.start_due()
    assert [each.page_set for each in Update.objects.all()] == [page_set]
    Update.objects.all().delete()
    scheduling.start_due()
    assert not Update.objects.exists()

    path = f"schedules/{made['id']}/"
    assert api.patch(path, is_paused=True)["next_at"] is None
    assert api.patch(path, when="daily")["is_paused"]
    page_set.delete()  # A schedule that has lost its sites does not become one for all.
    api.patch(path, is_paused=False)
    Schedule.objects.update(next_at=timezone.now())
    scheduling.start_due()
    assert not other.updates.exists()
    assert "no page set 0" in api.patch(path, expect=400, page_sets=[0])["detail"]


def test_a_site_without_a_version_is_skipped_and_a_waiting_update_can_be_cancelled(
    api, home, page_set, settle
):
    [site] = api.post(f"{home}/updates/")["sites"]
    assert api.post(f"updates/{site['latest']['id']}/cancel/")["state"] == "cancelled"
    api.post(f"updates/{site['latest']['id']}/accept/", expect=409)
    api.post(f"{home}/updates/")
    api.post(f"{home}/updates/")
    settle()
    assert [each["state"] for each in api.all(f"{home}/updates/")] == ["skipped", "cancelled"]


def test_drift_is_held_back_and_told_once_until_it_is_repaired(
    api, home, page_set, site, update, add, receiver, settle
):
    add("webhook", url=receiver.hook("/data"))
    add("webhook_alert", url=receiver.hook("/chat"), events=["drift", "failure"])
    address = add("address")[1]["address"]
    assert update()["state"] == "delivered"
    assert len(kinds(receiver.take("/data"))) == 18
    good = api.client.get(address).getvalue()

    site.redesign()
    site.items["KP-4101"].price = "1.00"
    assert [update()["state"] for _ in range(2)] == ["held", "held"]
    assert receiver.take("/data") == []
    stale = api.client.get(address)
    assert (stale.getvalue(), stale["Studio-Stale-Sites"]) == (good, str(page_set.pk))
    [alert] = receiver.take("/chat")
    run = page_set.runs.get(number=2)
    assert alert["link"].endswith(f"/{home}/sets/{page_set.pk}/repair/?run={run.pk}")

    api.run_job(f"page-sets/{page_set.pk}/repair/")
    api.post(f"page-sets/{page_set.pk}/repair/approve/", keep_old=True)
    settle()
    assert kinds(receiver.take("/data")) == [("changed", "KP-4101")]
    assert "Studio-Stale-Sites" not in api.client.get(address)
    assert receiver.take("/chat") == []


@pytest.mark.parametrize("site", [3], indirect=True)
def test_a_doubt_is_marked_and_a_site_of_one_page_is_not_stale_in_silence(
    site, update, add, receiver
):
    add("webhook", url=receiver.hook("/data"))
    add("webhook_alert", url=receiver.hook("/chat"), events=["drift"])
    update()
    receiver.take("/data")
    for price, doubts in ((" on request", ["price"]), ("7.00", [])):
        site.items["KP-4100"].price = price
        assert update()["state"] == "delivered"
        [[sent]] = [each["changes"] for each in receiver.take("/data")]
        assert (sent["change"], sent["key"], sent["doubts"]) == ("marked", "KP-4100", doubts)
        assert sent["record"]["price"] == ["$7.00"]
    [alert] = receiver.take("/chat")
    assert "/repair/" in alert["link"]


def test_an_accepted_run_is_delivered_and_the_next_is_held_again(
    api, home, site, update, add, receiver, settle
):
    add("webhook", url=receiver.hook("/data"))
    update()
    receiver.take("/data")
    for item in site.items.values():
        item.name = "Sale"
    held = update()
    assert (held["state"], receiver.take("/data")) == ("held", [])
    api.post(f"updates/{held['id']}/accept/")
    settle()
    assert api.get(f"updates/{held['id']}/")["state"] == "delivered"
    assert kinds(receiver.take("/data")) == [("changed", sku) for sku in site.items]
    again = update()
    api.post(f"runs/{again['runs'][0]['id']}/accept/")  # As on the run's own screen.
    settle()
    assert [each["state"] for each in api.all(f"{home}/updates/")[:2]] == ["delivered", "held"]


def test_failures_and_changes_are_told_once(api, home, site, update, add, mailoutbox, settings):
    settings.MAIL_URL = "smtp://127.0.0.1"
    price = api.all(f"{home}/fields/")[-1]
    events = {"events": ["failure", "changed"], "field_keys": [str(price["id"])]}
    add("mail_alert", recipients=["team@example.com"], **events)
    update()

    site.answers["/shop?page=2"] = Answer(403)
    site.items["KP-4100"].price = "1.00"
    site.items["KP-4101"].name = "Otter Lantern"
    assert [update()["message"] for _ in range(2)] == ["2 changed.", "No changes."]
    failure, change = mailoutbox
    assert "/shop?page=2" in failure.body
    assert change.subject == "Books: 1 changed in Shop"
    assert "KP-4100: price $7.00 → $1.00" in change.body

    site.answers["/robots.txt"] = Answer(body=b"User-agent: *\nDisallow: /")
    assert [update()["state"] for _ in range(2)] == ["failed", "failed"]
    site.answers.clear()
    update()
    site.answers["/robots.txt"] = Answer(body=b"User-agent: *\nDisallow: /")
    update()
    assert [each.subject for each in mailoutbox[2:]] == ["Books: Shop could not be fetched"] * 2


def test_a_run_by_hand_and_a_new_key_are_delivered(
    api, home, page_set, site, add, receiver, settle
):
    add("webhook", url=receiver.hook("/data"))
    api.post(f"page-sets/{page_set.pk}/runs/")
    settle()
    assert kinds(receiver.take("/data")) == [("new", sku) for sku in site.items]
    api.put(f"{home}/key/", fields=["name"])
    api.post(f"{home}/updates/")
    settle()
    [whole] = receiver.take("/data")
    assert (whole["type"], whole["changes"][0]["key"]) == ("table", "Amber Kettle")
    api.patch(f"fields/{api.all(f'{home}/fields/')[1]['id']}/", name="code")
    api.post(f"{home}/updates/")
    settle()
    [renamed] = receiver.take("/data")
    assert (renamed["type"], renamed["changes"][0]["record"]["code"]) == ("table", ["KP-4100"])


def test_a_lost_key_fails_the_update_and_delivers_nothing(
    api, home, page_set, site, update, add, receiver
):
    add("webhook", url=receiver.hook("/data"))
    add("webhook_alert", url=receiver.hook("/chat"), events=["failure"])
    update()
    receiver.take("/data")
    path, sku = f"page-sets/{page_set.pk}", api.all(f"{home}/fields/")[1]
    labels = api.get(f"{path}/draft/")["labels"]
    site.items["KP-4100"].price = "1.00"
    for groups, state in (([], "failed"), (labels["sku"], "delivered")):
        api.patch(f"{path}/draft/", labels=labels | {"sku": groups})
        api.post(f"{path}/versions/", accept_worse=True)
        assert update()["state"] == state
    assert kinds(receiver.take("/data")) == [("changed", "KP-4100")]

    assert "the project's key" in deletion.of_field(Field.objects.get(pk=sku["id"]))[-1]
    api.delete(f"fields/{sku['id']}/")
    assert (update()["state"], receiver.take("/data")) == ("failed", [])
    unread, deleted = receiver.take("/chat")
    assert "no longer read" in unread["text"]
    assert "was deleted" in deleted["text"]


def test_a_robot_test_on_one_page_is_told_once(site, update, add, receiver):
    add("webhook_alert", url=receiver.hook("/chat"), events=["failure"])
    site.answers["/shop?page=2"] = Answer(body=b"<!doctype html><h1>Are you a robot?</h1>")
    assert [update()["state"] for _ in range(2)] == ["delivered"] * 2
    [alert] = receiver.take("/chat")
    assert "/shop?page=2 was rejected" in alert["text"]


def test_a_hole_in_a_list_is_believed_only_the_second_time(site, update):
    update()
    site.answers["/shop?page=3"] = redirect("/shop")
    assert update()["message"] == "No changes."
    site.answers.clear()
    assert update()["message"] == "No changes."
    site.answers["/shop?page=3"] = redirect("/shop")
    assert [update()["message"] for _ in range(2)] == ["No changes.", "3 gone."]


def test_each_source_of_a_site_is_fetched(api, project, page_set, site, update):
    details = project.page_sets.create(name="Details")
    api.put(f"page-sets/{details.pk}/source/", addresses=[site.address(site.items["KP-4100"])])
    joins.join(page_set, project.fields.first(), details, None)
    ended = update()
    assert (ended["state"], details.pages.count()) == ("delivered", 1)
    assert "Details has no version yet, so its fields are left out." in ended["warnings"]


def test_lifetimes_spare_what_is_newest_annotated_or_learnt_from(
    api, home, page_set, site, update, monkeypatch
):
    for price in ("1.00", "2.00", "3.00"):
        site.items["KP-4100"].price = price
        update()
    first, annotated, plain, newest = page_set.captures.filter(name=site.url).order_by("pk")
    api.put(f"pages/{annotated.pk}/annotation/", records=[])
    later = timezone.now() + timedelta(days=8)
    monkeypatch.setattr(timezone, "now", lambda: later)

    def left():
        lifetimes.delete_expired()
        return set(page_set.captures.filter(name=site.url)), page_set.runs.count()

    assert left() == ({first, annotated, plain, newest}, 3)
    api.put(f"{home}/lifetimes/", capture_days=9, run_days=9)
    assert left() == ({first, annotated, plain, newest}, 3)
    api.put(f"{home}/lifetimes/", capture_days=7, run_days=7)
    assert left() == ({first, annotated, newest}, 1)
    assert update()["message"] == "No changes."
