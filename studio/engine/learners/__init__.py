"""The learners. Each takes pages of one template and returns a `Template`."""
