"""Archives of one project, and backups of a whole studio."""
