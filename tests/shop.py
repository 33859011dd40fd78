"""A shop on loopback, with paged lists and detail pages, for tests that fetch.

with Shop() as shop:
    shop.url                            # The first page of the list.
    shop.items["KP-4103"].price = "9.99"
    shop.add("Otter Lantern"), shop.drop("KP-4105"), shop.redesign()
    shop.answers["/hook"] = Answer(204)  # Any path can be given another answer.
"""

import hashlib
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

COLOURS = ("Amber", "Slate", "Moss", "Coral", "Indigo", "Birch", "Plum")
THINGS = ("Kettle", "Lantern", "Blanket", "Compass", "Teapot", "Satchel", "Stool", "Mirror")
MAKERS = ("Harbour Works", "Finch & Daughters", "Northlight", "Old Mill", "Tern Studio")
STYLE = b"""@import "type.css";
body { margin: 0; background: #faf7f0; color: #222 }
header, footer { background: #234; color: #fff; padding: 1em 2em } header a { color: #fff }
main { padding: 1em 2em } ul { display: flex; flex-wrap: wrap; gap: 1em; padding: 0 }
li, article { list-style: none; background: #fff; border: 1px solid #ddd; padding: 1em }
"""
HTML = {"Content-Type": "text/html; charset=utf-8"}
CSS = {"Content-Type": "text/css"}


@dataclass
class Item:
    sku: str
    name: str
    price: str
    maker: str
    weight: str

    @property
    def path(self):
        return f"/items/{self.sku.lower()}"


@dataclass
class Answer:
    """With `raw`, the body is all that is sent: bytes, or an iterable of them."""

    status: int = 200
    headers: dict = field(default_factory=lambda: dict(HTML))
    body: bytes = b""
    raw: bool = False


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes
    time: float
    status: int = 0


class Shop:
    """`answers` has, by path, an Answer, a function of the Request that gives one, or a list that
    is used up first. A function that gives None leaves the answer to the shop.
    """

    def __init__(self, items=12, per_page=4, tls=None):
        self.items, self.answers, self.requests = {}, {}, []
        self.per_page, self.is_redesigned = per_page, False
        self._tls = tls
        self._numbers = count()
        for _ in range(items):
            self.add()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.shop = self
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.origin = f"http{'s' * bool(self._tls)}://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/shop"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def add(self, name=None, price=None):
        n = next(self._numbers)
        name = name or f"{COLOURS[n % len(COLOURS)]} {THINGS[n % len(THINGS)]}"
        price = price or f"{7 + n * 13 % 80}.{n * 35 % 100:02}"
        item = Item(f"KP-{4100 + n}", name, price, MAKERS[n % len(MAKERS)], f"{150 + n * 45} g")
        self.items[item.sku] = item
        return item

    def drop(self, sku):
        return self.items.pop(sku)

    def redesign(self):
        self.is_redesigned = True

    def address(self, item):
        return self.origin + item.path

    def asked(self, prefix="/"):
        """The paths that were asked for, in order."""
        return [each.path for each in self.requests if each.path.startswith(prefix)]

    def answer(self, request):
        given = self.answers.get(request.path)
        if isinstance(given, list):
            given = given.pop(0) if given else None
        if given := given(request) if callable(given) else given:
            return given
        if not (answer := self._own(urlsplit(request.path))):
            return Answer(404, body=b"<!doctype html><h1>Not found</h1>")
        tag = f'"{hashlib.sha256(answer.body).hexdigest()[:16]}"'
        if request.headers.get("If-None-Match") == tag:
            return Answer(304, {"ETag": tag})
        return Answer(200, {**answer.headers, "ETag": tag}, answer.body)

    def _own(self, url):
        if url.path == "/shop":
            return self.list_page(int(parse_qs(url.query).get("page", ["1"])[0]))
        if item := self.items.get(url.path.removeprefix("/items/").upper()):
            return self._detail(item)
        if url.path == "/sitemap.xml":
            return sitemap(map(self.address, self.items.values()))
        styles = {"/style/shop.css": STYLE, "/style/type.css": b"body { font-family: Georgia }"}
        return Answer(200, CSS, styles[url.path]) if url.path in styles else None

    def list_page(self, number):
        items = list(self.items.values())
        if not (shown := items[(number - 1) * self.per_page : number * self.per_page]):
            return None
        more = number * self.per_page < len(items)
        onward = f'<a href="/shop?page={number + 1}">Next ›</a>' if more else ""
        if self.is_redesigned:
            cards = "".join(
                f'<article class="tile"><div class="cost"><b>${item.price}</b></div>'
                f'<a class="go" href="{item.path}"><strong>{escape(item.name)}</strong></a>'
                f'<small class="ref">{item.sku}</small></article>'
                for item in shown
            )
            return self.page("Shop", f'<section class="tiles">{cards}</section><p>{onward}</p>')
        cards = "".join(
            f'<li class="product"><h2><a href="{item.path}">{escape(item.name)}</a></h2>'
            f'<p class="sku">{item.sku}</p><p class="price">${item.price}</p></li>'
            for item in shown
        )
        listing = f'<h1>All goods</h1><ul class="products">{cards}</ul>'
        return self.page("Shop", f'{listing}<nav class="pager">{onward}</nav>')

    def _detail(self, item):
        name, maker = escape(item.name), escape(item.maker)
        if self.is_redesigned:
            return self.page(
                name,
                f'<section class="sheet"><h2 class="heading">{name}</h2><table class="facts">'
                f"<tr><th>Weight</th><td>{item.weight}</td></tr>"
                f"<tr><th>Maker</th><td>{maker}</td></tr>"
                f"<tr><th>Code</th><td>{item.sku}</td></tr></table></section>",
            )
        return self.page(
            name,
            f'<div class="item"><h1>{name}</h1><dl><dt>Code</dt><dd class="code">{item.sku}</dd>'
            f'<dt>Maker</dt><dd class="maker">{maker}</dd>'
            f'<dt>Weight</dt><dd class="weight">{item.weight}</dd></dl></div>',
        )

    def page(self, title, content):
        frame = "v2" if self.is_redesigned else "site"
        text = (
            f'<!doctype html><html lang="en"><head><title>{title} | Kelp &amp; Co</title>'
            '<link rel="stylesheet" href="/style/shop.css"></head>'
            f'<body><header class="{frame}-top"><a href="/shop">Kelp &amp; Co</a></header>'
            f'<main class="{frame}-main">{content}</main>'
            f'<footer class="{frame}-end">Goods for the shore since 1921</footer></body></html>'
        )
        return Answer(body=text.encode())


def sitemap(addresses, index=False):
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{entry}><loc>{escape(each)}</loc></{entry}>" for each in addresses)
    text = f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    return Answer(200, {"Content-Type": "application/xml"}, text.encode())


def redirect(location, status=302):
    return Answer(status, {"Location": location})


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):  # A client may hang up.
            super().handle_error(request, address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, time.monotonic())
        self.server.shop.requests.append(request)
        answer = self.server.shop.answer(request)
        request.status = answer.status
        if answer.raw:
            self.close_connection = True
            with suppress(ConnectionError):
                for part in [answer.body] if isinstance(answer.body, bytes) else answer.body:
                    self.wfile.write(part)
            return
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(answer.body), **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass
