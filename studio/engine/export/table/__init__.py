"""The export as a table of CSS selectors and XPath, for parsel and for browsers."""

from studio.engine.export.table.tabulating import write_table

__all__ = ["write_table"]
