"""The processes of a running studio, and the pages that they serve outside the API."""
