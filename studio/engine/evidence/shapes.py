"""What a price, a code, a date, a phone number and an address look like in a text."""

import re

from studio.engine.features import Shape

_AMOUNT = r"\d+(?:,\d\d(?=,))*(?:[.,'’ ]\d{3})*(?:[., ]\d\d|[.,]\d|[.,]-+)?"
_SIGN = (
    r"(?:(?:[A-Z]{1,3} ?)?[$£€¥₹₪₽₺₴₩￥฿₫]|\b(?:USD|EUR|GBP|CHF|PLN|SEK|NOK|DKK|CZK|HUF|RON|AED"
    r"|SAR|Rs|Rp|RM|kr)(?![a-z])\.?|(?i:zł|kč|ft|lei|kn|tl|руб|грн|лв)\b\.?|[元円원]|ر\.س|د\.إ)"
)
# Of a short text, the part that has the shape is the value: "Item # 418295", "Now $5 each".
PARTS: dict[Shape, re.Pattern[str]] = {
    "price": re.compile(rf"{_SIGN} ?{_AMOUNT}(?: ?{_SIGN}$)?|{_AMOUNT} ?{_SIGN}(?!\d)"),
    "code": re.compile(r"(?<![A-Za-z\d])(?=[\w./-]*\d)[A-Z\d][A-Za-z\d_./-]*[A-Za-z\d]$"),
    "date": re.compile(
        r"\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?|\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?"
        r"|\d\d?(?:\.|\w\w)? (?:de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}|\w{3,9}\.? \d\d?\w*, \d{4}"
        r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?,? \d{4}"
        r"|\d\d?-[A-Za-z]{3}-\d{2,4}"
    ),
    "phone": re.compile(
        r"(?<![\w-])(?:\+\d[\d ()./-]{7,16}\d|(?:1[ .-])?(?:\(\d{2,5}\) ?|\d{2,5}[ ./-])"
        r"\d{3,4}[ .-]\d{4})(?![\w-])"
    ),
}
MEASURE = re.compile(r"\W*(?!\d+[.):] )[\d¼-¾⅐-⅞]")
"""A text that opens with a quantity, as "2 eggs" does and "2. Stir" does not."""
# The size that an image's address states: "-1024x684.jpg", "?resize=440,400", "?w=1200".
_SIZES = (
    re.compile(r"\b(\d{2,4})(?:x|,|%2C|&h=)(\d{2,4})\b"),
    re.compile(r"\b(?:w|width|resize)=((\d{2,4}))\b"),
)
# An address that states none is of an image about this large.
_UNSIZED = 1000 * 1000
# A value may also stand with nothing that marks it as one, as "12.5" does in data.
BARE: dict[Shape, re.Pattern[str]] = {
    "price": re.compile(r"(?=.*[1-9])\d[\d.,'’ ]*-*"),
    "code": re.compile(r"(?=.*\d)[A-Za-z\d][A-Za-z\d_./-]+"),
    "url": re.compile(r"(?:https?:|www\.|\.{0,2}/)\S+|[\w%-]+[./?]\S+"),
}


def pixels(address: str) -> int:
    """How large an image is, as far as its address says."""
    found = next(filter(None, (size.search(address) for size in _SIZES)), None)
    return int(found[1]) * int(found[2]) if found else _UNSIZED
