"""A folder of extractor files, one for each site, and which of them reads which page."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from studio.cli.inputs import load_extractor
from studio.engine import Extractor, Page, StudioError
from studio.formats.paths import StoredPage
from studio.formats.sorting import folder_of, is_host, site_of

_NUMBER = re.compile(r" \d+$")


def load_sites(folder: Path) -> dict[str, Extractor]:
    """By the site's name, which is its file's."""
    files = sorted(folder.glob("*.json"), key=lambda file: file.stem.casefold())
    sites = {file.stem: load_extractor(file) for file in files}
    if not sites:
        raise StudioError(f"{folder} has no extractor file. Their names end in .json.")
    if bare := [name for name, extractor in sites.items() if not extractor.is_labelled]:
        raise StudioError(f"{folder / bare[0]}.json has no labels, so it fills no shared column.")
    return sites


def route(
    sites: Mapping[str, Extractor], pages: Sequence[StoredPage]
) -> tuple[dict[str, list[StoredPage]], list[tuple[StoredPage, str]]]:
    """Each site's pages, and the pages of no site with the reason."""
    routed: dict[str, list[StoredPage]] = {name: [] for name in sites}
    strays = []
    for stored in pages:
        try:
            routed[_site(sites, stored.load())].append(stored)
        except StudioError as error:
            strays.append((stored, str(error)))
    return routed, strays


def _site(sites: Mapping[str, Extractor], page: Page) -> str:
    """A page goes by its host or its folder, and failing that by its template.

    Shops on one platform share a template, so a file that is named for one host reads no other's.
    """
    host, folders = site_of(page), folder_of(page).casefold().split("/")
    bare = {name: _NUMBER.sub("", name).casefold() for name in sites}
    named = [name for name in sites if name.casefold() in folders]
    named = named or [name for name in sites if bare[name] == host]
    candidates = named or [name for name in sites if not (host and is_host(bare[name]))]
    fitting = [name for name in candidates if _fits(sites[name], page)]
    if len(fitting) > 1 and not named:
        raise StudioError(
            f"It fits both {fitting[0]} and {fitting[1]}. Put it in a folder named for its site."
        )
    if not (found := fitting or named):
        raise StudioError(f"No extractor file fits it{f', or is named for {host}' * bool(host)}.")
    return found[0]


def _fits(extractor: Extractor, page: Page) -> bool:
    layouts = (extractor.layout, *extractor.layouts)
    return any(not each.template.fingerprint.objection(page) for each in layouts)
