"""Learning a page set's template, labelling it and extracting with it."""
