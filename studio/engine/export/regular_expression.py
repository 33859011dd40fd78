"""The extractor as one regular expression for the raw page."""

from collections.abc import Sequence

from studio.engine.export.writing import Example, Written
from studio.engine.extract import Extractor


def write(extractor: Extractor, examples: Sequence[Example]) -> Written:
    pattern = extractor.raw_pattern(examples)
    return Written(pattern.text, pattern.records, pattern.gaps)
