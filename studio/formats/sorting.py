"""Sorting a mixed heap of pages into piles, each of one site and one template.

The template decides first. Shops on one platform share theirs, so a pile whose pages name several
sites is then split by site: north.example and south.example each get their own.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from posixpath import dirname
from urllib.parse import urlsplit

from studio.engine import Page
from studio.engine.features import Sorter, evenly
from studio.formats.captures import printable

# A name is chosen by this many of a pile's pages, most of which must agree on it.
PAGES_A_NAME = 20
NAME_LENGTH = 60

_STATED = (("link[rel~=canonical i][href]", "href"), ('meta[property="og:url"]', "content"))
_HOST = re.compile(r"([a-z0-9-]+\.)+(?!(zip|tar|t?gz|warc|wacz|m?html?)$)[a-z]{2,}")
_EDITION = re.compile(r"^(www\d*|m|amp)\.(?=.*\.)")
_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_TITLE_BREAK = re.compile(r"\s+[-|–—·•»:]+\s+|:\s+")


def site_of(page: Page) -> str:
    """The host of the page's URL, or of the address that it states, or a folder named as one."""
    stated = (e.attr(name) for css, name in _STATED if (e := page.document.select_one(css)))
    hosts = (_host(address) for address in (page.url, *stated) if address)
    folders = filter(is_host, folder_of(page).casefold().split("/"))
    return _EDITION.sub("", next(filter(None, hosts), "") or next(folders, ""))


def is_host(name: str) -> bool:
    return bool(_HOST.fullmatch(name))


def _host(address: str) -> str:
    try:
        return urlsplit(address.strip()).hostname or ""
    except ValueError:
        return ""


def folder_of(page: Page) -> str:
    return "" if page.name == page.url else dirname(page.name)


def by_folder(pages: Sequence[tuple[str, str | None]]) -> list[str]:
    """For each name and URL, the first folder in which the pages' paths part."""
    paths = [[] if name == url else dirname(name).split("/") for name, url in pages]
    levels = zip(*paths, strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return ["".join(path[depth : depth + 1]) for path in paths]


def title_of(page: Page) -> str:
    title = page.document.find("title")
    return printable(" ".join(title.text.split())) if title else ""


@dataclass
class Pile:
    pages: list[int]
    template: int
    """Piles that were split by site have the same."""
    is_stray: bool = False
    """A page that is like no other, and is no site of its own."""


class SiteSorter:
    """Takes pages one at a time and keeps none. They are known by their order, from 0."""

    def __init__(self) -> None:
        self._templates = Sorter()
        self.sites: list[str] = []
        self.folders: list[str] = []

    def add(self, page: Page) -> None:
        self._templates.add(page)
        self.sites.append(site_of(page))
        self.folders.append(folder_of(page))

    def piles(self) -> list[Pile]:
        """The largest first."""
        templates = self._templates.piles()
        piles = [
            Pile(part, number, is_stray=len(pages) == 1 < len(templates))
            for number, pages in enumerate(templates)
            for part in self._by_site(pages)
        ]
        if len(set(filter(None, self.sites))) > 1:
            piles = self._strays_sent_home(_largest_first(piles))
        return _largest_first(piles)

    def _by_site(self, pages: list[int]) -> list[list[int]]:
        """A host with a single page, among others in its folder, may be a seller or a source."""
        in_folder: dict[str, set[str]] = defaultdict(set)
        for page in pages:
            in_folder[self.folders[page]] |= {self.sites[page]} - {""}
        only = {folder: min(sites) for folder, sites in in_folder.items() if len(sites) == 1}
        sites = {page: self.sites[page] or only.get(self.folders[page], "") for page in pages}
        apart = {site for site, count in Counter(sites.values()).items() if site and count > 1}
        apart.update(only.values())
        if len(apart) < 2:
            return [pages]
        return list(grouped(pages, lambda p: sites[p] if sites[p] in apart else "").values())

    def _strays_sent_home(self, piles: Iterable[Pile]) -> list[Pile]:
        """Among many sites, an odd page goes with its own. A site may have just that one."""
        homes: dict[str, Pile] = {}
        kept = []
        for pile in piles:
            site = self.sites[pile.pages[0]]
            if site and pile.is_stray and site in homes:
                homes[site].pages = sorted(homes[site].pages + pile.pages)
                continue
            if site:
                pile.is_stray = False
                homes.setdefault(site, pile)
            kept.append(pile)
        return kept

    def name(self, pages: Sequence[int], load: Callable[[int], Page]) -> str:
        """What most of the pages share: their site, a folder of their own, or a part of titles."""
        sample = evenly(pages, PAGES_A_NAME)

        def shared(names: Iterable[str]) -> list[str]:
            return [n for n, count in Counter(names).items() if n and count > len(sample) / 2]

        def is_own(folder: str) -> bool:
            within = sum(f"{each}/".startswith(f"{folder}/") for each in self.folders)
            return within <= len(pages) < len(self.folders)

        found = (
            shared(self.sites[page] for page in sample)
            or list(filter(is_own, shared(self.folders[page] for page in sample)))
            or shared(p for n in sample for p in dict.fromkeys(_title_pieces(load(n))))
        )
        return printable(min(found, key=len, default=""))[:NAME_LENGTH].strip() or "Pages"


def grouped(pages: Iterable[int], key: Callable[[int], str]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for page in pages:
        groups.setdefault(key(page), []).append(page)
    return groups


def _largest_first(piles: Iterable[Pile]) -> list[Pile]:
    return sorted(piles, key=lambda pile: (-len(pile.pages), pile.is_stray))


def _title_pieces(page: Page) -> list[str]:
    return _TITLE_BREAK.split(title_of(page))


def unused(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each not in taken)


def file_name(site: str, taken: Collection[str]) -> str:
    """For a site's extractor file, without its ending. `taken` are in small letters."""
    safe = _NOT_IN_A_FILE_NAME.sub("-", site)[:NAME_LENGTH].strip(" .") or "site"
    return safe + unused(safe.casefold(), taken).removeprefix(safe.casefold())
