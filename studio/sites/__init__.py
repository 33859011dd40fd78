"""Many sites, one table: the grid of page sets against fields, and work on many at once."""
