"""A reading's cut as a regular expression that a person would write."""

import regex

from studio.engine.page import LAST, Cut, Reading

_NUMBER = r"\d+(?:[.,]\d+)*"
_SIGN_FIRST, _SIGN_LAST = rf"\p{{Sc}} ?{_NUMBER}", rf"{_NUMBER} ?[\p{{Sc}}元円]"
_PADDING = "[ :|,]*"
_ADDRESS = r"""url\(\s*["']?([^"')]+)"""
SHAPES = {
    "price": r"^(\D{0,4}\p{Sc} ?\d[\d.,]*|\d[\d., ]*\p{Sc})$",
    "number": r"^([-+]?\d[\d.,]*)$",
    "code": r"^([+(]*\d[\d ().:/-]*)$",
    "date": r"^(\d+[-/.]\d+[-/.]\d+|\w+\.? \d\d?, \d{4}|\d\d?\.? \w+ \d{4})$",
    "url": r"^((?:https?:|www\.|\.*/)\S*)$",
    "measure": r"^(\d.{0,24})$",
    "text": r"^(?!\p{Sc}? ?\d)(.*\w.*)",
}
"""For values that the extractor tells from their neighbours by their shape."""


def quoted(text: str) -> str:
    return regex.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", text)


def cutting(reading: Reading, example: str) -> tuple[tuple[str, ...], str]:
    """The patterns whose first group is kept, and the one at which to split what is left."""
    patterns = [_ADDRESS] * (reading.lens.take == "address")
    cut = reading.cut
    if cut and reading.lens.attribute == "class":
        return (rf"{quoted(cut.before) or '^'} ?(\S+)",), ""
    if cut and (cut.before or cut.after or cut.form):
        patterns.append(_pattern(cut, example))
    separators = sorted(cut.separators if cut else (), key=len, reverse=True)
    split = "|".join(map(quoted, separators))
    if reading.trim:
        patterns.append(f"^{_PADDING}(.*?){_PADDING}$")
        split = split and f"{_PADDING}(?:{split}){_PADDING}"
    return tuple(patterns), split


def _pattern(cut: Cut, example: str) -> str:
    before, after = quoted(cut.before), quoted(cut.after)
    if cut.form and not cut.skip:
        price = _SIGN_FIRST if regex.search(_SIGN_FIRST, example) else _SIGN_LAST
        return f"{before}({price if cut.form == 'price' else _NUMBER}){after}"
    if cut.form or cut.nearest or cut.reach > 0 or cut.lenient:
        return "^" + cut.pattern(lambda value: f"({value})", quoted)
    head = {0: before, LAST: f"^(?>.*{before})"}.get(
        cut.skip, f"^(?>.*?{before}){{{cut.skip + 1}}}"
    )
    value = "(.*?)" if after and cut.reach != LAST else "(.*)"
    return (head if before else "^") + value + after
