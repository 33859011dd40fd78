"""A short regular expression that gives an extractor's values from the raw page."""

from studio.engine.pattern.greedy import best_of, grown
from studio.engine.pattern.running import RawPattern
from studio.engine.pattern.writing import write_pattern

__all__ = ["RawPattern", "best_of", "grown", "write_pattern"]
