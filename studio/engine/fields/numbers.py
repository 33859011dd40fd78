"""Numbers and prices. "1,234.5" can be read one way only; "1.234" needs a locale."""

import re
import unicodedata
from decimal import Decimal

from studio.engine.fields.locales import conventions
from studio.engine.fields.problem import ValueProblemError

# Longer runs of digits are identifiers, and are slow to convert.
MAX_DIGITS = 100

_NUMBER = re.compile(r"(?:(?<![\w.,])[.,])?\d+(?:[.,'’]\d+| \d{3}(?!\d))*")
# A currency may touch its amount: USD12, Rs500, R99.
_IN_A_WORD = re.compile(r"(?<![A-Za-z])(?!(?:[A-Z]{3}|Rs|Rp|RM|kr|R|x)$)[A-Za-z]+$")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MOST_WORDS = 4
_UNIT_POWER = re.compile(r"(?<=[a-z])[²³]")
_RAISED = re.compile(r"[⁰¹²³⁴-⁹]+")
_SPACERS = re.compile(r"['’ ]")
# Thousands, or the lakhs and crores of South Asia, with "_" for the mark between groups.
_WHOLE_PART = re.compile(r"\d*|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3}")
_MINUS = re.compile(r"(?:^|[\s:(])[-−–](?:[A-Z]{0,3}[^\w\s] ?)?$|^[^\w\s][-−–]$")
_ACCOUNTING_MINUS = re.compile(r"\W?\([^()]*\)|.*\d-")
_NOT_AN_AMOUNT = re.compile(r"\d ?([%¢]|(?:p|c|ct|cents?|pence)\b)")
_SCALE = re.compile(
    r"(?:[kKMB]|m(?=\W*$)|bn)\b"
    r"| ?(?:[万萬億亿千]|(?i:thousand|lakh|crore|[mb]illi[oa]\w+|trillion|mio|mrd|tsd)s?\b)"
    r"| (?:[KM]|bn)\b"
)
# Symbols that stand for one currency wherever they are used. "$", "¥" and "kr" do not.
_CURRENCY_CODES = {"€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "zł": "PLN", "US$": "USD"}


def _reading(digits: str, decimal_mark: str) -> Decimal | None:
    """The number, if it is well formed under this decimal mark."""
    whole, _, fraction = digits.partition(decimal_mark)
    whole = _SPACERS.sub("_", whole).replace("," if decimal_mark == "." else ".", "_")
    if not _WHOLE_PART.fullmatch(whole) or (fraction and not fraction.isdecimal()):
        return None
    return Decimal(f"{whole or 0}.{fraction}")


def _magnitude(digits: str, locale: str | None) -> Decimal:
    readings = {mark: number for mark in ".," if (number := _reading(digits, mark)) is not None}
    if not readings or len(digits) > MAX_DIGITS:
        raise ValueProblemError("not a well-formed number")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if locale is None:
        options = " or ".join(str(number) for number in readings.values())
        raise ValueProblemError(f"ambiguous, as it could be {options}: set the locale")
    return readings["," if conventions(locale).decimal_mark == "," else "."]


def parse_number(text: str, locale: str | None) -> int | float:
    """The one number in a text, which may have a few words around it: "1,204 reviews"."""
    # A raised digit belongs to a unit (m²), or is a number of its own (10⁶, a footnote).
    text = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", _UNIT_POWER.sub("", text)))
    found = list(_NUMBER.finditer(text))
    if not found:
        raise ValueProblemError("not a number")
    if len(found) > 1:
        raise ValueProblemError("more than one number: pick one with a clean-up pattern")
    before, after = text[: found[0].start()], text[found[0].end() :]
    if scale := _SCALE.match(after):
        raise ValueProblemError(f"{scale[0].strip()!r} may multiply the number")
    if _IN_A_WORD.search(before):
        raise ValueProblemError("not a number, but part of a word")
    if len(_WORD.findall(f"{before} {after}")) > _MOST_WORDS:
        raise ValueProblemError("a text with a number in it: pick that with a clean-up pattern")
    number = _magnitude(found[0][0], locale)
    sign = -1 if _MINUS.search(before) else 1
    if number == int(number):
        return sign * int(number)
    if Decimal(repr(float(number))) != number:
        raise ValueProblemError("too many digits to keep exactly")
    return sign * float(number)


def parse_price(text: str, locale: str | None) -> dict[str, object]:
    """The amount, and the currency: its code where that is certain, else as the page shows it."""
    from price_parser.parser import extract_currency_symbol  # Slow to load.

    amount = parse_number(text, locale)
    if _ACCOUNTING_MINUS.fullmatch(text):
        raise ValueProblemError("ambiguous, as accounts write a negative amount this way")
    if unit := _NOT_AN_AMOUNT.search(text):
        raise ValueProblemError(f"in {unit[1]!r}, not in a currency's main unit")
    symbol = extract_currency_symbol(text, None) or ("元" if "元" in text else None)
    symbol = symbol.strip() if symbol else None
    codes = _CURRENCY_CODES | (conventions(locale).currencies if locale else {})
    return {"amount": amount, "currency": codes.get(symbol, symbol) if symbol else None}
