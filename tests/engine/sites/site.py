"""A site is pages with their true records: some to learn from, and fresh ones to check on."""

import json
from dataclasses import dataclass

from studio.engine import Annotation, Page, Status, learn
from tests.engine.sites.data import Data

CASES = {}


@dataclass
class Sample:
    html: str
    records: list
    encoding: str = "utf-8"
    stray: bool = False
    """A page of another template. It is not annotated, and must give no records."""
    doubted: tuple = ()
    """The fields whose values are right, but unlike any that learning saw."""

    @property
    def raw(self):
        return self.html.encode(self.encoding)


@dataclass
class Site:
    name: str
    about: str
    learning: list
    fresh: list

    @classmethod
    def of(cls, name, about, make_page, data, learning):
        """As many fresh pages as learning pages, so that a corpus's halves fall the same way."""
        samples = []
        for data.page in range(learning + max(learning, 3)):
            data.fresh = data.page >= learning
            samples.append(make_page(data))
        return cls(name, about, samples[:learning], samples[learning:])

    def learn(self, learner):
        fields = tuple({f: None for s in self.learning for record in s.records for f in record})
        pages = [Page(sample.raw, f"{n}.html") for n, sample in enumerate(self.learning)]
        annotations = [
            (page, Annotation(page.name, sample.records, fields))
            for page, sample in zip(pages, self.learning, strict=True)
            if not sample.stray
        ]
        return learn(pages, learner=learner, annotations=annotations)

    def check(self, learner):
        """Demand the true records of every fresh page, and no needless warning."""
        extractor = self.learn(learner)
        for number, sample in enumerate(self.fresh, len(self.learning)):
            result = extractor.extract(sample.raw)
            where = f"{self.name}, page {number} ({result.status}: {result.reason})"
            assert result.records == sample.records, f"wrong records on {where}"
            assert {each["field"] for each in result.doubts} == set(sample.doubted), where
            expected = (
                Status.REJECTED
                if sample.stray
                else Status.PARTIAL
                if sample.doubted
                else Status.MATCHED
            )
            assert result.status == expected, f"wrong status on {where}"

    def write(self, parent):
        """Write the site as a page set of a corpus."""
        folder = parent / self.name
        (folder / "pages").mkdir(parents=True, exist_ok=True)
        lines = []
        for number, sample in enumerate(self.learning + self.fresh):
            (folder / "pages" / f"{number}.html").write_bytes(sample.raw)
            line = {"page": f"{number}.html", "records": sample.records}
            lines.append(json.dumps(line, ensure_ascii=False) + "\n")
        (folder / "truth.jsonl").write_text("".join(lines), "utf-8")
        origin = "The pages were generated from the records in truth.jsonl."
        (folder / "SOURCE.md").write_text(f"{self.about}\n{origin}\n", "utf-8")


def case(make_page=None, *, learning=4):
    """Register a function that makes one page from `Data`. Its docstring says what is hard."""

    def register(function):
        name = function.__name__.replace("_", "-")
        CASES[name] = lambda seed=0: Site.of(
            name, function.__doc__, function, Data(f"{name}/{seed}"), learning
        )
        return function

    return register(make_page) if make_page else register


def record(**fields):
    """A record from texts and lists of texts. Empty fields are left out."""
    return {
        name: [value] if isinstance(value, str) else list(value)
        for name, value in fields.items()
        if value
    }


def when(value, markup):
    """The markup with the value in place of `{}`, or nothing without a value."""
    return markup.format(value) if value else ""


def each(values, markup, separator=""):
    return separator.join(markup.format(value) for value in values)


def framed(body, *, title="Corner Market", head='<meta charset="utf-8">'):
    return f"""<!DOCTYPE html>
<html lang="en"><head>{head}<title>{title}</title><link rel="stylesheet" href="/site.css"></head>
<body><div id="top"><a href="/" class="brand">Corner Market</a>
<ul class="menu"><li><a href="/new">New</a></li><li><a href="/offers">Offers</a></li>
<li><a href="/contact">Contact</a></li></ul></div>
<div id="content">
{body}
</div>
<div id="bottom"><p>Open every day.</p><a href="/terms">Terms</a></div></body></html>
"""


def listing(items, around="{}", *, encoding="utf-8", **frame):
    """A page from (markup, record) pairs, with their markup in place of `{}` in `around`."""
    items = list(items)
    body = around.format("\n".join(markup for markup, _ in items))
    return Sample(framed(body, **frame), [found for _, found in items if found], encoding)


def detail(body, found, **frame):
    return Sample(framed(body, **frame), [found])
