"""Where a page set's pages are fetched from, and the job that fetches them."""
