"""A site's table from run to run: its key, its joins, and what changed."""
