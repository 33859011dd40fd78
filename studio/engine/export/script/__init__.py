"""The export as a Python script that needs only beautifulsoup4 and regex."""

from studio.engine.export.script.composing import write_script

__all__ = ["write_script"]
