"""Cases about one value: its characters, its edges, and where on the page it stands."""

from html import escape

from tests.engine.sites.site import case, detail, each, listing, record, when


@case
def declared_shift_jis(d):
    """A meta tag alone names the encoding, and the price has no spaces around it."""

    def item():
        name, yen = "".join(d.sample("桜森竹雪星空海鳥表能", 4)), d.number(100, 9000)
        return f"<tr><td>{name}</td><td>税込{yen}円です</td></tr>", record(name=name, yen=yen)

    head = '<meta http-equiv="content-type" content="text/html;charset=Shift_JIS">'
    return listing((item() for _ in d.some()), "<table>{}</table>", head=head, encoding="shift_jis")


@case
def undeclared_windows_1252(d):
    """No declaration, and bytes that Latin-1 lacks: the euro sign, curly quotes and a dash."""

    def item():
        name, price = f"{d.title()} – “crème brûlée” à {d.town()}", f"{d.amount()} €"
        return f"<dt>{name}</dt><dd>{price}</dd>", record(name=name, price=price)

    return listing((item() for _ in d.some()), "<dl>{}</dl>", head="", encoding="cp1252")


@case
def entities_and_astral_characters(d):
    """Entities are decoded once, in texts and attributes; line ends and emoji shift nothing."""

    def item():
        odd = d.deal("odd", ("R&D", "&lt;tag&gt;", "a < b > c", "🎻🎺", 'the "best"', "½ × 10³"))
        name, size, link = f"{d.word()} {odd} {d.word()}", d.number(), d.url() + "?a=1&copy=2"
        markup = (
            f'<li data-tip="1>0">\r\n<a href="{escape(link)}">{escape(name)}</a>\r\n'
            f"<span>\t{size}&#160;cm&sup3;\r\n</span></li>"
        )
        return markup, record(name=name, size=f"{size} cm³", page_url=link)

    return listing((item() for _ in d.some()), "<ol>{}</ol>")


@case
def search_terms_marked(d):
    """Marks fall anywhere in a title, even within a word, and some titles have none."""

    def item():
        a, b, c = d.words(3)
        marked = d.deal(
            "mark",
            (
                "{0} {1} {2}",
                "<mark>{0}</mark> {1} {2}",
                "{0} {3}<mark>{4}</mark> {2}",
                "{0} <mark>{1}</mark> <mark>{2}</mark>",
            ),
        ).format(a, b, c, b[:2], b[2:])
        date = d.date()
        markup = f'<li><a href="{d.url()}">{marked}</a><small>{date}</small></li>'
        return markup, record(title=f"{a} {b} {c}", date=date)

    return listing((item() for _ in d.some()), '<ul class="hits">{}</ul>')


@case
def price_in_pieces(d):
    """A price is spread over three inline elements."""

    def item():
        name, (whole, cents) = d.title(), d.amount().split(".")
        markup = (
            f'<div class="tile"><h4>{name}</h4><div class="cost"><span class="sign">$</span>'
            f'<span class="whole">{whole}</span><sup>.{cents}</sup></div></div>'
        )
        return markup, record(name=name, price=f"${whole}.{cents}")

    return listing(item() for _ in d.some())


@case
def text_of_many_paragraphs(d):
    """One value is the whole of a block, with any number of paragraphs, links and breaks."""
    name, parts, texts = d.title(), [], []
    for _ in d.some("paragraphs", (1, 2, 3, 5)):
        a, b, word = d.sentence(), d.sentence(), d.word()
        joint = d.deal("joint", (" <em>{}</em> ", ' <a href="/w">{}</a> ', "<br>{}<br>"))
        parts.append(f"<p>{a}{joint.format(word)}{b}</p>")
        texts.append(f"{a} {word} {b}")
    body = f'<h1>{name}</h1><div class="story">{"".join(parts)}</div><p>Share this story</p>'
    return detail(body, record(name=name, story=" ".join(texts)))


@case
def unseen_inline_tags(d):
    """A summary was plain text while learning, and later has emphasis in it."""
    name, a, b = d.title(), d.sentence(), d.sentence()
    summary = f"{a} <i>{b}</i>" if d.fresh else f"{a} {b}"
    return detail(f"<h1>{name}</h1><p>{summary}</p>", record(name=name, summary=f"{a} {b}"))


@case
def comments_and_scripts_in_values(d):
    """Comments and scripts stand inside values, as client-side frameworks leave them."""

    def item():
        name, amount = d.title(), d.amount()
        script = when(d.seldom("script") and d.number(), "<script>seen({})</script>")
        markup = f"<li><h3><!--[-->{name}<!--]-->{script}</h3><p>$<!-- -->{amount}</p></li>"
        return markup, record(name=name, price=f"${amount}")

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def constant_while_learning(d):
    """Two fields never vary while learning; one is a text and one an attribute."""
    name = d.title()
    state = d.choice(("Used", "Parts only")) if d.fresh else "New"
    currency = d.choice(("EUR", "NOK")) if d.fresh else "USD"
    body = (
        f"<h1>{name}</h1><ul><li>Free returns</li><li>Condition: <b>{state}</b></li></ul>"
        f'<meta itemprop="priceCurrency" content="{currency}">'
    )
    return detail(body, record(name=name, state=state, currency=currency))


@case
def constant_column(d):
    """A classless column holds one word while learning, so it looks like a caption."""

    def item():
        name, due = d.title(), d.date()
        state = d.choice(("Open", "Closed", "On hold")) if d.fresh else "Open"
        markup = f"<tr><td>{name}</td><td>{state}</td><td>{due}</td></tr>"
        return markup, record(name=name, state=state, due=due)

    return listing((item() for _ in d.some()), "<table>{}</table>")


@case
def attribute_values(d):
    """Values stand in data-*, datetime, alt and title, where the visible text says less."""

    def item():
        sku, day, name, stars = d.code(), d.iso_date(), d.title(), f"{d.randint(10, 50) / 10}"
        photo = d.image()
        markup = (
            f'<article data-sku="{sku}"><img src="/blank.gif" data-src="{photo}" alt="{name}">'
            f'<time datetime="{day}">some time ago</time><i title="{stars}"></i></article>'
        )
        return markup, record(sku=sku, day=day, name=name, stars=stars, photo_url=photo)

    return listing(item() for _ in d.some())


@case
def title_and_meta(d):
    """Values stand only in the head, whose meta tags come in any order and may be missing."""
    name, town, author, photo = d.title(), d.town(), d.often("author") and d.person(), d.image()
    tags = (
        when(author, '<meta name="author" content="{}">'),
        f'<meta property="og:image" content="{photo}">',
        f'<meta name="generator" content="Press {d.number()}">',
        f'<meta name="reviewer" content="{d.person()}">',
    )
    return detail(
        f"<p>{d.sentence()}</p>",
        record(name=name, town=town, author=author, photo_url=photo),
        title=f"{name} in {town} | Corner Market",
        head='<meta charset="utf-8">' + "".join(d.shuffled(tags)),
    )


@case
def parts_of_a_text(d):
    """Three values share one run of text, and each has several words."""

    def item():
        author, date, town, title = d.person(), d.date(), d.town(), d.title()
        markup = f"<div><h3>{title}</h3><p>Posted by {author} on {date} ({town})</p></div>"
        return markup, record(title=title, author=author, date=date, town=town)

    return listing(item() for _ in d.some())


@case
def singular_and_plural(d):
    """The word after a number changes with the number."""

    def item():
        title, count = d.title(), "1" if d.seldom("one") else d.number()
        noun = "reply" if count == "1" else "replies"
        markup = f"<li><b>{title}</b> <span>{count} {noun}</span></li>"
        return markup, record(title=title, replies=count)

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def optional_part_of_a_text(d):
    """A text ends with a part that only some records have."""

    def item():
        title, town, miles = d.title(), d.town(), d.often("miles") and d.number()
        markup = f"<li><h3>{title}</h3><p>Based in {town}{when(miles, ' - {} miles')}</p></li>"
        return markup, record(title=title, town=town, miles=miles)

    return listing((item() for _ in d.some()), "<ul>{}</ul>")


@case
def separator_inside_a_value(d):
    """The title's separator also occurs within some names."""
    name = f"{d.title()} - {d.title()}" if d.deal("dash", (True, False)) else d.title()
    body = f"<p>{d.sentence()}</p>"
    return detail(body, record(name=name), title=f"{name} - Corner Market")


@case
def list_in_one_text(d):
    """A list's values share one text, with commas between them."""
    name, tags = d.title(), d.words(len(d.some("tags", (1, 2, 3, 5))))
    body = f"<h1>{name}</h1><p>Filed under: {each(tags, '{}', ', ')}</p>"
    return detail(body, record(name=name, tag=tags))


@case
def lines_of_an_address(d):
    """Values are the lines of one element, and a captioned line may be missing."""

    def item():
        name, street, town = d.person(), f"{d.number()} {d.word().title()} Road", d.town()
        phone, fax = d.often("phone") and d.number(10**6, 10**7), d.number(10**6, 10**7)
        lines = f"{name}<br>{street}<br>{town}<br>{when(phone, 'Tel. {}<br>')}Fax {fax}"
        found = record(name=name, street=street, town=town, phone=phone, fax=fax)
        return f"<address>{lines}</address>", found

    return listing(item() for _ in d.some())


@case
def value_beside_a_badge(d):
    """A heading's own text is the value; a badge inside the heading is not part of it."""

    def item():
        name, price = d.title(), d.price()
        badge = when(d.seldom("badge"), ' <span class="badge">New!</span>')
        return f"<div><h3>{name}{badge}</h3><p>{price}</p></div>", record(name=name, price=price)

    return listing(item() for _ in d.some())


@case
def field_sometimes_a_link(d):
    """A maker is a link on some records and bare text on others."""

    def item():
        name, maker, year = d.title(), d.person(), d.number(1950, 2020)
        cell = f'<a href="{d.url()}">{maker}</a>' if d.often("link") else maker
        markup = f"<tr><td>{name}</td><td>{cell}</td><td>{year}</td></tr>"
        return markup, record(name=name, maker=maker, year=year)

    return listing((item() for _ in d.some()), "<table>{}</table>")


@case
def value_of_another_shape(d):
    """A price was always a number while learning; its own element later holds words."""

    def item():
        name = d.title()
        price = d.choice(("Free", "$1,204.00", "Ask us")) if d.fresh else d.price()
        markup = f'<li><span class="name">{name}</span> <span class="price">{price}</span></li>'
        return markup, record(name=name, price=price)

    sample = listing((item() for _ in d.some()), "<ul>{}</ul>")
    sample.doubted = ("price",) * any(r["price"][0][0].isalpha() for r in sample.records)
    return sample


@case
def value_shown_twice(d):
    """A name also stands in the trail and the title, which cut long names short."""
    name = d.title() + (" " + d.title() + " " + d.title() if d.page % 2 else "")
    short = name if len(name) < 36 else name[:33] + "..."
    body = f'<p class="trail"><a href="/">Home</a> / <span>{short}</span></p><h1>{name}</h1>'
    return detail(body, record(name=name), title=short)
