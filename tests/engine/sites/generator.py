"""Random templates filled with random data. One seed always gives the same site."""

from tests.engine.sites.data import Data
from tests.engine.sites.site import Sample, Site, each, when
from tests.engine.sites.slots import ATTRIBUTES, LISTS, TEXTS, Facts, Style, field_slot, title_slot


class Frame:
    """All that stands around the records, with parts that change from page to page."""

    def __init__(self, style):
        self.style = style
        self.menu = each(
            style.design.words(style.design.randint(3, 7)), '<li><a href="/{0}">{0}</a></li>'
        )
        self.brand = style.design.title()
        self.depth = style.design.randint(0, 3)
        self.banner = style.uses("banner", 0.4)
        self.sidebar = style.uses("sidebar", 0.5) and style.design.choice(("before", "after"))
        self.scripts = style.uses("scripts", 0.5)

    def render(self, d, content):
        element = self.style.element
        for level in range(self.depth):
            content = element(d, "div", f"wrap{level}", content)
        columns = [element(d, "div", "main", content)]
        if self.sidebar:
            links = "".join(
                f'<li><a href="{d.url()}">{d.title()}</a></li>' for _ in d.some("links")
            )
            sidebar = element(d, "div", "side", f"<h2>Popular</h2><ul>{links}</ul>")
            columns.insert(0 if self.sidebar == "before" else 1, sidebar)
        if self.banner and d.deal("banner", (True, False)):
            columns.insert(0, element(d, "div", "banner", f"<b>Today only</b> {d.sentence()}"))
        script = when(self.scripts, f'<script>var id = "{d.hash()}", t = "<div><h3>";</script>')
        return (
            f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{self.brand}</title>{script}'
            f"</head><body>{element(d, 'nav', 'menu', f'<ul>{self.menu}</ul>')}{''.join(columns)}"
            f"{element(d, 'div', 'end', f'{self.brand}, served in {d.number()} ms')}{script}"
            "</body></html>"
        )


class Template:
    """A page with one record (`detail`), or with many as `cards`, `rows` or a `flat` run."""

    def __init__(self, design):
        self.style = style = Style(design)
        self.frame = Frame(style)
        self.layout = style.pick("detail", "detail", "cards", "cards", "cards", "rows", "flat")
        is_list = self.layout != "detail"
        self.gap = design.choice(("", "\n", "\n    "))
        self.comments = style.uses("comments", 0.3)
        self.reordered = self.layout in ("detail", "cards") and style.uses("reordered", 0.2)
        self.sections = is_list and style.uses("sections", 0.25)
        self.page_field = is_list and style.uses("page field", 0.25)
        self.adverts = is_list and style.uses("adverts", 0.3)
        self.zebra = self.layout in ("cards", "rows") and style.uses("zebra", 0.3)
        self.no_end_tags = self.layout == "rows" and style.uses("no end tags", 0.4)
        self.card = design.choice((("ul", "li"), ("div", "div"), ("div", "article")))
        self.inner_box = self.layout in ("detail", "cards") and style.uses("inner box", 0.4)

        fields = design.sample([*TEXTS, *LISTS, *ATTRIBUTES], design.randint(2, 6))
        facts = []
        if self.layout != "rows" and style.uses("keys and values", 0.3):
            facts = [field for field in fields if field in TEXTS][:3]
        self.title = title_slot(style)
        self.slots = [
            field_slot(style, f, movable=self.reordered) for f in fields if f not in facts
        ]
        if facts:
            self.slots.insert(design.randint(0, len(self.slots)), Facts(style, facts))

    def page(self, d):
        element, records = self.style.element, []
        if self.layout == "detail":
            content = self._record(d, 0, {}, records)
        else:
            shared = {"shop": [d.title()]} if self.page_field else {}
            content = element(d, "h1", "shop", shared["shop"][0] if shared else "Catalogue")
            for _ in d.some("sections", (1, 2, 3)) if self.sections else [0]:
                if self.sections:
                    shared = shared | {"aisle": [d.title()]}
                    content += element(d, "h2", "aisle", shared["aisle"][0])
                content += self._list(d, shared, records)
        return Sample(self.frame.render(d, content), records)

    def _list(self, d, shared, records):
        outer, item = {"rows": ("table", "tr"), "flat": ("div", "aside")}.get(
            self.layout, self.card
        )
        items = [self._record(d, n, shared, records) for n in d.some("records", (1, 3, 4, 6))]
        if self.adverts and d.often("advert"):
            advert = f'<ins>Advertisement</ins><iframe src="{d.url()}"></iframe>'
            advert = f'<td colspan="9">{advert}</td>' if self.layout == "rows" else advert
            items.insert(d.randint(0, len(items)), self.style.element(d, item, "advert", advert))
        return self.style.element(d, outer, "results", self.gap.join(items))

    def _record(self, d, position, shared, records):
        element, found = self.style.element, dict(shared)
        records.append(found)
        title = self.title.render(d, found)
        parts = [slot.render(d, found) for slot in self.slots]
        if self.reordered:
            parts = d.shuffled(parts)
        if self.comments:
            title += f"<!-- <p>{d.hash()}</p> -->"
        stripe = ("odd", "even")[position % 2] if self.zebra else ""
        if self.layout == "rows":
            cells = each([title, *parts], "<td>{}" if self.no_end_tags else "<td>{}</td>")
            row = element(d, "tr", "result", cells, stripe)
            return row.removesuffix("</tr>") if self.no_end_tags else row
        rest = self.gap.join(parts)
        inner = title + self.gap + (element(d, "div", "body", rest) if self.inner_box else rest)
        if self.layout == "flat":
            return inner
        return element(
            d, "div" if self.layout == "detail" else self.card[1], "result", inner, stripe
        )


def generate(seed):
    template = Template(Data(f"design/{seed}"))
    about = f"A random template: {', '.join(sorted(template.style.features))}."
    learning = 6 if template.layout == "detail" else 4
    return Site.of(f"site-{seed:03}", about, template.page, Data(f"data/{seed}"), learning)
