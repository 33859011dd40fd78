"""A site's way of writing numbers and dates, where a placed field's values need it.

`$3.499` is ambiguous. The page's data may have the same amount as `3499`, and else the page's
language says how to read it. The data may also say that this `$` is ARS.
"""

from contextlib import suppress
from dataclasses import replace

from studio.engine.errors import ExtractorError
from studio.engine.evidence.polling import Choice, typed_at
from studio.engine.evidence.site import Site
from studio.engine.fields import Field, FieldType, typed_text
from studio.engine.page import NodePlace

# One for each decimal mark, and for each order of day and month.
_USUAL = ("en-US", "de-DE")
_CURRENCY_KEYS = (".priceCurrency", ":price:currency")


def localised(field: Field, choice: Choice) -> Field:
    """The field, with a locale if some of its values cannot be read without one."""
    places = choice.slot.some
    if field.locale or field.type in (FieldType.TEXT, FieldType.URL) or not choice.offer:
        return field
    if all(_read(field, place) for place in places):
        return field
    html = places[0].page.document.find("html")
    stated = {
        place.node.page: _read(field, place)
        for each in choice.offer.confirmers
        for place in each.slot.some
        if not each.slot.is_shown and _read(field, place)
    }
    candidates = [replace(field, locale=locale) for locale in _USUAL if stated]
    with suppress(ExtractorError):  # No language is declared, or an unknown one.
        declared = (html.attr("lang") if html is not None else None) or "?"
        candidates.insert(0, replace(field, locale=declared))

    def fit(candidate: Field) -> tuple[int, int]:
        read = [(_read(candidate, place), stated.get(place.node.page)) for place in places]
        return sum(own == other for own, other in read), sum(bool(own) for own, _ in read)

    return max([field, *candidates], key=fit)


def with_currency(field: Field, choice: Choice, site: Site) -> Field:
    """The field, with the one currency that the pages' data states, if its prices show its sign.

    A bare amount gets none: on a later page it could be in any currency, and nothing would show it.
    """
    if field.type is not FieldType.PRICE or field.currency or not choice.offer:
        return field
    stated = {
        text
        for slot in site.slots
        if not slot.is_shown and len(slot.texts[0]) == len("ARS")
        if any(name.sort == "key" and name.text.endswith(_CURRENCY_KEYS) for name in slot.names)
        for text in slot.texts
    }
    signs = {_typed(field, place).partition(" ")[2] for place in choice.slot.some}
    if len(stated) != 1 or "" in signs or signs == stated:
        return field
    try:
        told = replace(field, currency=min(stated))
    except ExtractorError:  # No currency has that code.
        return field
    is_read = all(_typed(told, place).endswith(told.currency) for place in choice.slot.some)
    return told if is_read else field


def _typed(field: Field, place: NodePlace) -> str:
    """Empty if it cannot be read."""
    value = typed_at(field, place)
    return "" if value.problem else typed_text(value)


def _read(field: Field, place: NodePlace) -> str:
    """The amount or the day."""
    return _typed(field, place).replace("T", " ").partition(" ")[0]
