"""Three days of a long list, in a studio of this process's own. Prints the figures as JSON."""

import json
import sys
from dataclasses import replace
from functools import partial
from itertools import islice

import django
from django.core.management import call_command

from studio.engine import Annotation, Page, learn
from studio.engine.fields import Field, FieldType
from tests.bench.support.timing import timed

PER_PAGE = 50
ADDRESS = "https://kelp.example/shop?page={}"


def record(number, cents):
    price = f"${cents // 100}.{cents % 100:02}"
    name = f"Lantern no. {number * 7919 % 100_003}"
    return {"name": name, "sku": f"KP-{number}", "price": price, "link": f"/items/{number}"}


def pages_of(prices):
    records = [record(*each) for each in prices.items()]
    for start in range(0, len(records), PER_PAGE):
        shown = records[start : start + PER_PAGE]
        cards = "".join(
            '<li class="product"><h2><a href="{link}">{name}</a></h2>'
            '<p class="sku">{sku}</p><p class="price">{price}</p></li>'.format(**each)
            for each in shown
        )
        text = f"<!doctype html><title>Shop</title><h1>All goods</h1><ul>{cards}</ul><p>Kelp</p>"
        address = ADDRESS.format(start // PER_PAGE)
        yield Page(text.encode(), address, url=address), shown


def days(count):
    prices = {number: 500 + number * 37 % 9000 for number in range(count)}
    yield "first", prices
    prices = {n: cents + (n % 100 == 0) for n, cents in prices.items() if n % 100 != 1}
    prices |= dict.fromkeys(range(count, count + count // 100), 999)
    yield "second", prices
    yield "third", {number: cents + 1 for number, cents in prices.items()}


def learnt(prices):
    some = list(islice(pages_of(prices), 5))
    page, shown = some[0]
    records = [{name: [text] for name, text in each.items()} for each in shown]
    annotation = Annotation(page.name, records, tuple(shown[0]))
    extractor = learn([page for page, _ in some], annotations=[(page, annotation)])
    fields = (Field("name"), Field("sku"), Field("price", FieldType.PRICE), Field("link"))
    return replace(extractor, fields=fields)


def extract(extractor, pages):
    while pages:  # Each is dropped, with its tree, once it is read.
        assert extractor.extract(pages.pop()).typed


def main(count):
    django.setup()
    call_command("migrate", verbosity=0)
    from django.contrib.auth.models import User

    from studio.changes import intake, keys, tasks
    from studio.pagesets import captures
    from studio.projects.services import create_project
    from studio.runs import publishing, running
    from studio.runs import tasks as run_tasks

    owner = User.objects.create_user("owner")
    project = create_project(owner, "Shop")
    page_set, version = project.page_sets.create(name="List"), None
    for name, prices in days(count):
        batch = captures.open_batch(page_set, name, owner)
        captures.store(batch, [captures.Captured.of(p.name, p.raw) for p, _ in pages_of(prices)])
        captures.close_batch(batch)
        if version is None:
            extractor = learnt(prices)
            version = publishing.publish(
                publishing.from_file, page_set, owner, file=extractor.dumps()
            )
            keys.set_key(project, [project.fields.get(name="sku")], owner)
        pages = [page for page, _ in pages_of(prices)]
        _, extracting = timed(partial(extract, extractor, pages))
        _, whole_run = timed(partial(run_tasks.run, running.start(version, owner, batch).job_id))
        _, comparing = timed(partial(tasks.compare_records, intake.start(page_set).pk))
        found = intake.latest(page_set)
        yield name, [found.new, found.changed, found.gone], [extracting, whole_run, comparing]


if __name__ == "__main__":
    json.dump(list(main(int(sys.argv[1]))), sys.stdout)
