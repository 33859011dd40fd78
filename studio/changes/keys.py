"""A project's key: which it is, and which would do."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import combinations
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from studio.activity.services import record
from studio.changes import records
from studio.changes.models import Comparison, Key
from studio.changes.reading import SetReader
from studio.changes.sites import forget, roots
from studio.engine.features import evenly
from studio.engine.fields import FieldType
from studio.pagesets.models import PageSet
from studio.projects.models import Field, Project
from studio.projects.services import lock

# Enough to meet a key that repeats, and few enough for a request.
SITES_TRIED, PAGES_TRIED, RECORDS_TRIED = 10, 100, 1000
# A featured item or an advertisement among the rows does not spoil a key.
GOOD_ENOUGH = 0.9
# Only this many of the likeliest fields are tried in pairs.
PAIRED_FIELDS = 6

DELETED = "A field of the project's key was deleted. Choose the key again."

_IDENTIFIER = re.compile(
    r"(?i)(?:^|[^a-z]|(?-i:(?<=[a-z])(?=[A-Z])))"  # A word of "item_id" or "itemId".
    r"(?:id|sku|isbn|issn|gtin|ean|upc|mpn|asin|vin|doi|code|ref|reference"
    r"|(?:part|item|model|serial|article|order)[\W_]?(?:number|no|nr))[\W\d_]*$"
)
_LINK = re.compile(r"(?i)url|link|href")
_PICTURE = re.compile(r"(?i)im(?:a?g)|photo|picture|thumb")
_NAME = re.compile(r"(?i)title|name")
_MEASURE = re.compile(r"(?i)price|cost|amount|stock|availab|rating|count|rank|position|date")


def key_of(project: Project) -> list[Field]:
    """Empty if there is none, or one of its fields was deleted."""
    wanted = Key.objects.filter(project=project).values_list("fields", flat=True).first() or []
    fields = {field.key: field for field in project.fields.all()} if wanted else {}
    return [fields[key] for key in wanted] if fields.keys() >= set(wanted) else []


def why_lost(root: PageSet, read: Container[str] | None = None) -> str:
    """Empty unless the site's records can no longer be known by the key of its table.

    `read` has the keys of the fields that the site fills, if not those of today.
    """
    if not (key := key_of(root.project)):
        return DELETED if Key.objects.filter(project=root.project).exists() else ""
    last = root.table_comparisons.exclude(finished_at=None).first()
    read = SetReader(root, timezone.now()).sources() if read is None else read
    lost = [each.name for each in key if last and each.key in last.fields and each.key not in read]
    return bool(lost) * (
        f"This site's {' and '.join(lost)}, which the key needs, is no longer read, so its table "
        "stands as it was. Label it again, or choose another key."
    )


@transaction.atomic
def set_key(project: Project, fields: Sequence[Field], user: User | None) -> None:
    """With no fields, there is no key. Another key starts the tables and their histories anew."""
    lock(project)
    wanted = [field.key for field in dict.fromkeys(fields)]
    if Key.objects.filter(project=project).values_list("fields", flat=True).first() == wanted:
        return
    forget(Comparison.objects.filter(page_set__project=project))
    if wanted:
        Key.objects.update_or_create(project=project, defaults={"fields": wanted})
        names = " and ".join(field.name for field in dict.fromkeys(fields))
        record(project, user, "changed", f"Made {names} the project's key")
    elif Key.objects.filter(project=project).delete()[0]:
        record(project, user, "changed", "Removed the project's key")


class Fit(NamedTuple):
    """How some fields would do as the key, on a sample of each site's records."""

    fields: list[Field]
    tried: int
    empty: int
    repeated: int

    @property
    def share(self) -> float:
        return 1 - (self.empty + self.repeated) / self.tried if self.tried else 0


class Sample:
    def __init__(self, project: Project) -> None:
        self._fields, self._sites = list(project.fields.all()), []
        for root in evenly(list(roots(project).filter(runs__isnull=False).distinct()), SITES_TRIED):
            reader = SetReader(root, timezone.now())
            pages = evenly([page for page in reader.pages if page.result], PAGES_TRIED)
            found = [each.cells for _, read in reader.read(pages) for each in read.records]
            self._sites.append(evenly(found, RECORDS_TRIED))

    def fit(self, fields: Sequence[Field]) -> Fit:
        """Two sites may have the same key: each has a table of its own."""
        key, empty, repeated = [field.key for field in fields], 0, 0
        for site in self._sites:
            counts = Counter(records.key_of(cells, key) for cells in site)
            empty += counts.pop("", 0)
            repeated += counts.total() - len(counts)
        return Fit(list(fields), sum(map(len, self._sites)), empty, repeated)

    def fits(self) -> list[Fit]:
        return [self.fit([field]) for field in self._fields]

    def suggestion(self) -> Fit | None:
        """A field that tells records apart and is unlikely to change, or else two that do."""
        lasting = sorted(filter(self._may_last, self._fields), key=self._rank)
        for size in (1, 2):
            some = lasting if size == 1 else lasting[:PAIRED_FIELDS]
            fits = [self.fit(fields) for fields in combinations(some, size)]
            if good := [each for each in fits if each.share >= GOOD_ENOUGH]:
                # Of codes and links the one that fits best. Failing those, likewise of names.
                return min(good, key=lambda fit: (max(1, self._rank(fit.fields[0])), -fit.share))
        return None

    def _may_last(self, field: Field) -> bool:
        """Prices may all differ today, and are just what changes tomorrow."""
        cells = (cells.get(field.key) for site in self._sites for cells in site)
        is_measure = field.type in (FieldType.PRICE, FieldType.NUMBER) or _MEASURE.search(
            field.name
        )
        is_single = all(len(cell[0]) == 1 for cell in cells if cell)
        return is_single and bool(_IDENTIFIER.search(field.name) or not is_measure)

    @staticmethod
    def _rank(field: Field) -> int:
        """A code outlasts a redesign, a link a change of wording, and a name a new picture."""
        if _IDENTIFIER.search(field.name):
            return 0
        if _PICTURE.search(field.name):
            return 4
        if field.type == FieldType.URL or _LINK.search(field.name):
            return 1
        return 2 if _NAME.search(field.name) else 3


def suggest(project: Project) -> list[Field]:
    """Empty until something has been run, or if no field would do."""
    found = Sample(project).suggestion()
    return found.fields if found else []
