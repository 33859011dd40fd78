"""Moving pages to another page set, and splitting a set that holds several sites."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet, Sum

from studio import engine
from studio.activity.services import record
from studio.engine import LimitError, StudioError
from studio.engine.features import Sorter, evenly
from studio.engine.limits import MB
from studio.formats.naming import page_order
from studio.formats.sorting import NAME_LENGTH, by_folder, grouped, is_host, site_of, unused
from studio.pagesets import captures
from studio.pagesets import services as stored
from studio.pagesets.models import Batch, Page, PageSet, named
from studio.pagesets.reports import count_pages
from studio.projects.services import lock
from studio.runs.models import Result

# A page with no URL has to be read for its site, and someone waits for that.
READ_AT_MOST = 200 * MB
MOST_PARTS = 300
_PAGES_COMPARED = 3


@transaction.atomic
def move(source: PageSet, pages: QuerySet[Page], target: PageSet, user: User) -> int:
    """With their earlier captures and their annotations. Each joins a batch like its old one."""
    if target == source:
        raise StudioError("The pages are in that page set already.")
    lock(source.project)
    list(PageSet.objects.select_for_update().filter(pk__in=[source.pk, target.pk]))
    if not (count := pages.count()):
        raise StudioError("No page is chosen.")
    taken = set(target.captures.values_list("name", flat=True))
    moved = list(captures.with_earlier(pages).values_list("pk", "name"))
    for name in sorted(taken.intersection(name for _, name in moved)):
        _rename(source, name, taken)
    for some in captures.in_parts(pk for pk, _ in moved):
        Page.objects.filter(pk__in=some).update(page_set=target)
        # Else the project's table would go on listing them under the site that they have left.
        Result.objects.filter(page__in=some).update(page=None)
    for old in source.batches.filter(pages__page_set=target).distinct().order_by("pk"):
        _follow(old, target)
    summary = f"Moved {count_pages(count)} from {source.name} to {target.name}"
    record(source.project, user, "moved", summary, target)
    return count


def _rename(source: PageSet, name: str, taken: Collection[str]) -> None:
    """Two sites may each have a "1.html". An address, though, is one page wherever it is."""
    new, namesakes = f"{source.name}/{name}", source.captures.filter(named(name))
    if "://" in name or new in taken or source.captures.filter(named(new)).exists():
        raise StudioError(f"Both page sets have the page {name}. Delete one of the two first.")
    namesakes.update(name=new, sort_key=page_order(new))


def _follow(old: Batch, target: PageSet) -> None:
    members = Batch.pages.through.objects.filter(batch=old, page__page_set=target)
    new = target.batches.create(upload=old.upload, name=old.name, report={"added": members.count()})
    members.update(batch=new)
    if not old.pages.exists():
        old.delete()


@dataclass
class Part:
    name: str
    pages: list[int]
    page_set: int | None = None

    @property
    def page_count(self) -> int:
        return len(self.pages)


def parts(page_set: PageSet, by: str) -> list[Part]:
    """The first stays in the set: that of the set's own name, or else the largest."""
    keys = SPLITS[by](page_set)
    found = grouped(keys, keys.__getitem__)
    if len(found) > MOST_PARTS:
        raise LimitError(f"That would make {len(found):,} page sets. The most is {MOST_PARTS}.")
    order = sorted(found, key=lambda key: (key != page_set.name, -len(found[key])))
    taken = list(page_set.project.page_sets.values_list("name", flat=True))
    made = [Part(page_set.name, found[key], page_set.pk) for key in order[:1]]
    for key in order[1:]:
        if home := _home(page_set, key, found[key]):
            made.append(Part(key, found[key], home.pk))
        else:
            taken.append(unused(key[:NAME_LENGTH].strip() or "Other pages", taken))
            made.append(Part(taken[-1], found[key]))
    return made


def _home(source: PageSet, host: str, ids: list[int]) -> PageSet | None:
    """The site's own page set, unless it has one of these pages already, or another template."""
    home = source.project.page_sets.exclude(pk=source.pk).filter(name=host).first()
    if home is None or not is_host(host):
        return None
    for some in captures.in_parts(ids):
        if home.captures.filter(name__in=Page.objects.filter(pk__in=some).values("name")).exists():
            return None
    sorter = Sorter()
    for page in stored.load([*ids[:1], *evenly(stored.ids(home.pages), _PAGES_COMPARED)]):
        sorter.add(page.to_engine())
    return home if [0] not in sorter.piles() or not home.pages.exists() else None


def split(page_set: PageSet, by: str, user: User) -> list[Part]:
    found = parts(page_set, by)
    if len(found) < 2:
        raise StudioError(f"All of its pages are of one {by}. Choose some, and move them.")
    with transaction.atomic():
        for part in found[1:]:
            home = page_set.project.page_sets.filter(pk=part.page_set or 0).first()
            target = home or stored.create_page_set(page_set.project, user, name=part.name)
            part.page_set = target.pk
            move(page_set, page_set.pages.filter(pk__in=part.pages), target, user)
    return found


def _by_site(page_set: PageSet) -> dict[int, str]:
    unaddressed = page_set.pages.filter(url="")
    if unaddressed.aggregate(size=Sum("size", default=0))["size"] > READ_AT_MOST:
        raise LimitError(
            f"Its pages without a URL have over {READ_AT_MOST // MB} MB, too much to read now. "
            "Split it by folder, or upload them to the project, which sorts them by site."
        )
    addressed = page_set.pages.exclude(url="").values_list("pk", "url")
    sites = {pk: site_of(engine.Page(b"", url=url)) for pk, url in addressed}
    return sites | {p.pk: site_of(p.to_engine()) for p in stored.load(stored.ids(unaddressed))}


def _by_folder(page_set: PageSet) -> dict[int, str]:
    rows = list(page_set.pages.values_list("pk", "name", "url"))
    folders = by_folder([(name, url) for _, name, url in rows])
    return {pk: folder for (pk, _, _), folder in zip(rows, folders, strict=True)}


SPLITS: dict[str, Callable[[PageSet], dict[int, str]]] = {"site": _by_site, "folder": _by_folder}
