"""The command line's frontier: a SQLite file, which also holds what was fetched until the end.

Memory therefore stays flat, and a fetch that was stopped goes on from its file.
"""

import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from studio.engine import Page
from studio.net import robots, warc
from studio.net.visits import Copy, Kind, State, Step, Visit, most

_TABLES = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS fetch (purpose TEXT, is_cut INTEGER);
    CREATE TABLE IF NOT EXISTS visit (
        id INTEGER PRIMARY KEY, url TEXT, kind TEXT, origin TEXT, location TEXT DEFAULT '',
        redirects INTEGER DEFAULT 0, tries INTEGER DEFAULT 0, due REAL DEFAULT 0,
        state TEXT DEFAULT 'waiting', reason TEXT DEFAULT '', UNIQUE (kind, url));
    CREATE INDEX IF NOT EXISTS lanes ON visit (origin, due, id)
        WHERE state = 'waiting' AND kind != 'robots';
    CREATE TABLE IF NOT EXISTS record (
        visit INTEGER PRIMARY KEY, kind TEXT, url TEXT, is_shell INTEGER, warc BLOB,
        UNIQUE (kind, url));
    CREATE TABLE IF NOT EXISTS earlier (
        url TEXT PRIMARY KEY, content_type TEXT, etag TEXT, modified TEXT, packed BLOB);
"""
_WAITING = "state = 'waiting' AND kind != 'robots'"
_VISITS = "SELECT url, kind, id, location, redirects, tries, due, state, reason FROM visit"


class Journal:
    def __init__(self, path: Path, max_pages: int) -> None:
        self._max_pages = max_pages
        self.on_save: Callable[[int, int], None] = lambda done, known: None
        """Is told how many pages are done with, and how many are known."""
        self._free_at: dict[str, float] = {}
        self._file = sqlite3.connect(path, timeout=0)
        self._file.executescript(_TABLES)
        self._known = Counter[str]()
        self.is_cut = False
        self.done = 0

    def close(self) -> None:
        self._file.close()

    def begin(self, purpose: str, starts: Iterable[Visit], earlier: Path | None) -> None:
        """Go on with the file's fetch if it had this `purpose`, or else start afresh.

        Pages that are in the `earlier` fetch's WARC file are asked for only if they have changed.
        """
        with self._file as file:
            if row := file.execute(
                "SELECT is_cut FROM fetch WHERE purpose = ?", [purpose]
            ).fetchone():
                self.is_cut = bool(row[0])
                self._known.update(
                    dict(file.execute("SELECT kind, count(*) FROM visit GROUP BY 1"))
                )
                self.done = self._count("visit WHERE kind = 'page' AND state != 'waiting'")
                return
            for table in ("fetch", "visit", "record", "earlier"):
                file.execute(f"DELETE FROM {table}")
            self._add(starts)
            file.executemany("REPLACE INTO earlier VALUES (?, ?, ?, ?, ?)", warc.copies(earlier))
            file.execute("INSERT INTO fetch VALUES (?, ?)", [purpose, self.is_cut])

    def origins(self, limit: int) -> list[str]:
        found, query = [""], f"SELECT min(origin) FROM visit WHERE {_WAITING} AND origin > ?"
        while len(found) <= limit and (
            origin := self._file.execute(query, found[-1:]).fetchone()[0]
        ):
            found.append(origin)
        return found[1:]

    def waiting(self, origin: str, limit: int) -> list[Visit]:
        in_lane = f"{_WAITING} AND origin = ? ORDER BY due, id LIMIT ?"
        visits = list(self._visits(in_lane, origin, limit))
        for visit in visits:
            query = "SELECT content_type, etag, modified FROM earlier WHERE url = ?"
            if row := self._file.execute(query, [visit.target]).fetchone():
                visit.earlier = Copy(visit.target, "", *row)
        return visits

    def robots(self, origin: str) -> Visit:
        url = origin + robots.PATH
        self._file.execute("INSERT OR IGNORE INTO visit (url, kind) VALUES (?, 'robots')", [url])
        return next(self._visits("kind = 'robots' AND url = ?", url))

    def take_turn(self, host: str, delay: float) -> float:
        if not (wait := max(0, self._free_at.get(host, 0) - time.monotonic())):
            self.pause(host, delay)
        return wait

    def pause(self, host: str, seconds: float) -> None:
        self._free_at[host] = max(self._free_at.get(host, 0), time.monotonic() + seconds)

    def read(self, copy: Copy) -> bytes:
        row = self._file.execute("SELECT packed FROM earlier WHERE url = ?", [copy.location])
        return zlib.decompress(row.fetchone()[0])

    def links(self, visit: Visit, page: Page) -> list[Visit]:
        return []

    def save(self, steps: Sequence[Step]) -> None:
        with self._file as file:
            for step in steps:
                visit = step.visit
                values = (visit.origin, visit.location, visit.redirects, visit.tries, visit.due)
                file.execute(
                    "UPDATE visit SET origin = ?, location = ?, redirects = ?, tries = ?, due = ?,"
                    " state = ?, reason = ? WHERE id = ?",
                    [*values, visit.state, visit.reason, visit.id],
                )
                if step.copy:
                    self._keep(step, step.copy)
                self._add(step.leads)
                self.done += visit.kind is Kind.PAGE and visit.state is not State.WAITING
            file.execute("UPDATE fetch SET is_cut = ?", [self.is_cut])
        self.on_save(self.done, self._known[Kind.PAGE])

    def count_pages(self) -> int:
        return self._count("record WHERE kind = 'page'")

    def not_fetched(self) -> Iterator[Visit]:
        return self._visits("kind != 'robots' AND state != 'fetched' ORDER BY id")

    def shells(self) -> list[str]:
        return [url for (url,) in self._file.execute("SELECT url FROM record WHERE is_shell")]

    def warc(self) -> Iterator[bytes]:
        """The parts of a `.warc.gz` file."""
        yield warc.opening()
        yield from (
            part for (part,) in self._file.execute("SELECT warc FROM record ORDER BY visit")
        )

    def _count(self, rows: str) -> int:
        return int(self._file.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])

    def _visits(self, condition: str, *values: object) -> Iterator[Visit]:
        rows = self._file.execute(f"{_VISITS} WHERE {condition}", values)
        for url, kind, pk, location, redirects, tries, due, state, reason in rows:
            yield Visit(
                url, Kind(kind), 0, pk, location, redirects, tries, due, State(state), reason
            )

    def _add(self, leads: Iterable[Visit]) -> None:
        for lead in leads:
            if self._known[lead.kind] < most(lead.kind, self._max_pages):
                self._known[lead.kind] += self._file.execute(
                    "INSERT OR IGNORE INTO visit (url, kind, origin, due) VALUES (?, ?, ?, ?)",
                    [lead.url, lead.kind, lead.origin, lead.due],
                ).rowcount
            elif lead.kind is not Kind.STYLE and not self.is_cut:
                self.is_cut = not any(self._visits("kind = ? AND url = ?", lead.kind, lead.url))

    def _keep(self, step: Step, copy: Copy) -> None:
        """A page stands once, where its redirects end. A sheet stands where pages look for it."""
        visit = step.visit
        url = visit.target if visit.kind is Kind.PAGE else visit.url
        if visit.kind is Kind.STYLE:
            copy = replace(copy, content_type="text/css")
        record = warc.response(url, copy, step.body)
        self._file.execute(
            "INSERT OR IGNORE INTO record VALUES (?, ?, ?, ?, ?)",
            [visit.id, visit.kind, url, step.is_shell, record],
        )
