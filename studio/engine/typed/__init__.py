"""Reading a text as a number, price, date or URL. What could be read two ways is flagged."""
