"""What every part of the REST API shares: errors, paging, uploads and the schema."""
