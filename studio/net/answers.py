"""What an answer means for its visit: a page, leads, a redirect, or a failure."""

import hashlib
import http
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

from studio.engine import Page, StudioError
from studio.engine.page import is_shell
from studio.formats import kinds
from studio.formats.captures import printable
from studio.formats.preview import imported_sheets, linked_sheets
from studio.formats.responses import content_type
from studio.net import robots
from studio.net.addresses import normalise
from studio.net.client import Response
from studio.net.errors import FetchError, ForbiddenError
from studio.net.sitemaps import read_sitemap
from studio.net.visits import MAX_STYLES, Copy, Frontier, Kind, State, Step, Visit

MAX_REDIRECTS = 10
FIRST = -1
"""The `due` of style sheets, so that the first pages can be labelled while the rest come."""

_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING = (408, 425, 429, 500, 502, 503, 504, *range(520, 525))
_MAX_HEADER = 500


def conditions(visit: Visit) -> dict[str, str]:
    """The headers that ask for a page only if it has changed."""
    if not (copy := visit.earlier) or copy.location != visit.target:
        return {}
    stated = {"If-None-Match": copy.etag, "If-Modified-Since": copy.modified}
    return {name: value for name, value in stated.items() if value}


def understand(visit: Visit, response: Response, frontier: Frontier) -> Step:
    """Moves the visit on, or raises a StudioError."""
    status = response.status
    if status in _REDIRECTS and response.headers.get("Location"):
        return _redirected(visit, response.headers["Location"])
    if visit.kind is Kind.ROBOTS and status < 500 and status not in _PASSING:
        return ended(visit, State.FETCHED, robots.text_of(response.body) if status < 300 else "")
    if status == 304 and visit.earlier and conditions(visit):
        if (body := frontier.read(visit.earlier)) is not None:
            return _taken(visit, body, visit.earlier, frontier)
        visit.earlier = None  # The copy was deleted, so the page is asked for again, in full.
        return Step(visit)
    if status in (404, 410) and visit.kind is Kind.PAGE:
        return ended(visit, State.GONE, _named(status))
    if status not in (200, 203):
        raise FetchError(_named(status), is_passing=status in _PASSING)
    if visit.kind is Kind.SITEMAP:
        kind, addresses = read_sitemap(response.body, visit.target)
        leads = [Visit(url, kind, visit.place) for url in addresses]
        return replace(ended(visit, State.FETCHED), leads=leads)
    return _taken(visit, response.body, _copy(visit, response), frontier)


def ended(visit: Visit, state: State, reason: str = "") -> Step:
    visit.state, visit.reason = state, reason
    return Step(visit)


def refused(visit: Visit, error: StudioError) -> Step:
    state = State.FORBIDDEN if isinstance(error, ForbiddenError) else State.FAILED
    way = f"It leads to {visit.location}. " if visit.location else ""
    return ended(visit, state, f"{way}{error}")


def leads_to(references: Iterable[str], kind: Kind, origin: Visit) -> list[Visit]:
    leads = []
    for reference in references:
        with suppress(FetchError):
            url = normalise(reference, origin.target)
            leads.append(Visit(url, kind, origin.place, due=FIRST if kind is Kind.STYLE else 0))
    return leads


def _named(status: int) -> str:
    with suppress(ValueError):
        return f"The server answered with status {status} ({http.HTTPStatus(status).phrase})."
    return f"The server answered with status {status}."


def _redirected(visit: Visit, location: str) -> Step:
    if visit.redirects >= MAX_REDIRECTS:
        if visit.kind is Kind.ROBOTS:  # The RFC counts such a file as missing.
            return ended(visit, State.FETCHED)
        raise FetchError(f"It redirects more than {MAX_REDIRECTS} times.")
    # Headers are read as Latin-1, which gives back the very bytes that were sent.
    escaped = quote(location.strip(), safe=bytes(range(33, 127)), encoding="latin-1")
    try:
        visit.location = normalise(escaped, visit.target)
    except FetchError as error:
        raise FetchError(f"Its redirect cannot be followed. {error}") from None
    visit.redirects += 1
    return Step(visit)


def _copy(visit: Visit, response: Response) -> Copy:
    stated, etag, modified, now = (
        printable(response.headers.get(name, "")).replace("\ufffd", " ")[:_MAX_HEADER]
        for name in ("Content-Type", "ETag", "Last-Modified", "Date")
    )
    # A page that was changed in this very second may change again under the same date.
    modified = "" if modified == now else modified
    return Copy(visit.target, hashlib.sha256(response.body).hexdigest(), stated, etag, modified)


def _taken(visit: Visit, body: bytes, copy: Copy, frontier: Frontier) -> Step:
    media_type, encoding = content_type(copy.content_type)
    step = Step(visit, body, copy, encoding)
    if visit.kind is Kind.STYLE:
        if media_type in kinds.PAGE_TYPES:
            raise FetchError("It is a page, not a style sheet.")
        step.leads = leads_to(imported_sheets(body, visit.target)[:MAX_STYLES], Kind.STYLE, visit)
    elif not body.strip():
        raise FetchError("The server's answer is empty.")
    elif kinds.is_served_page(media_type, body):
        page = Page(body, visit.url, encoding=encoding, url=visit.target)
        step.is_shell = is_shell(page)
        step.leads = leads_to(linked_sheets(page)[:MAX_STYLES], Kind.STYLE, visit)
        step.leads += frontier.links(visit, page)
    else:
        # A sitemap may well list a PDF. But a page's address that gives JSON has gone wrong.
        state = State.SKIPPED if kinds.is_named_as_other(visit.url) else State.FAILED
        return ended(visit, state, f"It is not an HTML page, but {media_type or 'of no type'}.")
    ended(visit, State.FETCHED)
    return step
