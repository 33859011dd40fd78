"""Backups of a whole studio."""
