"""The rule as a pure function, and connecting with a stand-in resolver and socket."""

import socket
from ipaddress import ip_network
from types import SimpleNamespace

import pytest

from studio import net
from studio.engine import StudioError
from studio.net import guard

PUBLIC = "93.184.215.14"
PRIVATE = """
    127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.192
    198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1
    fec0::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:100.64.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1
    2002:a00:1:: 2001:0:4136:e378:8000:63bf:3fff:fdd2 2001:db8::1
"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_a_private_address_is_refused(address):
    assert not guard.is_allowed(address)
    assert guard.is_allowed(address, guard.EVERYWHERE)


@pytest.mark.parametrize(
    "address", [PUBLIC, "2606:2800::1", f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"]
)
def test_a_public_address_is_allowed(address):
    assert guard.is_allowed(address)


def test_the_operator_allows_networks(monkeypatch):
    monkeypatch.setenv(guard.SETTING, "10.0.0.0/8, ::1")
    allowed = guard.allowed_networks()
    assert allowed == [ip_network("10.0.0.0/8"), ip_network("::1")]
    assert guard.is_allowed("::ffff:10.2.3.4", allowed)
    assert not guard.is_allowed("192.168.0.1", allowed)
    monkeypatch.setenv(guard.SETTING, "yes")
    with pytest.raises(StudioError, match="must be `all`, or networks"):
        guard.allowed_networks()


@pytest.fixture
def network(monkeypatch):
    """Takes the guard's whole `socket` module away. Each look-up uses up one of `answers`."""
    seen = SimpleNamespace(answers=[], looked_up=[], connected=[])

    def resolve(host, port, **options):
        seen.looked_up.append(host)
        return [(0, 0, 0, "", (each, port)) for each in seen.answers.pop(0)]

    def refuse(place):
        seen.connected.append(place)
        raise ConnectionRefusedError(111, "Connection refused")

    closed = SimpleNamespace(settimeout=lambda seconds: None, connect=refuse, close=lambda: None)
    stand_in = SimpleNamespace(
        getaddrinfo=resolve, socket=lambda *kind: closed, SOCK_STREAM=1, gaierror=socket.gaierror
    )
    monkeypatch.setattr(guard, "socket", stand_in)
    monkeypatch.delenv(guard.SETTING, raising=False)
    return seen


def test_one_private_address_forbids_the_name(network):
    network.answers = [[PUBLIC, "10.0.0.7"]]
    with pytest.raises(net.ForbiddenError, match=r"shop\.test is a private address"):
        net.post("https://shop.test/hook", b"{}", {})
    assert network.connected == []


def test_the_addresses_that_were_checked_are_connected_to(network, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.test:3128")
    network.answers = [[PUBLIC, "2606:2800::1"], ["10.0.0.7"]]
    with pytest.raises(net.FetchError, match="Connection refused") as refusal:
        net.post("https://shop.test/hook", b"{}", {})
    assert refusal.value.is_passing
    assert network.looked_up == ["shop.test"]
    assert network.connected == [(PUBLIC, 443), ("2606:2800::1", 443)]


@pytest.mark.parametrize(
    ("text", "address"),
    [
        (" Shop.Test ", "https://shop.test/"),
        ("shop.test:8443/a b#top", "https://shop.test:8443/a%20b"),
        ("HTTP://shop.test:80/a/../b?q=é", "http://shop.test/b?q=%C3%A9"),
        ("http://bücher.test\\a", "http://xn--bcher-kva.test/a"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
    ],
)
def test_an_address_has_one_spelling(text, address):
    assert net.normalise(text) == address


@pytest.mark.parametrize(
    "text",
    [
        "",
        "books",
        "two words.",
        "/a",
        "file:///a",
        "ftp://a.test",
        "http://a:b@a.test",
        "a.b/" * 600,
    ],
)
def test_what_is_no_web_address_is_refused(text):
    with pytest.raises(net.FetchError):
        net.normalise(text)
