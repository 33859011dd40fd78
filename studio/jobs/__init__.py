"""Background work. The job's row is the truth; a message only says to look at it."""
