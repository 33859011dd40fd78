"""Mending an extractor after its site has changed."""
