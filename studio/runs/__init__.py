"""Published versions, their runs, and the health of page sets."""
