"""The true records of pages."""
