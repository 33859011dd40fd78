"""Every case, by name. Importing a module of cases registers them."""

from tests.engine.sites import field_cases, page_cases, record_cases, value_cases, web_cases  # noqa: F401
from tests.engine.sites.site import CASES

__all__ = ["CASES"]
