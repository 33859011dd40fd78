"""Cases about telling a record's fields apart when they go missing, move or look alike."""

from tests.engine.sites.site import case, detail, each, listing, record, when


@case
def blank_cells(d):
    """Numbers differ by column alone; a blank is empty or a hard space; end tags are left out."""

    def item():
        name = d.town()
        medals = {k: d.often(k) and d.number(1, 60) for k in ("gold", "silver", "bronze")}
        cells = each((n or d.deal("blank", ("", "&nbsp;")) for n in medals.values()), "<td>{}")
        return f"<tr><th>{name}{cells}", record(name=name, **medals)

    around = "<table><thead><tr><th>Town<th>Gold<th>Silver<th>Bronze<tbody>{}</table>"
    return listing((item() for _ in d.some()), around)


@case
def optional_middle_field(d):
    """Of four classless lines the second and third may be missing; their shapes tell them apart."""

    def item():
        name, price = d.title(), d.price()
        date, code = d.often("date") and d.date(), d.often("code") and d.code()
        lines = each(filter(None, (name, date, code, price)), "<p>{}</p>")
        return f"<li>{lines}</li>", record(name=name, date=date, code=code, price=price)

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def optional_first_and_last(d):
    """A record's first and last elements may be missing."""

    def item():
        photo, name = d.often("photo") and d.image(), d.title()
        note = d.often("note") and d.sentence()
        inner = when(photo, '<img src="{}">') + f"<h3>{name}</h3>" + when(note, "<p>{}</p>")
        return f"<section>{inner}</section>", record(photo_url=photo, name=name, note=note)

    return listing(item() for _ in d.some())


@case
def rare_field(d):
    """One learning record in all has the field."""

    def item(position):
        name, price = d.title(), d.price()
        coupon = (d.seldom("coupon") if d.fresh else (d.page, position) == (2, 1)) and d.code()
        extra = when(coupon, '<span class="coupon">{}</span>')
        markup = f'<li><b>{name}</b>{extra}<span class="price">{price}</span></li>'
        return markup, record(name=name, coupon=coupon, price=price)

    return listing(map(item, d.some()), "<ul>{}</ul>")


@case
def reordered_fields(d):
    """Fields of one shape come in any order, and only their classes name them."""

    def item():
        crew = {role: d.person() for role in ("director", "writer", "editor")}
        lines = "".join(f'<p class="{role}">{crew[role]}</p>' for role in d.shuffled(crew))
        name = d.title()
        return f'<div class="film"><h2>{name}</h2>{lines}</div>', record(name=name, **crew)

    return listing(item() for _ in d.some())


def _facts(d):
    """Captioned facts in any order, some missing, with captions on fresh pages that are new."""
    wanted = {"Width": d.number() + " mm", "Depth": d.number() + " mm", "Designer": d.person()}
    wanted = {key: value for key, value in wanted.items() if d.often(key)}
    others = {"Height": d.number() + " mm", "Made in": d.town()}
    if d.fresh:
        others |= {"Seat width": d.number() + " mm", "Importer": d.person()}
    found = {key.lower(): value for key, value in wanted.items()}
    return d.shuffled((wanted | others).items()), found


def _fact_sheet(d, around, line):
    name, (facts, found) = d.title(), _facts(d)
    lines = "".join(line.format(*fact) for fact in facts)
    return detail(f"<h1>{name}</h1>{around.format(lines)}", record(name=name, **found))


@case
def key_value_table(d):
    """Rows of two plain cells move and go missing, and a new key contains a known one."""
    return _fact_sheet(d, "<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>")


@case
def key_value_definitions(d):
    """Keys and values are siblings in a dl, in any order."""
    return _fact_sheet(d, "<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>")


@case
def key_value_lines(d):
    """Bold keys and bare values share one paragraph, in any order."""
    return _fact_sheet(d, "<p>{}</p>", "<b>{}:</b> {}<br>")


@case
def key_value_texts(d):
    """Each key shares a text with its value, in any order."""
    return _fact_sheet(d, "<ul>{}</ul>", "<li>{}: {}</li>")


@case
def key_after_value(d):
    """Each caption follows its value, in any order."""
    return _fact_sheet(d, "<div>{}</div>", "<div><strong>{1}</strong><small>{0}</small></div>")


@case
def key_value_in_records(d):
    """Every record of a list has its own key/value table."""

    def item():
        name, (facts, found) = d.title(), _facts(d)
        rows = "".join(f"<tr><th>{key}</th><td>{value}</td></tr>" for key, value in facts)
        return f"<div><h2>{name}</h2><table>{rows}</table></div>", record(name=name, **found)

    return listing(item() for _ in d.some())


@case
def key_with_many_values(d):
    """A key of a dl has any number of values, and so has the unwanted key beside it."""
    name = d.title()
    people = {k: [d.person() for _ in d.some(k, (1, 2, 3, 4))] for k in ("Cast", "Crew", "Music")}
    terms = "".join(f"<dt>{key}</dt>{each(people[key], '<dd>{}</dd>')}" for key in people)
    found = record(name=name, cast=people["Cast"], music=people["Music"])
    return detail(f"<h1>{name}</h1><dl>{terms}</dl>", found)


@case
def fields_named_by_icons(d):
    """Only the class of an empty icon says what the number beside it is."""

    def item():
        name = d.title()
        rooms = {key: d.number(1, 9) for key in ("bed", "bath", "car") if d.often(key)}
        icons = "".join(f'<span><i class="icon icon-{k}"></i> {n}</span>' for k, n in rooms.items())
        return f"<li><h3>{name}</h3><div>{icons}</div></li>", record(name=name, **rooms)

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def fields_named_by_attributes(d):
    """Only itemprop tells optional fields of one shape apart."""

    def item():
        name = d.title()
        people = {key: d.person() for key in ("author", "translator", "editor") if d.often(key)}
        spans = " ".join(f'<span itemprop="{key}">{who}</span>' for key, who in people.items())
        return f"<article><h3>{name}</h3>{spans}</article>", record(name=name, **people)

    return listing(item() for _ in d.some())


@case
def lists_under_headings(d):
    """Lists of one markup differ by the heading before them, and any may be missing."""
    name, body, lists = d.title(), "", {}
    for heading in ("Tools", "Parts", "Tips"):
        if d.often(heading):
            lists[heading] = [d.title() for _ in d.some(heading + " items", (2, 3, 5))]
            body += f"<h2>{heading}</h2><ul>{each(lists[heading], '<li>{}</li>')}</ul>"
    found = record(name=name, tool=lists.get("Tools"), part=lists.get("Parts"))
    return detail(f"<h1>{name}</h1>{body}", found)


@case
def equal_values_in_two_fields(d):
    """Scores are often equal, and one match's guest is the next one's host."""
    count = len(d.some())
    towns = [d.town() for _ in range(count + 1)]

    def item(n):
        scored = d.number(0, 4)
        conceded = scored if d.often("draw") else d.number(5, 8)
        cells = each((towns[n], scored, conceded, towns[n + 1]), "<td>{}</td>")
        found = record(host=towns[n], scored=scored, conceded=conceded, guest=towns[n + 1])
        return f"<tr>{cells}</tr>", found

    return listing(map(item, range(count)), "<table>{}</table>")


@case
def sale_price_beside_old_price(d):
    """The price has other markup in a sale, where the old price takes its place."""

    def item():
        name, price, old = d.title(), d.price(), d.seldom("sale") and d.price()
        cost = f'<span class="amount">{price}</span>'
        if old:
            cost = f'<del><span class="amount">{old}</span></del> <ins>{cost}</ins>'
        markup = f'<li><h2>{name}</h2><p class="price">{cost}</p></li>'
        return markup, record(name=name, price=price, old_price=old)

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def old_price_by_class(d):
    """An unwanted old price comes first, and differs from the price by one more class."""

    def item():
        name, price = d.title(), d.price()
        old = when(d.seldom("sale") and d.price(), '<span class="price was">{}</span>')
        markup = f'<div class="offer"><b>{name}</b>{old}<span class="price">{price}</span></div>'
        return markup, record(name=name, price=price)

    return listing(item() for _ in d.some())


@case
def spanning_cells(d):
    """A notice spans two columns on some rows, and the last column stays what it is."""

    def item():
        train, platform = d.code(), d.number(1, 20)
        times = {key: f"{d.number(10, 23)}:{d.number(10, 59)}" for key in ("arrives", "leaves")}
        if d.seldom("cancelled"):
            times = {}
        cells = each(times.values(), "<td>{}</td>") or '<td colspan="2">Cancelled</td>'
        markup = f"<tr><td>{train}</td>{cells}<td>{platform}</td></tr>"
        return markup, record(train=train, platform=platform, **times)

    around = "<table><tr><th>Train<th>Arrives<th>Leaves<th>Platform</tr>{}</table>"
    return listing((item() for _ in d.some()), around)


@case
def cell_spanning_rows(d):
    """A town's cell spans its rows, so the later rows have one cell fewer."""
    items = []
    for _ in d.some("towns", (2, 3, 4)):
        town, rows = d.town(), d.some("rows", (1, 2, 3))
        for row in rows:
            name, price = d.title(), d.price()
            first = "" if row else f'<td rowspan="{len(rows)}">{town}</td>'
            markup = f"<tr>{first}<td>{name}</td><td>{price}</td></tr>"
            items.append((markup, record(town=town, name=name, price=price)))
    return listing(items, "<table><tr><th>Town<th>Hotel<th>Price</tr>{}</table>")


def _table(d, columns):
    def item():
        row = {"Team": d.title(), "Won": d.number(), "Lost": d.number(), "Tied": d.number()}
        cells = each((row[column] for column in columns), "<td>{}</td>")
        return f"<tr>{cells}</tr>", record(team=row["Team"], won=row["Won"], lost=row["Lost"])

    around = f"<table><thead><tr>{each(columns, '<th>{}</th>')}</tr></thead>{{}}</table>"
    return listing((item() for _ in d.some()), around)


@case
def columns_in_another_order(d):
    """Columns of numbers change places from page to page; the header row names them."""
    orders = ("Won Lost Tied", "Lost Won Tied", "Tied Won Lost")
    return _table(d, ["Team", *d.deal("order", orders).split()])


@case
def optional_column(d):
    """Some pages have one more column in the middle."""
    return _table(d, d.deal("columns", ("Team Won Lost", "Team Won Tied Lost")).split())


@case
def unstable_class_names(d):
    """Every page has newly hashed classes, and ids that hold a record's number."""
    card, head, line = (f"css-{d.hash()}" for _ in range(3))

    def item():
        name, author, price = d.title(), d.person(), d.price()
        markup = (
            f'<div class="{card}" id="p{d.number()}"><div class="{head}">{name}</div>'
            f'<div class="{line}">{author}</div><div class="css-{d.hash()}">{price}</div></div>'
        )
        return markup, record(name=name, author=author, price=price)

    return listing((item() for _ in d.some()), f'<div class="css-{d.hash()}">{{}}</div>')


@case
def class_names_with_a_build_suffix(d):
    """Classes keep their stem and change their hash with each build; fields are optional."""
    build = d.hash()

    def item():
        name = d.title()
        people = {key: d.person() for key in ("seller", "maker") if d.often(key)}
        lines = "".join(f'<p class="Card_{k}__{build}">{who}</p>' for k, who in people.items())
        markup = f'<div class="Card_root__{build}"><h3>{name}</h3>{lines}</div>'
        return markup, record(name=name, **people)

    return listing(item() for _ in d.some())


@case
def classes_that_hold_data(d):
    """Classes name a record's number, category and state, and fresh pages bring new ones."""

    def item():
        name, stock = d.title(), d.deal("stock", ("plenty", "few", "none"))
        markup = (
            f'<li class="post post-{d.number()} category-{d.word()}"><h3>{name}</h3>'
            f'<span class="stock-{stock}">{stock}</span></li>'
        )
        return markup, record(name=name, stock=stock)

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def optional_wrapper(d):
    """Featured records have one more element around their fields."""

    def item():
        name, price = d.title(), d.price()
        inner = f'<h3 class="name">{name}</h3><p class="price">{price}</p>'
        if d.seldom("featured"):
            inner = f'<div class="glow">{inner}</div>'
        return f"<li>{inner}</li>", record(name=name, price=price)

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def new_block_before_the_fields(d):
    """Fresh pages have a notice that no learning page had, with the tag of the fields' block."""
    name, author, price = d.title(), d.person(), d.price()
    notice = when(d.fresh, '<div class="notice"><p>We are closed on Monday.</p></div>')
    body = f"{notice}<div><h1>{name}</h1><p>{author}</p><p>{price}</p></div>"
    return detail(body, record(name=name, author=author, price=price))
