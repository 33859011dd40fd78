"""Projects, their members and their fields."""
