"""Working through a frontier, politely.

Each request is one step of a visit: a redirect or a failure only changes the visit, which then
waits in the frontier like any other. So every request passes robots.txt and its host's delay, and
a crawler can stop after any step and leave the rest to another.

Threads only make requests. The caller's thread works in rounds: it loads some waiting visits of
each origin, starts those whose turn has come, and saves the steps that have ended.
"""

import math
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from queue import Empty, SimpleQueue

from studio.engine import StudioError
from studio.engine.limits import MB, PAGE_SIZE, Limit
from studio.net import answers, guard, robots
from studio.net.addresses import host_of
from studio.net.client import Client, Response
from studio.net.errors import FetchError
from studio.net.headers import Secrets
from studio.net.sitemaps import SITEMAP_SIZE
from studio.net.visits import Frontier, Kind, State, Step, Visit

MAX_PAGES = Limit("STUDIO_MAX_FETCH_PAGES", 100_000, "pages")
# A site that asks for a longer rest than this is left for another fetch.
MAX_WAIT = Limit("STUDIO_MAX_FETCH_WAIT_SECONDS", 900, "s")
DELAY_SETTING = "STUDIO_FETCH_DELAY_SECONDS"
# The seconds before each further try.
BACK_OFF = (1.0, 2.0, 4.0)
LONGEST_PAUSE = 24 * 3600

REQUESTS = 16
# Only with no delay. With one, a host has one request at a time.
REQUESTS_A_HOST = 8
ORIGINS_A_ROUND = 32
# A round's transaction then costs little, and a kill loses little.
ROUND_SECONDS = 0.5
ROUND_STEPS = 200
ROUND_BYTES = 8 * MB
# About what a lead takes in memory until it is saved.
LEAD_BYTES = 1000

_HTML = "text/html,application/xhtml+xml,*/*;q=0.8"
_ACCEPT = {Kind.PAGE: _HTML, Kind.CHECK: _HTML, Kind.STYLE: "text/css,*/*;q=0.1"}


def standard_delay() -> float:
    """The seconds between two requests to a host."""
    with suppress(ValueError):
        if 0 <= (seconds := float(os.environ.get(DELAY_SETTING) or 1)) < math.inf:
            return seconds
    raise StudioError(f"{DELAY_SETTING} must be a number of seconds, or 0.")


@dataclass(frozen=True)
class Manners:
    delay: float = field(default_factory=standard_delay)
    allowed: guard.Networks = field(default_factory=guard.allowed_networks)
    secrets: Secrets | None = None


def crawl(frontier: Frontier, manners: Manners, goes_on: Callable[[], bool] = lambda: True) -> bool:
    """Work until no visit is left, which gives True, or until `goes_on` says no after a round."""
    # The client closes first, which ends the requests that the threads would be waited for in.
    with ThreadPoolExecutor(REQUESTS) as threads, closing(Client(manners.allowed)) as client:
        return _Crawler(frontier, manners, client, threads).run(goes_on)


@dataclass
class _Lane:
    """An origin's next visits. Until its rules are known, that is the visit to robots.txt."""

    visits: deque[Visit]
    rules: robots.Rules | None


class _Crawler:
    def __init__(
        self, frontier: Frontier, manners: Manners, client: Client, threads: ThreadPoolExecutor
    ) -> None:
        self._frontier, self._manners = frontier, manners
        self._client, self._threads = client, threads
        self._rules: dict[str, robots.Rules] = {}
        self._flying: set[int] = set()
        self._load = Counter[str]()
        self._landed: SimpleQueue[tuple[Visit, Response | Exception]] = SimpleQueue()
        self._steps: list[Step] = []
        self._size = 0
        # What this round knows of each host: when it is free, so that the frontier is asked once.
        self._free_at: dict[str, float] = {}

    def run(self, goes_on: Callable[[], bool]) -> bool:
        is_ending = False
        while origins := self._frontier.origins(ORIGINS_A_ROUND):
            if not is_ending:
                self._rules = {each: self._rules[each] for each in origins if each in self._rules}
                self._round([self._lane(origin, len(origins)) for origin in origins])
            elif self._flying:
                self._round([])
            else:
                return False
            self._frontier.save(self._steps)
            self._steps, self._size, self._free_at = [], 0, {}
            is_ending = is_ending or not goes_on()
        return True

    def _lane(self, origin: str, lanes: int) -> _Lane:
        rules = self._rules.get(origin)
        if rules is None or rules.expires < time.time():
            visit = self._frontier.robots(origin)
            if visit.state is not State.WAITING and visit.due < time.time():
                visit = Visit(visit.url, Kind.ROBOTS, visit.place, visit.id)
            if visit.state is State.WAITING:
                return _Lane(deque([] if visit.id in self._flying else [visit]), None)
            rules = self._rules[origin] = robots.Rules(visit)
        waiting = self._frontier.waiting(origin, ROUND_STEPS // lanes + REQUESTS_A_HOST)
        return _Lane(deque(each for each in waiting if each.id not in self._flying), rules)

    def _round(self, lanes: list[_Lane]) -> None:
        end = time.monotonic() + ROUND_SECONDS
        while self._size < ROUND_BYTES and (left := end - time.monotonic()) > 0:
            wait = min([left, *map(self._advance, lanes)])
            if self._steps and not self._flying:
                return
            with suppress(Empty):
                self._land(*self._landed.get(timeout=wait))

    def _advance(self, lane: _Lane) -> float:
        """Start all that can be started. Gives the seconds until the lane may have more."""
        delay = max(self._manners.delay, lane.rules.delay if lane.rules else 0)
        while lane.visits:
            visit = lane.visits[0]
            if step := lane.rules and self._without_request(visit, lane.rules):
                self._keep(step)
            elif (wait := self._wait_for(visit, delay)) == 0:
                self._start(visit)
            elif MAX_WAIT.value < wait < math.inf:
                rest = f"The wait of {wait / 60:,.0f} minutes that the site asks for"
                self._keep(answers.refused(visit, MAX_WAIT.exceeded(rest)))
            else:
                return wait
            lane.visits.popleft()
        return math.inf

    def _without_request(self, visit: Visit, rules: robots.Rules) -> Step | None:
        if visit.kind is Kind.SITEMAP and self._frontier.is_cut:
            return answers.ended(visit, State.SKIPPED, "The limit on pages was reached.")
        if visit.kind is Kind.SITEMAP and visit.url[len(visit.origin) :] in ("/", robots.PATH):
            # A site's own address stands for the sitemaps that it names, or for the usual one.
            leads = answers.leads_to(rules.sitemaps or ["/sitemap.xml"], Kind.SITEMAP, visit)
            return replace(answers.ended(visit, State.FETCHED), leads=leads)
        refusal = rules.refusal(visit.target)
        return answers.refused(visit, refusal) if refusal else None

    def _wait_for(self, visit: Visit, delay: float) -> float:
        """If that is 0, the host's turn has been taken. Infinity is until a request ends."""
        host, now = host_of(visit.target), time.time()
        if len(self._flying) >= REQUESTS or self._load[host] >= (1 if delay else REQUESTS_A_HOST):
            return math.inf
        free_at = self._free_at.get(host)
        if (wait := max(visit.due, free_at or 0) - now) > 0:
            return wait
        if free_at == 0 and not delay:
            return 0
        wait = self._frontier.take_turn(host, min(delay, LONGEST_PAUSE))
        self._free_at[host] = wait and now + wait
        return wait

    def _start(self, visit: Visit) -> None:
        headers = {"Accept": _ACCEPT.get(visit.kind, "*/*"), **answers.conditions(visit)}
        if secrets := self._manners.secrets:
            headers.update(secrets.for_address(visit.target))
        self._flying.add(visit.id)
        self._load[host_of(visit.target)] += 1
        self._threads.submit(self._request, visit, headers)

    def _request(self, visit: Visit, headers: Mapping[str, str]) -> None:
        size = SITEMAP_SIZE if visit.kind is Kind.SITEMAP else PAGE_SIZE
        try:
            self._landed.put((visit, self._client.request(visit.target, headers, size=size)))
        except Exception as error:
            self._landed.put((visit, error))

    def _land(self, visit: Visit, answer: Response | Exception) -> None:
        host = host_of(visit.target)
        self._flying.remove(visit.id)
        self._load -= Counter([host])
        try:
            if isinstance(answer, Exception):
                raise answer
            if answer.status in (429, 503):
                self._rest(host, answer.retry_after or BACK_OFF[min(visit.tries, 2)])
            self._keep(answers.understand(visit, answer, self._frontier))
        except StudioError as error:
            if isinstance(error, FetchError) and error.is_passing and visit.tries < len(BACK_OFF):
                visit.due, visit.reason = time.time() + BACK_OFF[visit.tries], str(error)
                visit.tries += 1
                self._keep(Step(visit))
            else:
                self._keep(answers.refused(visit, error))

    def _rest(self, host: str, seconds: float) -> None:
        self._frontier.pause(host, min(seconds, LONGEST_PAUSE))
        self._free_at.pop(host, None)

    def _keep(self, step: Step) -> None:
        visit = step.visit
        if visit.kind is Kind.ROBOTS and visit.state is not State.WAITING:
            visit.due = time.time() + robots.FRESH_SECONDS
            self._rest(host_of(visit.url), robots.Rules(visit).delay)
        self._steps.append(step)
        self._size += len(step.body) + LEAD_BYTES * len(step.leads)
