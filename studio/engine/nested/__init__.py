"""Templates over the element tree: what the `nested` learner returns, and how they are refined."""
