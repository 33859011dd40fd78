"""The API of versions, runs and downloads."""
