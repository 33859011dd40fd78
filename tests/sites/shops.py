"""Small shops, each with a design of its own, that state their products as real ones do."""

import json
from dataclasses import dataclass

NAMES = ["north", "south", "east", "west", "harbour", "mead", "summit", "vale", "isle", "forest"]
GOODS = ["Amber Kelp Soap", "Otter Lantern", "Juniper Kettle", "Slate Notebook", "Heron Umbrella"]
BRANDS = ["Halden", "Morrow & Finch", "Oakum"]
# For each design: what holds the product, its title, and a pair of caption and value.
_TAGS = [("main", "h1", "dl", "dt", "dd"), ("article", "h1", "p", "b", "span")]
_TAGS += [("section", "h1", "div", "label", "em")]


@dataclass(frozen=True)
class Product:
    title: str
    price: str
    sku: str
    brand: str
    availability: str


def host(shop):
    return f"{NAMES[shop % len(NAMES)]}{shop // len(NAMES) or ''}.example"


def product(shop, number):
    return Product(
        f"{GOODS[(shop + number) % len(GOODS)]} {10 + number}",
        f"{12 + 7 * number + shop}.{(5 + 11 * number) % 89 + 11}",
        f"{host(shop)[:2].upper()}-{4107 + 13 * number + shop}",
        BRANDS[(shop + number) % len(BRANDS)],
        "OutOfStock" if number % 3 == 2 else "InStock",
    )


def page(shop, number):
    """Every other shop also has JSON-LD, and a second price."""
    item, own = product(shop, number), "".join(chr(97 + int(digit)) for digit in str(shop))
    box, heading, pair, caption, value = _TAGS[shop % len(_TAGS)]
    facts = {"SKU": item.sku, "Brand": item.brand.replace("&", "&amp;")}
    facts["Availability"] = "In stock" if item.availability == "InStock" else "Out of stock"
    rows = "".join(
        f'<{pair} class="{own}-{name.lower()}"><{caption}>{name}:</{caption}> '
        f"<{value}>{text}</{value}></{pair}>"
        for name, text in facts.items()
    )
    offer = {"@type": "Offer", "price": item.price, "priceCurrency": "EUR"}
    offer["availability"] = f"https://schema.org/{item.availability}"
    data = {"@type": "Product", "name": item.title, "sku": item.sku, "brand": item.brand}
    script = f'<script type="application/ld+json">{json.dumps(data | {"offers": offer})}</script>'
    trade = f'<p class="{own}-trade">Trade price: <i>€{number + 3}.40</i></p>'
    menu = "".join(f'<li class="{own}-to-{n}"><a href="/{own}/{n}">{n} {own}</a>' for n in NAMES)
    return (
        f"<!doctype html><html lang=en><meta charset=utf-8><title>{item.title} | {host(shop)}"
        f'</title><link rel=canonical href="https://{host(shop)}/p/{number}">{script * (shop % 2)}'
        f'<nav id="{own}-menu"><ul>{menu}</ul></nav><{box} class="{own}-product">'
        f'<{heading} class="{own}-title">{item.title}</{heading}>'
        f'<img class="{own}-photo" src="/photos/{item.sku}.jpg" alt="{item.title}">'
        f'<p class="{own}-price">€{item.price}</p>'
        f"{trade * (shop % 2)}{rows}"
        f'<button>Add to cart</button></{box}><footer class="{own}-foot">Since 1999</footer>'
    ).encode()


def pages(shop, numbers=range(4)):
    return {f"{host(shop)}/{number}.html": page(shop, number) for number in numbers}
