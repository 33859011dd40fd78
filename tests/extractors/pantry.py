"""A small recipe site that states its values in the page, its head and its JSON-LD."""

import json

DISHES = [
    ("Leek soup", "Ida Lind", "$4.50"),
    ("Plum tart", "Tom Ash", "$6.20"),
    ("Rye bread", "Mia Roth", "$3.10"),
    ("Bean stew", "Ana Ruiz", "$5.80"),
    ("Oat cakes", "Lev Orlo", "$2.40"),
    ("Kale salad", "Noa Berg", "$7.90"),
]
FRAME = """<!doctype html><html lang=en><head><meta charset=utf-8><title>Pantry</title>{}</head>
<body><nav><a href=/>Home</a></nav><main>{}</main><footer>Pantry</footer></body></html>"""


def dish(number, stale_cook=None, price=None, advert=""):
    """With `stale_cook`, the page's data names another cook than its text."""
    name, cook, own_price = DISHES[number]
    data = {
        "@type": "Recipe",
        "name": name,
        "author": {"@type": "Person", "name": stale_cook or cook},
        "recipeCuisine": f"Valley {name.split()[0]}ish",
    }
    head = f"""<meta property=og:title content="{name}">
<script type="application/ld+json">{json.dumps(data)}</script>"""
    items = "".join(f"<li>{n + 2} cups for {name}</li>" for n in range(2 + number % 2))
    body = f"""<h1>{name}</h1><p class=cook>{cook}</p><p class=cost>{price or own_price}</p>
<img class=photo src="https://pantry.example/{number}.jpg" alt="">
<div class=story><p>We like {name}.</p>{advert}<p>So does {cook}.</p></div>
<h2>Ingredients</h2><ul class=ingredients>{items}</ul>"""
    return FRAME.format(head, body).encode()


def search(number, found=True):
    cards = "".join(
        f"<div class=card><h3>{name} {number}</h3><span class=cost>{price}{number}</span></div>"
        for name, _, price in DISHES[number % 3 :]
    )
    kind, heading = ("results", "Results") if found else ("suggested", "Popular today")
    body = f"<h1>Search</h1><section class={kind}><h2>{heading}</h2><div>{cards}</div></section>"
    return FRAME.format("", body).encode()


class Bench:
    """The Label screen's calls, on a page set that has learnt from `pages`."""

    def __init__(self, api, page_set, pages):
        self.api, self.page_set, self.path = api, page_set, f"page-sets/{page_set.pk}"
        self.upload({f"{number}.html": raw for number, raw in enumerate(pages)})
        self.learn()

    def upload(self, files):
        self.api.upload(self.page_set, files)

    def learn(self, **options):
        job = self.api.run_job(f"{self.path}/learn/", **options)
        assert job["state"] == "succeeded", job
        return job["warnings"]

    def id(self, page):
        return self.page_set.pages.get(name=f"{page}.html").pk

    def get(self, page, what):
        return self.api.get(f"pages/{self.id(page)}/{what}/")

    def post(self, what, expect=None, **body):
        return self.api.post(f"{self.path}/draft/{what}/", expect, **body)

    def patch(self, expect=None, **body):
        return self.api.patch(f"{self.path}/draft/", expect, **body)

    def draft(self):
        return self.api.get(f"{self.path}/draft/")

    def pick(self, field, text, page=0):
        start = self.get(page, "source")["source"].rindex(f">{text}<") + 1
        right = {"start": start, "end": start + len(text)}
        return self.post("picks", page=self.id(page), field=field, right=right)

    def group(self, text, page=0):
        """The first one in the page's body that gives a text."""
        body = self.get(page, "source")["source"].index("<body")
        values = self.get(page, "values")["values"]
        return next(v["group"] for v in values if v["text"] == text and v["span"]["start"] > body)

    def answer(self, page, answer, expect=None, **more):
        [doubt, *_] = self.get(page, "records")["doubts"]
        about = {"field": doubt["field"], "record": doubt["record"]}
        return self.post("answers", expect, page=self.id(page), answer=answer, **about | more)

    def records(self, page):
        rows = self.get(page, "records")["records"]
        return [{name: [v["text"] for v in cell] for name, cell in row.items()} for row in rows]

    def doubts(self, page):
        return [(each["field"], each["kind"]) for each in self.get(page, "records")["doubts"]]

    def witnesses(self, field, page=0):
        found = self.get(page, "witnesses")["witnesses"]
        return {each["part"]: each for each in found if each["field"] == field}

    def tally(self):
        self.api.finish(self.api.get(f"{self.path}/tally/")["job"])
        return self.api.get(f"{self.path}/tally/")["counts"]
