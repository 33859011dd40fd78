"""Numbers. "1,234.5" can be read one way only; "1.234" needs a locale."""

from decimal import Context, Decimal
from functools import cache

import regex

from studio.engine.fields.locales import conventions, plain
from studio.engine.fields.problem import ValueProblemError

# A longer text is prose or an identifier, and is slow to read.
MAX_LENGTH = 150
# A multiplier of one of these languages is a doubt under any other locale.
LANGUAGES = "de fr es it pt nl ru uk pl cs tr sv da fi hu ro el id vi th ja zh zh_Hant ko hi ar fa"
_MOST_WORDS = 4

_NUMBER = regex.compile(
    r"(?P<digits>(?:(?<![\w.,])[.,])?\d+(?:[.,'’]\d+| \d{3}(?!\d))*)"
    r"(?:(?:[eE]| ?[×x*·] ?10\^)(?P<power>[-−+]?\d\d?)(?!\d))?"
)
# A currency may touch its amount: USD12, Rs500, R99.
_IN_A_WORD = regex.compile(r"(?<![A-Za-z])(?!(?:[A-Z]{3}|Rs|Rp|RM|kr|R|x)$)[A-Za-z]+$")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_NEXT_WORD = regex.compile(r"\p{Sc}?[ ^]*([\p{L}\p{M}]+?)(?:円|元|원|บาท)?(?![\p{L}\p{M}])")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hangul}\p{Thai}]")
_SPACERS = regex.compile(r"['’ ]")
# Thousands, or the lakhs and crores of South Asia, with "_" for the mark between groups.
_WHOLE_PART = regex.compile(r"\d*|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3}")
_MINUS = regex.compile(r"(?:^|[\s:(])[-−–](?:[^\s-]{1,4} ?)?$|^\p{Sc}[-−–]$")
_MINUS_AFTER_CURRENCY = regex.compile(r"(?:\p{Sc}|\b[A-Z]{3}) ?[-−–]$")
# What sites write, beside the words of the CLDR.
_MORE_MULTIPLIERS = {"tsd": 3, "mn": 6, "bn": 9, "tn": 12, "lac": 5, "lakh": 5, "cr": 7, "crore": 7}
# After a plain number these are metres, tonnes, litres and so on.
_UNIT = regex.compile(r" m\b| ?(?:mm|mi|tn|nt|[tTlLeEnNb])\b")


def _reading(digits: str, decimal_mark: str) -> Decimal | None:
    """The number, if it is well formed under this decimal mark."""
    whole, _, fraction = digits.partition(decimal_mark)
    whole = _SPACERS.sub("_", whole).replace("," if decimal_mark == "." else ".", "_")
    if not _WHOLE_PART.fullmatch(whole) or (fraction and not fraction.isdecimal()):
        return None
    return Decimal(f"{whole or 0}.{fraction}")


def _magnitude(digits: str, locale: str | None, has_power: bool, may_be_fine: bool) -> Decimal:
    readings = {mark: number for mark in ".," if (number := _reading(digits, mark)) is not None}
    if not readings:
        raise ValueProblemError("not a well-formed number")
    if len(set(readings.values())) == 1 or has_power:
        return min(readings.values())
    options = " or ".join(str(number) for number in readings.values())
    if locale is None:
        raise ValueProblemError(f"ambiguous, as it could be {options}: set the locale")
    local = conventions(locale)
    mark = "," if local.decimal_mark == "," else "."
    # South Africa's rule is a decimal comma, but its sites often write as English does.
    is_mixed = mark == "," != conventions(local.language).decimal_mark
    if mark in digits and (is_mixed or not may_be_fine):
        raise ValueProblemError(f"ambiguous, as it could be {options}")
    return readings[mark]


@cache
def _foreign_multipliers() -> frozenset[str]:
    words = (word for each in LANGUAGES.split() for word in conventions(each).multipliers)
    return frozenset([*words, *"千百仟lк", "mm", "mill"])


def _is_multiplier(word: str, known: dict[str, int]) -> bool:
    if _UNSPACED.match(word):  # Such as 千万, or 千克, which is a kilogram.
        return word.startswith(tuple(_foreign_multipliers()))
    forms = (word, word.removesuffix("s") if word[4:] else word)
    return any(form in known or form in _foreign_multipliers() for form in forms)


def _power(before: str, after: str, locale: str | None, is_price: bool) -> int:
    """The power of ten that a word after the number stands for, as in "1,2 млн"."""
    if not _WORD.search(before + after):
        return 0
    english, own = conventions("en").multipliers, conventions(locale or "en").multipliers
    power, following, known = 0, _NEXT_WORD.match(after), english | _MORE_MULTIPLIERS | own
    if following and _is_multiplier(word := following[1].casefold(), known):
        power = known.get(word) or known.get(word.removesuffix("s"), 0)
        if len(word) <= 2 and not _UNSPACED.match(word):
            # "$5M" and "5 k€" are sure. "$5 M" may be a size, and "4K" is no 4000.
            is_sure = len(word) == 2 or regex.match(r"[^\s^]| \w ?\p{Sc}", after)
            power *= bool(
                is_price and is_sure and word != "t" and english.get(word, power) == power
            )
        is_local = own.get(word) not in (None, english.get(word)) and following[0] != " m"
        if not power and (is_price or is_local or not _UNIT.match(after)):
            raise ValueProblemError(f"{following[1]!r} may multiply the number")
        after = after[following.end() :]
    for word in _WORD.findall(f"{before} {after}"):
        if (len(word) > 2 or (power and word == "M")) and _is_multiplier(word.casefold(), known):
            raise ValueProblemError(f"{word!r} may multiply the number")
    return power


def split_number(text: str) -> tuple[str, regex.Match[str], str]:
    """The one number in a plain text, with the few words before and after it."""
    if len(text) > MAX_LENGTH:
        raise ValueProblemError(
            "too long for a well-formed number: pick that with a clean-up pattern"
        )
    found = list(_NUMBER.finditer(text))
    if not found:
        raise ValueProblemError("not a number")
    if len(found) > 1 and text[found[1].start() - 1] in "^|":
        raise ValueProblemError("more than one number, as some digits are raised or set apart")
    if len(found) > 1:
        raise ValueProblemError("more than one number: pick one with a clean-up pattern")
    before, after = text[: found[0].start()], text[found[0].end() :]
    if _IN_A_WORD.search(before):
        raise ValueProblemError("not a number, but part of a word")
    if sum(len(word) > 1 for word in _WORD.findall(f"{before} {after}")) > _MOST_WORDS:
        raise ValueProblemError("a text with a number in it: pick that with a clean-up pattern")
    return before, found[0], after


def parse_number(
    text: str, locale: str | None, *, is_price: bool = False, may_be_fine: bool = True
) -> int | float:
    """`may_be_fine` says whether it could have three decimals, as few prices do."""
    before, found, after = split_number(plain(text))
    power = int((found["power"] or "0").replace("−", "-")) + _power(before, after, locale, is_price)
    number = _magnitude(found["digits"], locale, bool(found["power"]), may_be_fine or power > 0)
    number = number.scaleb(power, Context(MAX_LENGTH))
    sign = -1 if _MINUS.search(before) or (is_price and _MINUS_AFTER_CURRENCY.search(before)) else 1
    if number == int(number):
        return sign * int(number)
    if Decimal(repr(float(number))) != number:
        raise ValueProblemError("too many digits to keep exactly")
    return sign * float(number)
