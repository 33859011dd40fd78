"""Setting up a source, and the links that it follows."""

import re
from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.net import origin_of
from studio.net.addresses import host_of
from studio.net.headers import Secrets
from studio.pagesets.models import PageSet
from studio.pagesets.services import create_page_set
from studio.projects.models import NAME_LENGTH, Project
from studio.projects.services import create_project
from studio.sources import fetching
from studio.sources.models import Fetch, Source

_SITEMAP = re.compile(r"(?i)(?:\.xml(?:\.gz)?|/sitemap[^/]*\.txt|/robots\.txt)(?:\?|$)")
# With any of these changed, earlier fetches say nothing of what the source holds.
_DEFINING = ("addresses", "is_sitemap", "follows_next", "secrets")


def source_of(page_set: PageSet) -> Source | None:
    return Source.objects.select_related("page_set").filter(page_set=page_set).first()


def site_name(address: str) -> str:
    return host_of(address).removeprefix("www.")[:NAME_LENGTH]


@transaction.atomic
def begin_project(user: User, addresses: Sequence[str]) -> list[Fetch]:
    return add_sites(create_project(user, site_name(addresses[0])), user, addresses)


@transaction.atomic
def add_sites(project: Project, user: User, addresses: Sequence[str]) -> list[Fetch]:
    """A page set for each site, with its source, which is fetched at once."""
    by_site: dict[str, list[str]] = {}
    for address in addresses:
        by_site.setdefault(site_name(address), []).append(address)
    fetches = []
    for name, own in by_site.items():
        source = set_source(create_page_set(project, user, name=name), user, addresses=own)
        fetches.append(fetching.start(source, user))
    return fetches


@transaction.atomic
def set_source(page_set: PageSet, user: User, **values: Any) -> Source:
    """What `values` leaves out stays. In a new source, it is guessed from the addresses."""
    PageSet.objects.select_for_update().get(pk=page_set.pk)
    addresses = values["addresses"]
    source = source_of(page_set)
    if source is None:
        is_sitemap = values.get("is_sitemap", all(map(_SITEMAP.search, addresses)))
        follows_next = len(addresses) == 1 and not is_sitemap
        source = Source(page_set=page_set, is_sitemap=is_sitemap, follows_next=follows_next)
    elif fetching.under_way(source):
        raise ConflictError("This source is being fetched. Wait for that, or cancel it.")
    if (headers := values.pop("headers", None)) is not None:
        values["header_names"] = list(headers)
        values["secrets"] = (
            {"origin": origin_of(addresses[0]), "headers": headers} if headers else {}
        )
    elif source.secrets and not any(map(Secrets(**source.secrets).for_address, addresses)):
        values.update(header_names=[], secrets={})  # They were another site's.
    if any(values[name] != getattr(source, name) for name in _DEFINING if name in values):
        source.changed_at = timezone.now()
    for name, value in values.items():
        setattr(source, name, value)
    source.save()
    summary = f"Set the source of {page_set.name}, on {site_name(addresses[0])}"
    record(page_set.project, user, "changed", summary, page_set)
    return source


@transaction.atomic
def remove_source(page_set: PageSet, user: User) -> None:
    """Its pages stay."""
    if source := source_of(page_set):
        if fetching.under_way(source):
            raise ConflictError("This source is being fetched. Wait for that, or cancel it.")
        source.delete()
        record(
            page_set.project, user, "deleted", f"Removed the source of {page_set.name}", page_set
        )
