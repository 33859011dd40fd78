"""Prices. The currency that the text states beats the locale's: "AU $12" is never in USD."""

from contextlib import suppress
from functools import lru_cache

import regex

from studio.engine.errors import ExtractorError
from studio.engine.fields.locales import Locale, plain
from studio.engine.fields.numbers import MAX_LENGTH, parse_number, split_number
from studio.engine.fields.problem import ValueProblemError

# Cents set apart from the whole: 12^99 (raised), 12|99 (in an element of their own), 12€99.
_CENTS = regex.compile(
    r"(?<![.,]\d\d?|[\^|]\d*)(?<=\d)"
    r"(?:[.,]?[\^|][.,]?| \^|[ ^]*(\p{Sc})[ ^]*)(\d\d)(?![\d|]|[.,]\d)"
)
# "£3 / 3 pack" costs £3. "2/$5" and "$10/$12" stay, and are refused.
_PER_QUANTITY = regex.compile(r"(?<=^\p{Sc} ?[\d.,]+|^[\d.,]+ ?\p{Sc}) ?/ ?\d+ ?\p{Ll}{1,8}$")
_ACCOUNTING_MINUS = regex.compile(r"\W?\([^()]*\)|.*\d-")
_NOT_AN_AMOUNT = regex.compile(r"\d ?([%¢]|(?:p|c|ct|cents?|pence|gr|коп|øre|öre)\b)")
_SCALED = regex.compile(r"(?<!\p{L}|\d ?)[kKmMT]\p{Sc}|(?<!\p{L})(?:[kMT][A-Z]{3}|[kmMtT]kr)\b")
_SIGN = regex.compile(
    r"(?:(?<![A-Z])([A-Z]{2,3} ?|[A-Z]|Mex ?|Can ?))?(\p{Sc}) ?(?:(U|[A-Z]{2,3})\b)?"
)
# The signs that several currencies share, with a word of those currencies' English names.
_SHARED = {"$": "dollar|peso|real|córdoba", "£": "pound", "¥": "yen|yuan"}
# What sites write, beside the symbols of the CLDR.
_SYMBOLS = {"C$": "CAD", "CAN$": "CAD", "CDN$": "CAD", "MEX$": "MXN", "S$": "SGD", "U$": "UYU"}
_SYMBOLS |= {"E£": "EGP", "zł": "PLN", "₽": "RUB", "₺": "TRY", "₴": "UAH", "฿": "THB", "円": "JPY"}
_SYMBOLS |= {"원": "KRW", "บาท": "THB"}


def _of_country(letters: str, sign: str) -> str | None:
    """AUD for "AU" and "$"."""
    with suppress(ExtractorError):
        code = Locale(f"und_{letters}").currencies.get(sign, "")
        return code if len(letters) == 2 and code.startswith(letters) else None
    return None


def _in_letters(text: str, symbols: dict[str, str]) -> str | None:
    from price_parser.parser import extract_currency_symbol  # Slow to load.

    for word in regex.findall(r"S/|\p{L}[\p{L}\p{M}.]*", text):
        if code := symbols.get(regex.sub(r".*(円|원|บาท).*", r"\1", word.strip("."))):
            return code
        symbol = (extract_currency_symbol(word, None) or "元").strip()
        # It finds a symbol inside a word: rightly in an inflected one, but also "Fr" in "From".
        if symbol in word and (symbol.strip(".") == word.strip(".") or not symbol.isascii()):
            return symbol
    return None


def check_currency(code: str) -> None:
    if code not in Locale("en").cldr.currencies:
        raise ExtractorError(f"{code!r:.20} is not a currency's code. Give one such as EUR or USD.")


class Prices:
    """Reads one field's prices. `usual` is the site's currency, which beats the locale's."""

    def __init__(self, locale: Locale | None, usual: str = "") -> None:
        self._locale, self._usual = locale, usual
        english = Locale("en").cldr
        self._names = {code: name.casefold() for code, name in english.currencies.items()}
        signs = {sign: code for code, sign in english.currency_symbols.items() if sign not in "$¥¤"}
        self._symbols = signs | _SYMBOLS
        """The code of each symbol that needs no locale."""
        self._local = locale.currencies if locale else {}
        # Most of a field's prices differ only in their digits.
        self._currency = lru_cache(self._currency_beside)

    def read(self, text: str) -> dict[str, object]:
        from babel.numbers import get_currency_precision

        text = _PER_QUANTITY.sub("", plain(text))
        if cents := _CENTS.search(text, 0, MAX_LENGTH):
            whole = text[: cents.start()]
            mark = "," if regex.search(r"\d\.\d", whole) else "."
            text = f"{whole}{mark}{cents[2]}{cents[1] or ''}{text[cents.end() :]}"
        before, _, after = split_number(text)
        if _ACCOUNTING_MINUS.fullmatch(text):
            raise ValueProblemError("ambiguous, as accounts write a negative amount this way")
        if unit := _NOT_AN_AMOUNT.search(text):
            raise ValueProblemError(f"in {unit[1]!r}, not in a currency's main unit")
        if scaled := _SCALED.search(text):
            raise ValueProblemError(f"{scaled[0]!r} may multiply the number")
        currency = self._currency(f"{before.strip()} {after.strip()}".replace("^", ""))
        decimals = get_currency_precision(currency or "")
        if cents and decimals != 2:
            raise ValueProblemError(f"its last digits are set apart, but {currency} has no cents")
        # Fuel costs $3.499 at home, but a foreign "1.299 €" is likelier to follow its own custom.
        local = self._local.values()
        is_foreign = bool(local) and currency in self._names and currency not in local
        is_fine = decimals > 2 or (decimals == 2 and not is_foreign)
        amount = parse_number(text, self._locale, is_price=True, may_be_fine=is_fine)
        return {"amount": amount, "currency": currency}

    def _currency_beside(self, text: str) -> str | None:
        """`text` is all of a price but its amount."""
        currency = self._stated(text, self._symbols | self._local)
        is_usual = self._usual and self._may_be_usual(self._stated(text, self._symbols))
        return self._usual if is_usual else currency

    def _may_be_usual(self, shown: str | None) -> bool:
        """A "$" can be CAD, but not EUR."""
        if shown is None or _of_country(self._usual[:2], shown.strip(".")) == self._usual:
            return True
        return shown in _SHARED and bool(regex.search(_SHARED[shown], self._names[self._usual]))

    def _stated(self, text: str, symbols: dict[str, str]) -> str | None:
        """The currency's code where that is certain, else its symbol as the page shows it."""
        names, words = self._names, regex.findall(r"[A-Za-z]+", text)
        # "try" and "all" are just words.
        major = {"USD", "JPY", "CHF", *self._symbols.values()} - {"TRY"}
        stated = {word.upper() for word in words if word in names or word.upper() in major}
        shown, text = None, text.replace("U$S", "US$").replace("U$D", "US$")
        if loose := regex.search(r"(?<!\S)[ACRS] \$", text):
            raise ValueProblemError(f"{loose[0]!r} may be another country's currency")
        for found in _SIGN.finditer(text):
            shown = sign = found[2]
            for letters in (each.strip().upper() for each in found.group(1, 3) if each):
                if code := symbols.get(letters + sign) or _of_country(letters, sign):
                    stated.add(code)
                elif len(letters) < 3 and found[0].startswith(letters + sign) and sign in _SHARED:
                    shown = letters + sign
            if sign not in _SHARED:
                stated.add(symbols.get(sign, next(iter(stated), sign)))
        currency = next(iter(stated), symbols.get(shown, shown) if shown else None)
        if shown in _SHARED and currency in names:
            # Words may name another: "$12 Canadian". A code may be a mere word: "ALL $5".
            kin = " ".join(name for name in names.values() if regex.search(_SHARED[shown], name))
            others = set(regex.findall(r"\w{6,}|peso", kin)) - set(names[currency].split())
            if names[currency] not in kin or others & {w.lower().removesuffix("s") for w in words}:
                stated |= {shown, currency}
        if len(stated) > 1:
            raise ValueProblemError("it may state more than one currency")
        return currency or _in_letters(text, symbols)
