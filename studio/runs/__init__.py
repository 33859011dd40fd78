"""Published versions, their runs, drift and repair."""
