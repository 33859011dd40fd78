"""Cases about where records begin and end, and what is no record at all."""

from tests.engine.sites.site import case, detail, each, listing, record, when


def product(d, classes="item"):
    name, price = d.title(), d.price()
    markup = f'<li class="{classes}"><a href="{d.url()}">{name}</a> <span>{price}</span></li>'
    return markup, record(name=name, price=price)


@case
def duplicate_records(d):
    """Wholly equal records stand side by side and apart, and some pages have nothing else."""
    a, b, c = (product(d) for _ in range(3))
    return listing(
        d.deal("page", ([a, a, b], [a, b, c, a], [a, a, a], [a, b, b, c])), "<ul>{}</ul>"
    )


@case
def repeated_values_in_a_list(d):
    """A list within a record really repeats a value."""

    def item():
        name, scores = d.person(), [d.number(3, 5) for _ in d.some("holes", (2, 4, 5))]
        markup = f"<div><h4>{name}</h4><ol>{each(scores, '<li>{}</li>')}</ol></div>"
        return markup, record(name=name, score=scores)

    return listing(item() for _ in d.some())


@case
def lists_within_records(d):
    """A record has two lists, either of which may be empty, and a field after them."""

    def item():
        name, year = d.title(), d.number(1950, 2020)
        authors = [d.person() for _ in d.some("authors", (0, 1, 2, 3))]
        tags = d.words(len(d.some("tags", (0, 1, 2, 6 if d.fresh else 3))))
        by = when(each(authors, '<a href="/people">{}</a>', ", "), "<p>by {}</p>")
        markup = f"<div><h3>{name}</h3>{by}<ul>{each(tags, '<li>{}</li>')}</ul><i>{year}</i></div>"
        return markup, record(name=name, author=authors, tag=tags, year=year)

    return listing(item() for _ in d.some())


@case
def list_longer_than_any_seen(d):
    """A list had one or two values while learning, and later has many."""
    name = d.title()
    authors = [d.person() for _ in range(5 if d.fresh else 1 + d.page % 2)]
    links = each(authors, '<a href="/people">{}</a>', " &middot; ")
    return detail(f"<h1>{name}</h1><p>{links}</p>", record(name=name, author=authors))


@case
def same_count_while_learning(d):
    """Every learning page is full, with three records; later pages have more or fewer."""
    count = d.deal("count", (1, 2, 5, 9)) if d.fresh else 3
    return listing((product(d) for _ in range(count)), "<ul>{}</ul>")


@case
def flat_records_with_a_list(d):
    """No element holds a record, nor its list of performers; a rule ends each record."""

    def item():
        name, date = d.title(), d.date()
        acts = [d.person() for _ in d.some("acts", (1, 2, 3))]
        markup = f"<b>{name}</b><br>{each(acts, '<i>{}</i><br>')}{date}<hr>"
        return markup, record(name=name, act=acts, date=date)

    return listing((item() for _ in d.some()), "<h1>Concerts</h1>{}<p>Doors open at seven.</p>")


@case
def flat_records_with_optional_fields(d):
    """A heading starts each record, and the siblings after it may be missing."""

    def item():
        name, note = d.title(), d.often("note") and d.sentence()
        price = d.often("price") and d.price()
        markup = f"<h3>{name}</h3>{when(note, '<p>{}</p>')}{when(price, '<div>{}</div>')}"
        return markup, record(name=name, note=note, price=price)

    return listing(item() for _ in d.some())


@case
def flat_records_with_an_optional_start(d):
    """A record without an element may start with a picture, which is not its neighbour's."""

    def item():
        photo, name, price = d.often("photo") and d.image(), d.title(), d.price()
        markup = when(photo, '<img src="{}">') + f"<h3>{name}</h3><p>{price}</p>"
        return markup, record(photo_url=photo, name=name, price=price)

    return listing(item() for _ in d.some())


@case
def records_over_several_rows(d):
    """A record takes two or three classless rows, and a spacer row follows it."""

    def item():
        name, price, seller = d.title(), d.price(), d.person()
        note = d.seldom("note") and d.sentence()
        markup = (
            f"<tr><td><b>{name}</b></td><td>{price}</td></tr>"
            f'<tr><td colspan="2">Sold by {seller}</td></tr>'
            + when(note, '<tr><td colspan="2"><i>{}</i></td></tr>')
            + '<tr><td colspan="2"><hr></td></tr>'
        )
        return markup, record(name=name, price=price, seller=seller, note=note)

    return listing((item() for _ in d.some()), "<table>{}</table>")


@case
def records_as_lines(d):
    """Each record is a link and a bare text in one pre element."""

    def item():
        file, day, size = f"{d.word()}_{d.word()}.zip", d.iso_date(), d.number()
        markup = f'<a href="{file}">{file}</a>      {day}    {size}K'
        return markup, record(file=file, day=day, size=f"{size}K")

    return listing((item() for _ in d.some()), "<pre>{}\n</pre>")


@case
def link_is_the_record(d):
    """The record is a link with two values of its own, and zero or more pictures inside."""

    def item():
        link, sku, name = d.url(), d.code(), d.title()
        photos = [d.image() for _ in d.some("photos", (0, 1, 2, 3))]
        inner = f"<span>{name}</span>" + each(photos, '<img src="{}" alt="">')
        markup = f'<a href="{link}" data-sku="{sku}">{inner}</a>'
        return markup, record(page_url=link, sku=sku, name=name, photo_url=photos)

    return listing(item() for _ in d.some())


@case
def page_fields_around_a_list(d):
    """One value before the list and one after it belong to every record."""
    shop, date = d.title(), d.date()
    items = [(m, r | record(shop=shop, date=date)) for m, r in (product(d) for _ in d.some())]
    return listing(items, f"<h1>{shop}</h1><ul>{{}}</ul><p>Prices as of {date}</p>")


def _sections(d, section):
    items = []
    for _ in d.some("sections", (1, 2, 3, 4)):
        aisle, products = d.title(), [product(d) for _ in d.some("products", (1, 2, 3, 4))]
        items.append((section.format(aisle, "".join(markup for markup, _ in products)), None))
        items += [("", found | record(aisle=aisle)) for _, found in products]
    return items


@case
def sections_with_elements(d):
    """Each record takes the heading of the section that holds it."""
    return listing(_sections(d, "<section><h2>{}</h2><ul>{}</ul></section>"))


@case
def sections_without_elements(d):
    """Headings and lists alternate as siblings."""
    return listing(_sections(d, "<h2>{}</h2><ul>{}</ul>"))


@case
def headings_among_the_records(d):
    """A heading has the records' tag and stands in their list."""
    return listing(_sections(d, '<li class="divider">{}</li>{}'), "<ul>{}</ul>")


@case
def records_in_a_grid(d):
    """Records fill rows of three, and empty cells pad the last row."""
    people = [(d.person(), d.town()) for _ in d.some("people", (2, 4, 6, 8))]
    cells = [f"<td><b>{name}</b><br>{town}</td>" for name, town in people]
    cells += ["<td></td>"] * (-len(cells) % 3)
    rows = [(f"<tr>{''.join(cells[n : n + 3])}</tr>", None) for n in range(0, len(cells), 3)]
    found = [("", record(name=name, town=town)) for name, town in people]
    return listing(rows + found, "<table>{}</table>")


@case
def unclosed_cards(d):
    """No card is closed, so each lies within the last; fresh pages go deeper than any before."""

    def item():
        name, town = d.person(), d.often("town") and d.town()
        markup = f'<div class="member"><h4>{name}</h4>{when(town, "<p>{}</p>")}'
        return markup, record(name=name, town=town)

    return listing((item() for _ in range(12 if d.fresh else 3 + d.page)), "<section>{}</section>")


@case
def some_cards_unclosed(d):
    """A few cards lack their end tag, and hold the cards after them."""

    def item():
        name, price = d.title(), d.price()
        end = "</div>" if d.often("closed") else ""
        markup = f'<div class="lot"><h4>{name}</h4><p>{price}</p>{end}'
        return markup, record(name=name, price=price)

    return listing((item() for _ in d.some()), "<section>{}</section>")


@case
def unclosed_formatting(d):
    """A font tag is never closed, so the parser opens it again in every later record."""

    def item():
        name, price = d.title(), d.price()
        return f'<li><b>{name}</b> <font color="red">{price}', record(name=name, price=price)

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def threaded_comments(d):
    """Replies are records like any other, nested to a depth that learning never saw."""
    found = []

    def comment(depth):
        author, text = d.person(), d.sentence()
        found.append(record(author=author, text=text))
        replies = "".join(comment(depth - 1) for _ in range(depth and d.randint(1, 2)))
        inner = f"<cite>{author}</cite><p>{text}</p>{when(replies, '<ol>{}</ol>')}"
        return f'<li class="comment">{inner}</li>'

    thread = "".join(comment(depth) for depth in d.shuffled((0, 1, 4 if d.fresh else 2)))
    return listing([(thread, None), *(("", each) for each in found)], "<ol>{}</ol>")


@case
def adverts_between_records(d):
    """Adverts with the records' tag, a link and a price stand anywhere in the list."""
    items = [product(d) for _ in d.some()]
    for _ in d.some("adverts", (0, 1, 2, 2)):
        advert = f'<li class="advert"><a href="{d.url()}">{d.title()}</a> <b>{d.price()}</b></li>'
        items.insert(d.randint(0, len(items)), (advert, None))
    return listing(items, "<ul>{}</ul>")


@case
def sponsored_records(d):
    """Unwanted records differ from the wanted ones by one more class alone."""
    items = [product(d) for _ in d.some()]
    for _ in d.some("sponsored", (0, 1, 2, 2)):
        items.insert(d.randint(0, len(items)), (product(d, "item sponsored")[0], None))
    return listing(items, "<ul>{}</ul>")


@case
def zebra_first_and_last(d):
    """Records share no class: they are odd or even, first or last, or all of a list at once."""
    count = 1 if d.page == 5 else len(d.some())

    def classes(n):
        return ("odd", "even")[n % 2] + " first" * (n == 0) + " last" * (n == count - 1)

    return listing((product(d, classes(n)) for n in range(count)), "<ul>{}</ul>")


@case
def lead_record_in_other_markup(d):
    """The first story stands outside the list, with other tags."""
    stories = [record(title=d.title(), author=d.person()) for _ in d.some()]
    texts = [(story["title"][0], story["author"][0]) for story in stories]
    lead = '<div class="lead"><h1>{}</h1><p>{}</p></div>'.format(*texts[0])
    rest = "".join(f"<li><h3>{title}</h3><span>{author}</span></li>" for title, author in texts[1:])
    return listing([(f"{lead}<ul>{rest}</ul>", None), *(("", story) for story in stories)])


@case
def header_and_total_rows(d):
    """The first and last rows have the cells of a record and are none."""

    def item():
        name, price = d.title(), d.price()
        return f"<tr><td>{name}</td><td>{price}</td></tr>", record(name=name, price=price)

    total = f"<tr><td>Total</td><td>{d.price()}</td></tr>"
    around = f"<table><tr><td>Article</td><td>Price</td></tr>{{}}{total}</table>"
    return listing((item() for _ in d.some()), around)


@case
def related_items_like_the_records(d):
    """Blocks with the records' markup stand before and after them, on some pages."""

    def block(heading):
        others = "".join(product(d)[0] for _ in range(3))
        return when(d.often(heading), f"<div><h2>{heading}</h2><ul>{others}</ul></div>")

    around = block("Recently viewed") + "<div><h2>Results</h2><ul>{}</ul></div>" + block("See also")
    return listing((product(d) for _ in d.some()), around)


@case
def related_items_on_a_detail_page(d):
    """Other products use the classes of the page's own, whose price is sometimes missing."""
    card = '<div class="product"><h2 class="name">{}</h2>{}</div>'
    cost = '<p class="price">{}</p>'
    name, price = d.title(), d.often("price") and d.price()
    others = "".join(card.format(d.title(), cost.format(d.price())) for _ in d.some())
    body = f"{card.format(name, when(price, cost))}<aside>{others}</aside>"
    return detail(body, record(name=name, price=price))


@case
def pagination(d):
    """Page links are a list too, before and after the records, and they change on every page."""
    links = [f'<li><a href="?page={n}">{n}</a></li>' for n in range(1, d.page + 4)]
    links[d.page] = f"<li><span>{d.page + 1}</span></li>"
    back = when(d.page, '<li><a href="?page={}">Previous</a></li>')
    pager = f'<ul class="pages">{back}{"".join(links)}</ul>'
    around = f"<p>Page {d.page + 1} of 40</p>{when(d.page, pager)}<ul>{{}}</ul>{pager}"
    return listing((product(d) for _ in d.some()), around)
