"""The one place that opens a socket, and the rule of where to.

A name says nothing of where it leads. So it is resolved once, every address that it has is checked,
and the socket is opened to one of those very addresses. No proxy is used.
"""

import os
import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from studio.engine import StudioError
from studio.net.errors import FetchError, ForbiddenError

Networks = Sequence[IPv4Network | IPv6Network]

SETTING = "STUDIO_ALLOW_PRIVATE"
ADVICE = f"Only whoever runs the studio can allow it, with {SETTING}."
EVERYWHERE: Networks = (IPv4Network("0.0.0.0/0"), IPv6Network("::/0"))

_NAT64 = IPv6Network("64:ff9b::/96")
_IPV6_INTERNET = IPv6Network("2000::/3")
# Some releases of Python call these global: protocol assignments, 6to4, and Azure's host agent.
_INTERNAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "168.63.129.16/32"))
)


def allowed_networks() -> Networks:
    """The private networks that the operator allows."""
    text = os.environ.get(SETTING, "").strip()
    if text == "all":
        return EVERYWHERE
    try:
        return [ip_network(each, strict=False) for each in text.replace(",", " ").split()]
    except ValueError:
        example = "10.0.0.0/8,127.0.0.1"
        raise StudioError(f"{SETTING} must be `all`, or networks such as {example}.") from None


def is_allowed(address: str, allowed: Networks = ()) -> bool:
    """Whether an IP address is public, or in one of the `allowed` networks."""
    ip = _unwrapped(ip_address(address))
    if any(ip in network for network in allowed):
        return True
    if ip.version == 6 and ip not in _IPV6_INTERNET:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in each for each in _INTERNAL)


def _unwrapped(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """`::ffff:10.0.0.1` leads to 10.0.0.1."""
    if isinstance(ip, IPv4Address):
        return ip
    return IPv4Address(ip.packed[-4:]) if ip.ipv4_mapped or ip in _NAT64 else ip


def connect(host: str, port: int, seconds: float, allowed: Networks) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError) as error:
        is_passing = isinstance(error, OSError) and error.errno == socket.EAI_AGAIN
        raise FetchError(f"The name {host} was not found.", is_passing=is_passing) from None
    if not all(is_allowed(str(place[0]), allowed) for *_, place in found):
        raise ForbiddenError(f"{host} is a private address. {ADVICE}")
    failure = OSError()
    for family, kind, protocol, _, place in found:
        opened = None
        try:
            opened = socket.socket(family, kind, protocol)
            opened.settimeout(seconds / len(found))
            opened.connect(place)
        except OSError as error:
            failure = error
            if opened:
                opened.close()
        else:
            opened.settimeout(seconds)
            return opened
    raise failure
