"""Trinity Studio: learn a site's template from its pages and extract its data."""
