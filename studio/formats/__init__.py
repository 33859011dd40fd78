"""Files in and out: pages, annotations and tables."""
