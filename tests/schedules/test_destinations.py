import io
import json
import os
import zipfile
from datetime import timedelta

import pandas
import pytest
import sqlalchemy
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from rest_framework.test import APIClient
from standardwebhooks import Webhook

from studio.schedules import outbox, sending
from studio.schedules.models import Delivery
from tests import databases, stack
from tests.shop import Answer

pytestmark = pytest.mark.stack


def test_a_webhook_is_signed_retried_in_order_and_logged(
    api, site, update, add, receiver, settle, monkeypatch
):
    monkeypatch.setattr(outbox, "MESSAGE_BYTES", 3000)
    path, saved = add("webhook", url=receiver.hook("/data"))
    add("webhook_alert", url=receiver.hook("/chat"), events=["failure"])
    update()
    parts = [Webhook(saved["secret"]).verify(r.body, dict(r.headers)) for r in receiver.requests]
    assert [(each["part"], each["is_last"]) for each in parts] == [(1, False), (2, True)]
    receiver.take("/data")

    receiver.answers["/data"] = Answer(503, {"Retry-After": "600"})
    for price in ("1.00", "2.00"):
        site.items["KP-4100"].price = price
        update()
    second, first, *_ = api.all(f"{path}/deliveries/")
    assert (first["state"], len(first["tries"]), second["state"]) == ("retrying", 1, "waiting")
    assert Delivery.objects.get(pk=first["id"]).due_at > timezone.now() + timedelta(seconds=590)
    while Delivery.objects.exclude(due_at=None).update(due_at=timezone.now()):
        settle()
    failed = api.all(f"{path}/deliveries/")[1]
    assert (failed["state"], len(failed["tries"])) == ("failed", len(sending.PAUSES) + 1)
    assert failed["tries"][0]["outcome"].endswith("answered 503.")
    assert len({r.headers["webhook-id"] for r in receiver.requests if r.path == "/data"}) == 1
    assert len(receiver.take("/chat")) == 1

    receiver.hook("/data")
    api.post(f"{path}/retry/")
    settle()
    changes = [message["changes"][0] for message in receiver.take("/data")]
    assert [(each["old"], each["record"]["price"]) for each in changes] == [
        ({"price": ["$7.00"]}, ["$1.00"]),
        ({"price": ["$1.00"]}, ["$2.00"]),
    ]


def test_a_webhook_needs_the_operator_to_reach_a_private_address(
    api, page_set, add, receiver, settle, monkeypatch
):
    monkeypatch.delenv("STUDIO_ALLOW_PRIVATE")
    path, _ = add("webhook_alert", url=receiver.hook("/chat"), events=["drift"])
    api.post(f"{path}/deliveries/")
    settle()
    assert "STUDIO_ALLOW_PRIVATE" in api.all(f"{path}/deliveries/")[0]["tries"][0]["outcome"]
    assert receiver.requests == []


@pytest.fixture
def query(tmp_path, monkeypatch):
    """Allows the database `warehouse`, and runs SQL in it: PostgreSQL under tests.stack."""
    url = f"sqlite:///{tmp_path}/warehouse.db"
    if stack.POSTGRESQL in os.environ:
        url = databases.new_postgresql(migrated=False)
    monkeypatch.setenv("STUDIO_DELIVER_TO_WAREHOUSE", url)
    url = url.replace("postgres:", "postgresql+psycopg:")
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)

    def query(statement):
        with engine.begin() as connection:
            result = connection.execute(sqlalchemy.text(statement))
            return result.mappings().all() if result.returns_rows else None

    return query


def test_a_database_table_follows_the_site(api, home, site, update, add, query, settle):
    path, _ = add("database", database="warehouse", table="goods")

    def written():
        update()
        return api.all(f"{path}/deliveries/")[0]["tries"][-1]["outcome"]

    def row(key):
        return query(f"SELECT * FROM goods WHERE _key = '{key}'")[0]

    assert written() == "Wrote 18 rows to goods."
    query("ALTER TABLE goods ADD COLUMN note TEXT")
    query("UPDATE goods SET note = 'mine'")
    site.items["KP-4100"].price = "1.50"
    site.drop("KP-4117")
    added = site.add("'); DROP TABLE goods; --")
    assert written() == "Wrote 3 rows to goods."
    assert [row("KP-4100")[each] for each in ("price", "note", "_doubts")] == [1.5, "mine", None]
    assert row("KP-4117")["_gone_at"]
    assert row(added.sku)["name"] == added.name
    assert written() == "It was up to date."

    site.items["KP-4100"].price = " on request"
    update()
    assert (row("KP-4100")["price"], row("KP-4100")["_doubts"]) == (1.5, "price")

    odd = 'it\'s 100% "odd" :x %(y)s?'
    api.patch(f"fields/{api.all(f'{home}/fields/')[0]['id']}/", name=odd)
    update()
    assert (row("KP-4101")["name"], row("KP-4101")[odd]) == (None, "Slate Lantern")
    query("DROP TABLE goods")
    assert written() == "Wrote 18 rows to goods."


def test_only_the_operator_allows_a_database(api, home, add, query, settle, tmp_path):
    def refusal(**settings):
        return api.post(f"{home}/destinations/", expect=400, kind="database", **settings)["detail"]

    assert api.get(f"{home}/delivery/")["databases"] == ["warehouse"]
    assert "No database is allowed" in refusal(database=f"sqlite:///{tmp_path}/x", table="a")
    assert "small letters" in refusal(database="warehouse", table="a; b")
    query("CREATE TABLE orders (id INTEGER)")
    path, _ = add("database", database="warehouse", table="orders")
    assert "already" in refusal(database="warehouse", table="orders")
    settle()
    assert "left alone" in api.all(f"{path}/deliveries/")[0]["tries"][0]["outcome"]
    query("INSERT INTO orders VALUES (1)")
    assert query("SELECT * FROM orders") == [{"id": 1}]


def test_a_stable_address_has_a_token_that_reads_only_it(api, site, update, add):
    path, saved = add("address")
    address, stranger = saved["address"], APIClient()
    site.items["KP-4100"].price = " on request"
    update()

    def table(kind, read):
        return read(io.BytesIO(stranger.get(address.replace(".csv", kind)).getvalue()))

    for frame in (table(".csv", pandas.read_csv), table(".xlsx", _read_xlsx)):
        assert list(frame["_key"]) == list(site.items)
        assert list(frame["_doubts"].dropna()) == ["price"]
    assert len(table(".jsonl", list)) == 18

    bare, bearer = address.split("?")[0], {"Authorization": f"Bearer {saved['secret']}"}
    assert stranger.get(bare, headers=bearer).status_code == 200
    assert stranger.get("/api/v1/projects/", headers=bearer).status_code == 401
    assert stranger.post(address).status_code == 405
    assert stranger.get(f"{address}&delimiter=x").status_code == 400
    assert api.client.get(bare).status_code == 404
    renewed = api.post(f"{path}/secret/")["address"]
    assert [stranger.get(each).status_code for each in (address, renewed)] == [404, 200]
    api.patch(f"{path}/", is_paused=True)
    assert stranger.get(renewed).status_code == 404


def test_a_stable_address_is_never_empty_by_mistake(api, home, site, update, add, settle):
    address = add("address")[1]["address"]
    update()
    api.put(f"{home}/key/", fields=["name"])
    assert APIClient().get(address).status_code == 503
    settle()
    api.put(f"{home}/key/", fields=[])
    site.redesign()
    assert update()["state"] == "held"
    assert list(pandas.read_csv(io.BytesIO(APIClient().get(address).getvalue()))["sku"]) == [
        *site.items
    ]


def test_a_whole_table_that_is_empty_is_sent_too(api, home, update, add, receiver):
    api.post(f"{home}/fields/", name="isbn")
    api.put(f"{home}/key/", fields=["isbn"])
    add("webhook", url=receiver.hook("/data"))
    update()
    [whole] = receiver.take("/data")
    assert (whole["type"], whole["changes"], whole["is_last"]) == ("table", [], True)


def _read_xlsx(file):
    return pandas.read_excel(file, engine="calamine")


def test_secrets_are_shown_once_and_do_not_travel(
    api, home, page_set, add, receiver, settle, caplog
):
    receiver.answers["/sesame"] = Answer(raw=True, body=b"no HTTP")
    hook, saved = add("webhook_alert", url=f"{receiver.origin}/sesame", events=["drift"])
    secrets = ["sesame", saved["secret"], add("address")[1]["secret"]]
    api.post(f"{home}/schedules/", when="daily")
    api.post(f"{hook}/deliveries/")
    settle()
    assert api.all(f"{hook}/deliveries/")[0]["state"] == "retrying"

    archive = api.get(f"{home}/archive.zip")
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        seen = [files.read(name).decode() for name in files.namelist()]
    lists = [f"{home}/destinations/", f"{home}/activity/", f"{home}/jobs/", f"{hook}/deliveries/"]
    seen += [json.dumps(api.get(each)) for each in lists]
    seen += [json.dumps(api.patch(f"{hook}/", name="Chat")), caplog.text]
    assert [secret for secret in secrets if secret in "".join(seen)] == []

    body = {"file": SimpleUploadedFile("project.zip", archive)}
    copy = f"projects/{api.call('post', 'projects/import/', body, 201, 'multipart')['id']}"
    hook, address = api.all(f"{copy}/destinations/")
    assert all(each["is_paused"] for each in (hook, address, *api.all(f"{copy}/schedules/")))
    assert "url" in api.patch(f"destinations/{hook['id']}/", expect=400, is_paused=False)["detail"]
    resumed = api.patch(f"destinations/{address['id']}/", is_paused=False)
    assert APIClient().get(resumed["address"]).status_code == 200
