"""Numbers. "1,234.5" can be read one way only; "1.234" needs a locale."""

from decimal import Context, Decimal

import regex

from studio.engine.fields.locales import Locale, plain
from studio.engine.fields.problem import ValueProblemError

# A longer text is prose or an identifier, and is slow to read.
MAX_LENGTH = 150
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
_ENGLISH = {"k": 3, "m": 6, "b": 9, "t": 12}
_ENGLISH |= {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
# What sites write, beside the words of the CLDR.
_MORE_MULTIPLIERS = {"tsd": 3, "mn": 6, "bn": 9, "tn": 12, "lac": 5, "lakh": 5, "cr": 7, "crore": 7}
# The CLDR's multipliers in 27 languages, which would take a third of a second to load. Each is a
# doubt under a locale that lacks it.
_FOREIGN_WORDS = """\
    b bi bil bilhão bilhões bilion biliona bilionu biliony bilionów bilionů bilj biljoen biljon
    biljoner biljoona biljoonaa billion billionen billioner billions billió billones billón bin
    bio bln bn duizend e ezer jt juta k l m md mi mia mie mii mil mila milhão milhões miliar
    miliard miliarda miliarde miliardi miliardo miliardy miliardów milioane milion miliona
    milione milioni milionu miliony milionów milionů milj miljard miljarder miljardi miljardia
    miljoen miljon miljoner miljoona miljoonaa mill mille milliard milliarde milliarden
    milliarder milliards millier million millionen millioner millions milliárd millió millones
    millón milyar milyon mio mld mln mm mn mr mrd n nghìn nt rb ribu t tausend tis tisíc tisíce
    tn tr tri tril trilhão trilhões trilioane trilion triliun trilyon triệu tuhat tuhatta tusen
    tusind tys tysiąc tysiąca tysiące tysięcy tỷ δισ δισεκατομμύρια δισεκατομμύριο εκ
    εκατομμύρια εκατομμύριο τρισ τρισεκατομμύρια τρισεκατομμύριο χιλ χιλιάδα χιλιάδεσ к миллиард
    миллиарда миллиардов миллион миллиона миллионов млн млрд мільйон мільйона мільйони мільйонів
    мільярд мільярда мільярди мільярдів тис тисяч тисяча тисячі триллион триллиона триллионов
    трильйон трильйона трильйони трильйонів трлн тыс тысяч тысяча тысячи آلاف ألف ترليون تریلیون
    ملايين مليار مليون میلیارد میلیون هزار هزارمیلیارد अ अरब क करोड़ ख खरब नील लाख हज़ार พัน
    พันล้าน ล้าน ล้านล้าน หมื่น หมื่นล้าน แสน แสนล้าน 万 万亿 京 亿 仟 億 兆 千 百 萬 만 억 조 천"""
FOREIGN_MULTIPLIERS = tuple(_FOREIGN_WORDS.split())
# After a plain number these are metres, tonnes, litres and so on.
_UNIT = regex.compile(r" m\b| ?(?:mm|mi|tn|nt|[tTlLeEnNb])\b")


def _reading(digits: str, decimal_mark: str) -> Decimal | None:
    """The number, if it is well formed under this decimal mark."""
    whole, _, fraction = digits.partition(decimal_mark)
    whole = _SPACERS.sub("_", whole).replace("," if decimal_mark == "." else ".", "_")
    if not _WHOLE_PART.fullmatch(whole) or (fraction and not fraction.isdecimal()):
        return None
    return Decimal(f"{whole or 0}.{fraction}")


def _magnitude(digits: str, locale: Locale | None, has_power: bool, may_be_fine: bool) -> Decimal:
    readings = {mark: number for mark in ".," if (number := _reading(digits, mark)) is not None}
    if not readings:
        raise ValueProblemError("not a well-formed number")
    if len(set(readings.values())) == 1 or has_power:
        return min(readings.values())
    options = " or ".join(str(number) for number in readings.values())
    if locale is None:
        raise ValueProblemError(f"ambiguous, as it could be {options}: set the locale")
    if locale.decimal_mark in digits and (locale.has_both_marks or not may_be_fine):
        raise ValueProblemError(f"ambiguous, as it could be {options}")
    return readings[locale.decimal_mark]


def _is_multiplier(word: str, known: dict[str, int]) -> bool:
    if _UNSPACED.match(word):  # Such as 千万, or 千克, which is a kilogram.
        return word.startswith(FOREIGN_MULTIPLIERS)
    forms = (word, word.removesuffix("s") if word[4:] else word)
    return any(form in known or form in FOREIGN_MULTIPLIERS for form in forms)


def _power(before: str, after: str, locale: Locale | None, is_price: bool) -> int:
    """The power of ten that a word after the number stands for, as in "1,2 млн"."""
    if not _WORD.search(before + after):
        return 0
    own = locale.multipliers if locale else {}
    power, following, known = 0, _NEXT_WORD.match(after), _ENGLISH | _MORE_MULTIPLIERS | own
    if following and _is_multiplier(word := following[1].casefold(), known):
        power = known.get(word) or known.get(word.removesuffix("s"), 0)
        if len(word) <= 2 and not _UNSPACED.match(word):
            # "$5M" and "5 k€" are sure. "$5 M" may be a size, and "4K" is no 4000.
            is_sure = len(word) == 2 or regex.match(r"[^\s^]| \w ?\p{Sc}", after)
            power *= bool(
                is_price and is_sure and word != "t" and _ENGLISH.get(word, power) == power
            )
        is_local = own.get(word) not in (None, _ENGLISH.get(word)) and following[0] != " m"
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
    text: str, locale: Locale | None, *, is_price: bool = False, may_be_fine: bool = True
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
