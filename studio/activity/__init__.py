"""The log of who changed what in a project."""
