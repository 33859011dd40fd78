"""What a price, a code, a date and an address look like in a text."""

import re

from studio.engine.features import Shape

_AMOUNT = r"\d+(?:[.,'’ ]\d{2,3})*(?:[.,]\d|[.,]-+)?"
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
    ),
}
# A value may also stand with nothing that marks it as one, as "12.5" does in data.
BARE: dict[Shape, re.Pattern[str]] = {
    "price": re.compile(r"(?=.*[1-9])\d[\d.,'’ ]*-*"),
    "code": re.compile(r"(?=.*\d)[A-Za-z\d][A-Za-z\d_./-]+"),
    "url": re.compile(r"(?:https?:|www\.|\.{0,2}/)\S+|[\w%-]+[./?]\S+"),
}
