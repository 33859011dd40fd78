"""A draft or a version as a script, selectors or a regular expression, checked on its pages."""
