"""What became of an upload's files. Uploads and batches keep it as JSON."""

from dataclasses import dataclass, field
from typing import Any

LISTED_FILES = 100
SHELL = "It has scripts, and next to no text."


@dataclass
class Notes:
    count: int = 0
    files: list[dict[str, str]] = field(default_factory=list)

    def add(self, name: str, reason: str) -> None:
        self.count += 1
        if self.count <= LISTED_FILES:
            self.files.append({"name": name, "reason": reason})


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    gone: int = 0
    is_cut: bool = False
    """Whether a limit ended the fetch before it had been everywhere."""
    has_moved: bool = False
    """Whether a list changed during its fetch, which may therefore have missed a record."""
    assets: int = 0
    duplicates: Notes = field(default_factory=Notes)
    skipped: Notes = field(default_factory=Notes)
    failed: Notes = field(default_factory=Notes)
    shells: Notes = field(default_factory=Notes)
    namesakes: Notes = field(default_factory=Notes)
    outdated: Notes = field(default_factory=Notes)

    def include(self, other: "Report") -> None:
        """Count in what placing some of the upload's pages in a page set came to."""
        self.added += other.added
        self.updated += other.updated
        for name in ("duplicates", "shells", "namesakes", "outdated"):
            mine, theirs = getattr(self, name), getattr(other, name)
            mine.count += theirs.count
            mine.files = [*mine.files, *theirs.files][:LISTED_FILES]

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Report":
        values: dict[str, Any] = {
            key: Notes(value["count"], list(value["files"])) if isinstance(value, dict) else value
            for key, value in stored.items()
        }
        return cls(**values)


def count_pages(count: int) -> str:
    return "1 page" if count == 1 else f"{count:,} pages"
