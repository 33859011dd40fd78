"""Page sets, and the pages that were uploaded to them."""
