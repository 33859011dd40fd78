"""Project archives and backups."""
